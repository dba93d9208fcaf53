"""The real pages without a browser: jobs run at once, and charts and downloads are kept to be read."""

import base64
import html
import json
import pkgutil
import time
import zlib
from urllib.parse import parse_qsl, urlsplit

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import app
from ndcore.analysis.upload import File, Upload
from pages.ui.charts import live
from pages.ui.jobs import waiting
from pages.ui.jobs.job import Job
from pages.ui.panels import downloads
from pages.ui.state.desk import Desk
from pages.ui.state.saved import settings_of
from pages.ui.state.settings import UPLOAD, Settings


def one_page():
    import streamlit as st

    import app

    app._show(st.session_state.page)


class Tab:
    def __init__(self):
        self.charts, self.files, self.app = {}, {}, None

    def open(self, link, upload=None, held_out=None, **reading):
        address = urlsplit(link)
        self.app = AppTest.from_function(one_page, default_timeout=120)
        self.app.query_params.update(parse_qsl(address.query))
        self.app.session_state.pages = app.PAGES
        self.app.session_state.desk = self.desk = Desk()
        if upload is not None:
            read = Upload(File("mine.csv", upload, str(hash(upload))), held_out=held_out).read(**reading)
            self.desk.upload, self.desk.settings = (
                read,
                settings_of(read.saved) if read.saved else Settings(UPLOAD),
            )
            self.desk.settings.read(dict(parse_qsl(address.query)))
        return self.go(address.path.strip("/") or "explore")

    def go(self, page, **state):
        for name, value in {"page": page, **state}.items():
            self.app.session_state[name] = value
        return self.run(self.app)

    def run(self, action):
        self.charts.clear(), self.files.clear()
        action.run()
        assert not self.app.exception, self.app.exception[0].value
        return self

    def press(self, label):
        return self.run(next(button for button in self.app.button if button.label.startswith(label)).click())

    def move_slider(self, beta):
        name, chart = next((name, chart) for name, chart in self.charts.items() if chart["scene"]["slider"])
        self.app.session_state.released = chart["release"], name, beta
        return self.run(self.app)

    @property
    def buttons(self):
        return [button.label for button in self.app.button]

    @property
    def text(self):
        said = [html.unescape(element.proto.body) for element in self.app.get("html")]
        return " ".join([*said, *(chart["note"] for chart in self.charts.values())])

    @property
    def query(self):
        return self.desk.settings.query()

    def shown(self, name):
        """A live chart's sentence and figures, at the stop where its slider stands."""
        assert name in self.charts, self.text[-400:]
        chart = self.charts[name]
        scene = chart["scene"]
        stop = scene["slider"]["values"].index(chart["value"]) if scene["slider"] else 0
        figures = {readout["name"]: readout["values"][stop] for readout in scene["readouts"]}
        return {**figures, "sentence": scene["sentences"][stop] if scene["sentences"] else ""}


@pytest.fixture
def tab(monkeypatch):
    tab, jobs = Tab(), {}

    def watch(key, call, *_):
        if key not in jobs:
            jobs[key] = Job(key, result=pkgutil.resolve_name(call[0])(*call[1]))
            jobs[key].done.set()
        return jobs[key]

    def draw(key, data, on_move_change, **_):
        scene = json.loads(zlib.decompress(base64.b64decode(data["packed"])))
        tab.charts[key.removeprefix("live-")] = {**data, "scene": scene, "release": on_move_change}

    def offer(label, data, *_, **__):
        tab.files[label] = data if callable(data) else lambda: data

    def show(name):
        if released := st.session_state.pop("released", None):
            release, chart, beta = released
            st.session_state[f"live-{chart}"] = {
                "move": {"value": beta, "visit": tab.desk.visit, "at": time.time_ns()}
            }
            release()
        real_show(name)

    real_show = app._show
    monkeypatch.setattr(app, "_show", show)
    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)
    monkeypatch.setattr(waiting.POOL, "watch", watch)
    monkeypatch.setattr(live, "component", lambda name: draw if name == "live" else lambda **_: None)
    monkeypatch.setattr(downloads, "_button", offer)
    return tab
