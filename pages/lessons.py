"""The list of lessons, and the two whose pictures have no page of their own."""

import streamlit as st

from ndcore.plots.stops import slider_key
from ndcore.scenes.lessons import LESSONS
from ndcore.scenes.quiz import quiz_scene
from ndcore.scenes.triangle import triangle_scene
from ndcore.sets.decision import Decision
from pages.ui.charts.live import Sliding, live
from pages.ui.panels.lesson_panel import lesson_link
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.need import set_beta
from pages.ui.state.settings import Settings, settings
from pages.ui.state.source import find_analysis

QUIZ = 6


def show(work: PageAnalysis) -> None:
    if settings().lesson == QUIZ:
        iris = find_analysis("iris", Settings())
        live("quiz", "iris", lambda: quiz_scene(iris), iris.title)
        return
    if not settings().lesson:
        st.markdown(
            "About half an hour in all. Each lesson shows a picture, asks one question and then explains. "
            "Below them, drag the star and β to see which answer any three probabilities get."
        )
        with st.container(horizontal=True, gap="xsmall", key="lesson-list"):
            for number, lesson in LESSONS.items():
                lesson_link(number, f"{number}\\. {lesson.title}")
    decision = Decision(settings().beta)
    sliding = Sliding("beta", decision.beta, set_beta)
    # Under the list, the case is not the one that the first lesson asks about.
    start = (48, 47, 5) if settings().lesson else (20, 10, 70)
    live(
        "triangle",
        (slider_key(decision), start),
        lambda: triangle_scene(decision, start),
        "Three classes",
        sliding=sliding,
    )
