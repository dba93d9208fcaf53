"""The lesson in progress, above its page."""

from functools import partial
from typing import Any

import streamlit as st

from ndcore.scenes.lessons import LESSONS
from pages.ui.state.desk import desk
from pages.ui.state.settings import Settings, change, settings, showing


def _drop_lesson_edits() -> None:
    desk().edits = {(lesson, plane): edits for (lesson, plane), edits in desk().edits.items() if not lesson}


def follow_lesson_link() -> None:
    """Set the page up when the address newly names a lesson. Whatever else it names still counts."""
    query, s = st.query_params.to_dict(), settings()
    own, asked = desk(), query.get("lesson", "")
    seen, own.lesson_link = own.lesson_link, asked
    if asked == seen or asked not in list(map(str, LESSONS)) or (asked == str(s.lesson) and seen is not None):
        return
    if not s.lesson and s != Settings(present=s.present):
        own.before_lesson = s
    own.settings = Settings(present=s.present, **LESSONS[int(asked)].setup)
    settings().read(query)
    own.guesses.pop(int(asked), None)
    _drop_lesson_edits()
    st.session_state.pop("compare-tab", None)


def leave_lesson(page: str | None = None) -> None:
    """End the lesson, unless it is on this ``page``. The work that it put aside comes back."""
    number, own = settings().lesson, desk()
    if number and LESSONS[number].page != page:
        change(lesson=0)
        _drop_lesson_edits()
        if own.before_lesson:
            own.settings, own.before_lesson = own.before_lesson, None


def lesson_link(number: int, label: str) -> None:
    page: Any = st.session_state.pages[LESSONS[number].page]
    st.page_link(page, label=label, icon=":material/arrow_forward:", query_params={"lesson": str(number)})


def _guess(number: int, choice: int | None) -> None:
    if choice is not None:
        desk().guesses[number] = choice


def lesson_panel(number: int) -> None:
    """The lesson's question, and once it is answered the explanation."""
    lesson, guess = LESSONS[number], desk().guesses.get(number)
    with st.container(border=True, gap="xsmall", key="lesson"):
        st.markdown(f"{lesson.task} **{lesson.question}**")
        st.pills(
            "Your answer",
            range(len(lesson.choices)),
            format_func=lesson.choices.__getitem__,
            label_visibility="collapsed",
            **showing(f"guess-{number}", guess, partial(_guess, number)),
        )
        if guess is not None:
            st.markdown(f"**{lesson.verdict(guess)}** {lesson.answer}")
        with st.container(horizontal=True, vertical_alignment="center"):
            if number + 1 in LESSONS:
                lesson_link(number + 1, "Next lesson")
            st.button("Leave the lessons", type="tertiary", on_click=leave_lesson)
