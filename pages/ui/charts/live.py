"""The live chart: Plotly figures and the β slider, redrawn in the browser while the visitor drags."""

import base64
import zlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from ndcore.plots.chart import Chart, to_json
from ndcore.scenes.scene import Scene
from ndcore.sets.beta import check_beta
from pages.ui.jobs.waiting import Waiting
from pages.ui.scripts import LIVE_URL, PLOTLY_URL
from pages.ui.state.cache import SCENES, cached
from pages.ui.state.desk import desk
from pages.ui.state.lesson import unanswered
from pages.ui.state.settings import settings

Click = dict[str, Any]


class Sliding(NamedTuple):
    """The setting that a scene's slider stands for, its value, and what to tell when the visitor lets go."""

    setting: str
    value: float
    on_move: Callable[[float], None]


@cache
def component(name: str) -> Any:
    """The component whose script is ``name``.js in this folder."""
    script = (Path(__file__).parent / f"{name}.js").read_text(encoding="utf-8")
    return st.components.v2.component(f"ndcore_{name}", js=script, isolate_styles=False)


def _imposed(sliding: Sliding) -> dict[str, str]:
    """The last value that did not come from the slider.

    A release leaves it, and so the chart's data, as it was.
    """
    known = st.session_state.setdefault(f"slider-{sliding.setting}", {})
    if known.get("in browser") != sliding.value:
        known |= {
            "in browser": sliding.value,
            "imposed": {"value": repr(sliding.value), "order": uuid4().hex},
        }
    imposed: dict[str, str] = known["imposed"]
    return imposed


def _is_new(kind: str, message: Click) -> bool:
    """Streamlit hands a component's last message over again to each new session, even after a restart."""
    own = desk()
    if message.get("visit") != own.visit or message["at"] <= own.heard.get(kind, 0):
        return False
    own.heard[kind] = message["at"]
    return True


def live(
    name: str,
    key: Hashable,
    build: Callable[[], Scene],
    caption: str,
    note: str = "",
    sliding: Sliding | None = None,
    on_click: Callable[[Click], None] | None = None,
) -> None:
    """Draw the scene that ``build`` gives. ``key`` says all that it depends on, or is None if it is cheap.

    A saved chart carries the ``caption``, and the slider's value.
    """
    widget, lesson = f"live-{name}", unanswered()

    def moved() -> None:
        if sliding and (told := st.session_state[widget].get("move")) and _is_new(widget, told):
            value = float(check_beta(told["value"]))
            st.session_state.setdefault(f"slider-{sliding.setting}", {})["in browser"] = value
            sliding.on_move(value)

    def clicked() -> None:
        for click in st.session_state[widget].get("clicks") or ():
            if on_click and _is_new("click", click):
                on_click(click)

    def describe() -> str:
        text = to_json(lesson.before_answer(build()) if lesson else build())
        return base64.b64encode(zlib.compress(text.encode(), 4)).decode()

    scene_key = ("scene", name, key, lesson and lesson.title)
    data = {
        "packed": describe() if key is None else cached(scene_key, describe, SCENES),
        "caption": caption,
        "note": "" if lesson else note,
        "scale": 1.15 if settings().present else 1,
        "fills": settings().present,
        "plotly": PLOTLY_URL,
        "script": LIVE_URL,
        "visit": desk().visit,
        **(_imposed(sliding) if sliding else {}),
    }
    component("live")(key=widget, data=data, on_move_change=moved, on_clicks_change=clicked)
    if page := st.session_state.pop("awaits_scene", None):
        desk().last_scene = page, widget, data


@contextmanager
def outdated_meanwhile(page: str) -> Iterator[None]:
    """If this block must wait for a job before its first scene, show the page's last one, dimmed."""
    st.session_state.awaits_scene = page
    try:
        yield
    except Waiting:
        if st.session_state.get("awaits_scene") and (last := desk().last_scene) and last[0] == page:
            ignored = dict.fromkeys(("on_move_change", "on_clicks_change"), lambda: None)
            component("live")(key=last[1], data={**last[2], "outdated": True}, **ignored)
        raise
    finally:
        st.session_state.pop("awaits_scene", None)


def still(name: str, key: Hashable, build: Callable[[], list[Chart]], caption: str) -> None:
    """Draw a row of charts with no slider."""
    live(name, key, lambda: Scene(build()), caption)
