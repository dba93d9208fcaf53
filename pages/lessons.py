"""The route through the five lessons, and the first one's playground."""

from functools import partial

import numpy as np
import streamlit as st

from ndcore.plots.stops import slider_key
from ndcore.scenes.blobs import BLOBS, blob_map, blob_scene, percentages_at, whole_percentages
from ndcore.sets.decision import Decision
from pages.ui.charts.live import Click, live
from pages.ui.panels.course import LESSONS
from pages.ui.panels.lesson_panel import lesson_link
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.need import set_beta
from pages.ui.state.settings import settings, showing


def _playground() -> None:
    shares: list[int] = st.session_state.setdefault("shares", [48, 47, 5])
    decision = Decision(settings().beta)

    def drag(column: int, value: int) -> None:
        others = whole_percentages(np.delete(shares, column), 100 - value)
        shares[:] = [*others[:column], value, *others[column:]]

    def click(at: Click) -> None:
        shares[:] = percentages_at(at["x"], at["y"])

    for column, (place, name) in enumerate(zip(st.columns(3, gap="medium"), BLOBS.classes, strict=True)):
        shown = showing(f"share-{column}", shares[column], partial(drag, column))
        place.slider(f"Probability of {name}", 0, 100, format="%d%%", **shown)
    key, beta = slider_key(decision), decision.beta
    drawn = cached(("blobs", key), lambda: blob_map(beta))
    live(
        "blobs",
        (*shares, key),
        lambda: blob_scene(np.array(shares) / 100, beta, drawn),
        "",
        beta,
        set_beta,
        click,
    )


def show(work: PageAnalysis) -> None:
    if not settings().lesson:
        st.markdown(
            "About 20 minutes in all. Each lesson sets up a page, asks one question and shows the answer."
        )
        with st.container(horizontal=True, gap="xsmall"):
            for number, lesson in LESSONS.items():
                lesson_link(number, f"{number}\\. {lesson.title}")
    _playground()
