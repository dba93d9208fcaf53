"""The two classes that the Bands and Regions pages tell apart."""

import streamlit as st

from ndcore.analysis.pairs import REST, Pair, choose_pair
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.settings import bound, settings


def chosen_pair(work: PageAnalysis) -> Pair:
    return choose_pair(work, settings().plus, settings().minus)


def pair_controls(work: PageAnalysis, pair: Pair) -> None:
    """Choose the two classes, where there is a choice to make."""
    names = dict(enumerate(work.names))
    if work.toy and len(names) == 2:
        return
    st.selectbox("Class", names, format_func=names.__getitem__, width=150, **bound("plus", pair.plus))
    if len(names) > 2:
        others = {REST: "All the rest"} | {
            column: name for column, name in names.items() if column != pair.plus
        }
        minus = REST if pair.minus is None else pair.minus
        st.selectbox("Against", others, format_func=others.__getitem__, width=150, **bound("minus", minus))


def truth_switch(work: PageAnalysis) -> None:
    if work.toy:
        meaning = "A toy's true probabilities are known, and so is the best possible (Bayes) boundary."
        st.toggle("Show the truth", help=meaning, **bound("truth"))
