"""Text that may hold users' words. Streamlit's labels and alerts read Markdown, so those never get any."""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from pages.ui.jobs import Unready

Tone = Literal["lead", "plain", "small", "info", "warning", "error"]


def say(text: str, tone: Tone = "plain") -> None:
    """Show ``text`` exactly as it is."""
    role = ' role="alert"' if tone in ("warning", "error") else ""
    st.html(f'<p class="nd-{tone}"{role}>{html.escape(text)}</p>')


@contextmanager
def section() -> Iterator[None]:
    """A part of a page that may fail or wait without holding up the rest."""
    try:
        yield
    except ValueError as error:
        say(str(error), "error")
    except Unready:
        pass
