"""The live chart: Plotly figures and the β slider, redrawn in the browser while the visitor drags."""

from collections.abc import Callable, Hashable
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st
from starlette.responses import FileResponse
from starlette.routing import Route

from ndcore.plots.chart import Chart, to_json
from ndcore.plots.theme import CONFIG
from ndcore.scenes.scene import Scene
from ndcore.sets.beta import check_beta
from pages.ui.state.cache import SCENES, cached
from pages.ui.state.settings import settings

# A relative address, matched under any prefix, so that it also works behind a proxy.
PLOTLY_URL = f"ndcore-plotly-{version('plotly')}.js"
PLOTLY_ROUTE = Route(
    f"/{{prefix:path}}{PLOTLY_URL}",
    lambda request: FileResponse(
        str(files("plotly") / "package_data" / "plotly.min.js"),
        media_type="text/javascript",
        # Compressing it for each visitor would take longer than sending it.
        headers={"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "identity"},
    ),
)
Click = dict[str, float]


@cache
def component(name: str) -> Any:
    """The component whose script is ``name``.js in this folder. The report shares that of the live chart."""
    folder = files("ndcore.scenes") if name == "live" else Path(__file__).parent
    script = (folder / f"{name}.js").read_text(encoding="utf-8")
    return st.components.v2.component(f"ndcore_{name}", js=script, isolate_styles=False)


def _imposed_beta(beta: float) -> dict[str, str]:
    """The last β that did not come from the slider.

    A release leaves it, and so the chart's data, as it was.
    """
    state = st.session_state
    if state.get("browser_beta") != beta:
        state.browser_beta, state.imposed = beta, {"beta": repr(beta), "order": uuid4().hex}
    imposed: dict[str, str] = state.imposed
    return imposed


def live(
    name: str,
    key: Hashable,
    build: Callable[[], Scene],
    note: str = "",
    beta: float | None = None,
    on_move: Callable[[float], None] | None = None,
    on_click: Callable[[Click], None] | None = None,
) -> None:
    """Draw the scene that ``build`` gives. ``key`` says all that it depends on, or is None if it is cheap.

    A scene with a slider stands at ``beta``, and hands ``on_move`` the β at which the visitor lets go.
    """
    widget = f"live-{name}"

    def moved() -> None:
        if on_move and (told := st.session_state[widget].get("beta")):
            st.session_state.browser_beta = float(check_beta(told["value"]))
            on_move(st.session_state.browser_beta)

    def clicked() -> None:
        for click in st.session_state[widget].get("clicks") or ():
            if on_click and click["at"] > st.session_state.get("last_click", 0):
                st.session_state.last_click = click["at"]
                on_click(click)

    def describe() -> str:
        return to_json(build())

    data = {
        "scene": describe() if key is None else cached(("scene", name, key), describe, SCENES),
        "note": note,
        "scale": 1.3 if settings().present else 1,
        "plotly": PLOTLY_URL,
        "config": {**CONFIG, "responsive": False},
        **({} if beta is None else _imposed_beta(beta)),
    }
    component("live")(key=widget, data=data, on_beta_change=moved, on_clicks_change=clicked)


def still(name: str, key: Hashable, build: Callable[[], list[Chart]]) -> None:
    """Draw a row of charts with no slider."""
    live(name, key, lambda: Scene(build()))
