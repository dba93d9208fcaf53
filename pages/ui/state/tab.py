"""Finding a tab's desk again, after a reload, a sleep or a restart of the server."""

import os
import time
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from ndcore.analysis.upload import File, Upload
from ndcore.commands.app import OPEN_ON, PIPED, opened
from ndcore.commands.showing import receive
from pages.ui.charts.live import component
from pages.ui.state.desk import DESKS, Desk, desk, session_id
from pages.ui.state.settings import UPLOAD, Settings
from pages.ui.state.upload import use_upload

# It holds no token. It only says that this browser has been here, which spares a first visit the wait.
COOKIE = "ndcore"


@cache
def opening_file() -> Upload | None:
    """The file that ``ndcore app`` was given, or the analysis that ``show`` sent."""
    if os.environ.get(OPEN_ON) == PIPED:
        return Upload(File.of("analysis.ndcore", receive())).read()
    return opened(os.environ[OPEN_ON]) if os.environ.get(OPEN_ON) else None


def recognise_tab() -> bool:
    """Whether it is known whose tab this is. Until then, a page must show nothing."""
    state = st.session_state
    if "desk" not in state and COOKIE not in st.context.cookies:
        _start(st.query_params.to_dict(), lost=False)
    with st.container(key="tab"):
        asking = {"session": hash(session_id()) % 2**32, "known": "desk" in state}
        hello = component("tab")(key="greeting", data=asking, on_hello_change=lambda: None).get("hello")
        if isinstance(hello, dict) and hello.get("id") != state.get("answered"):
            state.answered = hello.get("id")
            _resume(hello, state.get("desk"))
        if "desk" not in state:
            return False
        DESKS.use(own := desk(), session_id())
        work = own.holds_work or own.gone == "lost"
        component("tab")(
            key="token", data={"token": own.token, "work": work, "answered": state.get("answered")}
        )
    return True


def await_greeting() -> None:
    """The tab's greeting interrupts this. A run that ended first would reset every widget on the page."""
    for _ in range(250):
        time.sleep(0.02)
        st.session_state.get("answered")  # Streamlit can interrupt a run only at one of its own calls.


def _start(query: dict[str, str], lost: bool) -> None:
    st.session_state.desk = Desk(settings=(settings := Settings()), gone="lost" if lost else None)
    if not lost and (file := opening_file()):
        desk().opening = desk().draft = file
        if file.result and "dataset" not in query and (file.saved or not query):
            use_upload(file)
        elif file.saved:
            desk().upload = file
    settings.read(query)


def _resume(hello: dict[str, Any], known: Desk | None) -> None:
    token, query = str(hello.get("token")), dict(parse_qsl(str(hello.get("search", "")).lstrip("?")))
    if known and known.token == token:
        return
    if (found := DESKS.claim(token, session_id())) is None or found.settings is None:
        _start(query, lost=bool(hello.get("work")))
        if not hello.get("loaded"):
            desk().lesson_link = st.query_params.get("lesson", "")
        return
    st.session_state.desk = found
    if not hello.get("loaded") or query == found.settings.query():
        # After a lost connection, Streamlit reports the address that the tab was first opened with.
        found.lesson_link = st.query_params.get("lesson", "")
    elif "lesson" in query:
        found.lesson_link = None
    else:
        _follow_link(found, found.settings, query)


def _follow_link(found: Desk, settings: Settings, query: dict[str, str]) -> None:
    """Another link was opened in this tab. One that names no data set leaves an upload in use."""
    settings, found.before_lesson = found.before_lesson or settings, None
    if "dataset" in query or found.upload is None:
        settings = Settings()
    elif settings.dataset != UPLOAD:
        found.settings = settings
        use_upload(found.upload)
    settings.read(query)
    found.settings = settings
