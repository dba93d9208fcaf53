"""Searching for a class, where a chart or table cannot show them all."""

import streamlit as st

from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.settings import change, settings, showing


def found_class(work: PageAnalysis) -> int | None:
    return settings().find if 0 <= settings().find < len(work.names) else None


def find_box(work: PageAnalysis, effect: str) -> int | None:
    """The box to type a class's name into. ``effect`` says what that does on this page."""
    names = dict(enumerate(work.names))
    shown = showing("find", found_class(work), lambda column: change(find=-1 if column is None else column))
    hint = f"Type one of {len(names):,} names"
    st.selectbox(
        "Find a class", names, None, names.__getitem__, help=effect, placeholder=hint, width=320, **shown
    )
    return found_class(work)
