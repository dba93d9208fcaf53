"""Options that few visitors need. They are offered on request, or while one is in use."""

from collections.abc import Collection, Iterable

import streamlit as st

from pages.ui.state.settings import bound, settings

LEARNERS, RULES, SCORES = ("svm", "lr", "nb"), ("lambda", "chow"), ("u65", "u80")


def offered(options: Iterable[str], in_use: Collection[str] = ()) -> list[str]:
    hidden = () if settings().rare else (*LEARNERS, *RULES, *SCORES)
    return [option for option in options if option not in hidden or option in in_use]


def rare_switch() -> None:
    meaning = "The 2009 paper's three learners, the λ and Chow rules, and the scores u65 and u80."
    st.toggle("Offer the papers' options", help=meaning, **bound("rare"))
