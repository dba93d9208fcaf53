"""The dashboard: ``streamlit run app.py``, or ``ndcore app`` once installed."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from streamlit import net_util

# First, so that a worker loads scikit-learn while the server starts.
from pages.ui.jobs.waiting import POOL, SERVER

# isort: split
from ndcore.scenes.browser import live_style
from ndcore.scenes.lessons import LESSONS
from pages.ui.charts.live import component, outdated_meanwhile
from pages.ui.hosts import ExplainHosts
from pages.ui.panels.keeping import changed_notice, forget_button, gone_notice
from pages.ui.panels.lesson_panel import follow_lesson_link, leave_lesson, lesson_panel
from pages.ui.panels.routes import next_pages
from pages.ui.panels.sidebar import sidebar
from pages.ui.panels.your_file import remind_of_waiting_file
from pages.ui.scripts import PLOTLY_URL, ROUTES, compressed
from pages.ui.state.analysis import PageAnalysis, job_of
from pages.ui.state.desk import desk
from pages.ui.state.need import follow_need
from pages.ui.state.settings import UPLOAD, Settings, bound, change, settings
from pages.ui.state.source import find_analysis
from pages.ui.state.tab import await_greeting, opening_file, recognise_tab
from pages.ui.state.upload import accepted
from pages.ui.text import section


class Page(NamedTuple):
    title: str
    question: str
    opens_on: str = "vehicle"
    uses_data: bool = True


# In the order of the two routes, whose names page.css puts before Explore and Data.
PAGES = {
    "explore": Page("Explore", "What does β do on this data?"),
    "bands": Page("Bands", "With two classes, when does the model say “both”?", "gaussians"),
    "regions": Page("Regions", "Where is the answer certain?", "discs"),
    "lessons": Page("Lessons", "Seven short lessons", uses_data=False),
    "paper": Page("Paper", "Do the published results hold?", uses_data=False),
    "data": Page("Data", "Which data, and was my file read correctly?"),
    "choose": Page("Choose β", "Which β fits my needs?"),
    "compare": Page("Compare", "Which learner and rule should I use?"),
    "predict": Page("Predict", "What are the answers for my new rows?"),
    "check": Page("Check", "Does my decision still hold?"),
}
UI = Path(__file__).parent / "pages" / "ui"
STYLE = (UI / "page.css").read_text(encoding="utf-8") + live_style()
PRESENTING = (UI / "presenting.css").read_text(encoding="utf-8")

# Given a request from a foreign page, Streamlit would ask an outside service for this machine's address.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def _show(name: str) -> None:
    leave_lesson(name)
    if desk().gone and PAGES[name].uses_data and not settings().lesson:
        st.title(PAGES[name].question, anchor=False)
        gone_notice(on_data_page=name == "data")
        if name == "data":
            import_module("pages.data").bring_your_own(None)
        return
    if name == "choose":
        # A need is about one data set, so the other pages stay on it and no longer open on their toys.
        change(dataset=settings().dataset or PAGES[name].opens_on)
        saved = settings().dataset == UPLOAD and (upload := accepted()) and upload.saved
        if not (settings().sets_beta or saved):
            follow_need()
    work = find_analysis(settings().dataset or PAGES[name].opens_on, settings(), accepted())
    work = replace(work, note=desk().notes.get(work.record_key, work.note))
    if PAGES[name].uses_data and not settings().present:
        with st.sidebar:
            sidebar(work)
            forget_button()
    if number := settings().lesson:
        st.title(f"Lesson {number} of {len(LESSONS)}: {LESSONS[number].title}", anchor=False)
        # On a projector the question stands beside the picture, which then keeps its height.
        question, picture = st.columns([2, 5]) if settings().present else (st.container(), st.container())
        with question:
            lesson_panel(number)
        with picture, section():
            _body(name, work)
        return
    st.title(PAGES[name].question, anchor=False)
    with st.container(), section():
        _body(name, work)
    if not settings().present:
        next_pages(name)


def _body(name: str, work: PageAnalysis) -> None:
    with st.container(key="reminder"):
        if PAGES[name].uses_data and name != "data":
            remind_of_waiting_file()
        if PAGES[name].uses_data:
            changed_notice(work)
    with outdated_meanwhile(name):
        import_module(f"pages.{name}").show(work)


def main() -> None:
    st.session_state.pages = {
        name: st.Page(partial(_show, name), title=page.title, url_path=name, default=name == "explore")
        for name, page in PAGES.items()
    }
    known = recognise_tab()
    if known:
        follow_lesson_link()
    present = settings().present if known else "present" in st.query_params
    current = st.navigation(list(st.session_state.pages.values()), position="hidden" if present else "top")
    st.set_page_config(f"{current.title} · ndcore", str(UI / "icon.svg"), layout="wide")
    st.html(f"<style>{STYLE}{PRESENTING * present}</style>")
    if not known:
        await_greeting()
        return
    with st.container(), section():
        current.run()
    st.toggle("Present", help="Larger charts and no other controls, for a projector.", **bound("present"))
    with st.container(key="address"):
        query = urlencode(settings().query(), safe=",")
        component("address")(key="query", data={"query": query, "page": current.title})


@asynccontextmanager
async def _lifespan(_: object) -> AsyncIterator[None]:
    # Otherwise an upload beyond 1 MB would pass through a temporary file.
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) << 20
    POOL.watch(*job_of(find_analysis("vehicle", Settings()).testing), SERVER, "")
    Thread(target=compressed, args=(PLOTLY_URL,), daemon=True).start()
    opening_file()
    yield
    POOL.close()


app = st.App(main, routes=ROUTES, middleware=[Middleware(ExplainHosts)], lifespan=_lifespan)
