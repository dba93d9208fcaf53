"""The lesson in progress, above its page."""

from typing import Any

import streamlit as st

from pages.ui.panels.course import LESSONS
from pages.ui.state.desk import desk
from pages.ui.state.settings import Settings, change, settings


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
    st.session_state.pop("compare-tab", None)


def leave_lesson(page: str | None = None) -> None:
    """End the lesson, unless it is on this ``page``. The work that it put aside comes back."""
    number, own = settings().lesson, desk()
    if number and LESSONS[number].page != page:
        change(lesson=0)
        if own.before_lesson:
            own.settings, own.before_lesson = own.before_lesson, None


def lesson_link(number: int, label: str) -> None:
    page: Any = st.session_state.pages[LESSONS[number].page]
    st.page_link(page, label=label, icon=":material/arrow_forward:", query_params={"lesson": str(number)})


def lesson_panel() -> bool:
    """Show the lesson, if one is in progress."""
    if (number := settings().lesson) not in LESSONS:
        return False
    lesson = LESSONS[number]
    st.title(f"Lesson {number} of {len(LESSONS)}: {lesson.title}", anchor=False)
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"{lesson.task} **{lesson.question}**")
        with st.container(horizontal=True, vertical_alignment="center"):
            guess = st.pills(
                "Your answer", lesson.choices, key=f"guess-{number}", label_visibility="collapsed"
            )
            st.space("stretch")
            if number + 1 in LESSONS:
                lesson_link(number + 1, "Next lesson")
            st.button("Leave the lessons", type="tertiary", on_click=leave_lesson)
        if guess:
            right = lesson.choices[lesson.right]
            st.markdown(f"**{'Right.' if guess == right else f'It is “{right}”.'}** {lesson.answer}")
    return True
