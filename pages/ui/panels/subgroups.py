"""Who is served worse, and whether the decision holds elsewhere."""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from ndcore.analysis.subgroups.recall import CLASS, column_choices
from ndcore.analysis.subgroups.words import ELSEWHERE, figures_as_text, say_elsewhere, say_weak_spots
from ndcore.plots.curves import MOST_CLASSES
from ndcore.scenes.choose import class_table
from ndcore.scenes.subgroups import by_scene
from pages.ui.forms.find import find_box
from pages.ui.panels.answers import show_rows
from pages.ui.panels.decision import decision_chart
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.settings import bound, settings
from pages.ui.text import say, section, table

MOST_LINES = 300


def chosen_column(work: PageAnalysis, setting: str) -> Hashable | None:
    """The column that "by" or "elsewhere" names, unless that is the true class."""
    choices, position = column_choices(work), getattr(settings(), setting)
    return choices[position] if 0 < position < len(choices) else None


def _column_box(work: PageAnalysis, label: str, setting: str, first: str) -> Hashable | None:
    names = dict(enumerate([first, *map(str, column_choices(work)[1:])]))
    column = chosen_column(work, setting)
    st.selectbox(
        label,
        names,
        format_func=names.__getitem__,
        width=280,
        **bound(setting, 0 if column is None else None),
    )
    return column


def _weak_spots(work: PageAnalysis) -> None:
    spots = work.weak_spots()
    for number, sentence in enumerate(say_weak_spots(work, spots)):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(sentence, "plain" if len(spots) else "small")
            listed = len(spots) and st.toggle("List them", key=f"spot-{number}", width=130)
        if listed:
            lines = np.flatnonzero(np.isin(work.lines, spots["lines"][number]))
            show_rows(
                work, lines[np.argsort(work.sets[lines, work.post.y[lines]], kind="stable")], f"spot-{number}"
            )


def _figures(key: Hashable, find: Callable[[], pd.DataFrame]) -> None:
    found = cached(key, find)
    table(
        figures_as_text(found if len(found) <= MOST_LINES else found.nsmallest(MOST_LINES, "high")),
        scrolls=True,
    )
    if len(found) > MOST_LINES:
        st.caption(f"These are the {MOST_LINES} of {len(found):,} that are most surely served worst.")


def served_worse(work: PageAnalysis) -> None:
    with st.container(), section():
        _weak_spots(work)
    classes = {-1: "All classes"} | dict(enumerate(work.names))
    within = settings().within if settings().within in classes else -1
    with st.container(horizontal=True):
        column = _column_box(work, "Recall by", "by", CLASS)
        if column is not None:
            st.selectbox(
                "Among", classes, format_func=classes.__getitem__, width=240, **bound("within", within)
            )
        many = column is None and len(work.names) > MOST_CLASSES
        found = find_box(work, "Puts it first in the table.") if many else None
    if column is None:
        table(class_table(work, found), scrolls=True)
        return
    key = (work.post_key, column, within)
    decision_chart(
        "by", work, key, partial(by_scene, work, column, None if within < 0 else within), beside=True
    )

    def figures() -> pd.DataFrame:
        found = work.by(column, by_class=within >= 0)
        return found if within < 0 else found[found.index.get_level_values(1) == work.names[within]]

    _figures(("by", key, work.decision), figures)


def holds_elsewhere(work: PageAnalysis) -> None:
    if work.table_left_out:
        st.caption("Testing elsewhere needs the table, which was left out when this analysis was saved.")
        return
    column = _column_box(
        work, "Test on each site in turn, or on the latest period", "elsewhere", "Choose a column"
    )
    if column is not None:
        found = work.elsewhere(column)
        say(say_elsewhere(work, found), "lead")
        table(figures_as_text(found), scrolls=True)
        st.caption(ELSEWHERE)
