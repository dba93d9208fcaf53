"""The one view of a case: its answer, what pulls toward it, and the past cases that are like it."""

from collections.abc import Hashable

import streamlit as st

from ndcore.analysis.explaining.explanation import NOT_CAUSES, Explanation, explain_held_out
from ndcore.scenes.why import case_table, why_scene
from pages.ui.charts.live import live
from pages.ui.panels.decision import decision_chart
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.desk import desk
from pages.ui.text import say, table


def _likeness(work: PageAnalysis, why: Explanation) -> None:
    if len(why.all_pulls):
        st.caption(
            f"A pull is how far a measurement moves a class's probability from a typical case's. {NOT_CAUSES}"
        )
    else:
        st.caption(
            "Without the model's own columns, there is no telling which measurements led to this answer."
        )
    if len(why.similar):
        st.markdown("**Its measurements, and the most similar past cases**")
    elif work.table_left_out:
        st.caption("Similar cases need the table, which was left out when this analysis was saved.")
    if len(why.case):
        table(case_table(why), scrolls=True)


def new_case_view(work: PageAnalysis, key: Hashable, why: Explanation) -> None:
    decision_chart("typed", work, key, lambda: why_scene(why, live=True), scored=False)
    desk().last_case = work.post_key, why
    _likeness(work, why)


def held_out_view(work: PageAnalysis, line: int, name: str = "row") -> None:
    post, why = work.post, explain_held_out(work, line)
    repeat = f" This is its answer in repeat {post.repeat[line] + 1} of {post.repeats}." * (post.repeats > 1)
    say(f"{work.row_word} {work.lines[line]:,}. Its true class is {why.truth}.{repeat}")
    live(name, (work.post_key, line, work.decision), lambda: why_scene(why), f"{work.title}, {work.decision}")
    desk().last_case = work.post_key, why
    _likeness(work, why)
