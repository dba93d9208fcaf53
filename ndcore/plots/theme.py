"""One look for every chart. A colour means one thing, and works on light and dark backgrounds."""

import html
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

# A Plotly figure as a plain mapping. Building ``go.Figure`` objects would cost more than the rest of a page.
Figure: TypeAlias = dict[str, Any]

GREY = "#8a8f98"
GRID = "rgba(138,143,152,0.22)"
ACCENT = "#2f7fd1"
BOTH = "#b58bd9"
# Answers of two, three, and four or more classes.
SEVERAL = (BOTH, "#7a45b5", "#3d1670")
# These stand for the text and the background colour of the page that draws the chart.
INK, PAPER = "#31333e", "#fffffe"
# Okabe and Ito's colour-blind-safe colours, then some of Paul Tol's.
PALETTE = (
    *("#2f7fd1", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"),
    *("#b8a800", "#8c6d31", "#117733", "#44aa99", "#ee8866", "#bb5566"),
)
# No class has these. They are for "the rest", and for a class whose own colour is too near its rival's.
_REST, _TOLD_APART = ("#b5502a", "#1b6ca8"), 110
SYMBOLS = ("circle", "triangle-up", "square", "diamond", "x", "triangle-down", "star")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")

SILENT: dict[str, Any] = {"showlegend": False, "hoverinfo": "skip"}


class Look(NamedTuple):
    """How a class is drawn. A shape goes with its colour, so that colour never stands alone."""

    colour: str
    symbol: str


def class_colour(column: int) -> str:
    return PALETTE[column % len(PALETTE)]


def class_look(column: int) -> Look:
    return Look(class_colour(column), SYMBOLS[column % len(SYMBOLS)])


def pair_looks(minus: int | None, plus: int) -> list[Look]:
    """Two classes, or the rest and one.

    Where the first would look much like the second, it takes another look.
    """
    second = class_look(plus)
    colour, symbol = Look(_REST[0], "cross") if minus is None else class_look(minus)
    if _difference(colour, second.colour) < _TOLD_APART:
        colour = max(_REST, key=lambda spare: _difference(spare, second.colour))
    return [Look(colour, "cross" if symbol == second.symbol else symbol), second]


def _difference(colour: str, other: str) -> float:
    return math.dist(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))


def class_dots(x: Any, y: Any, name: str, look: Look, **options: Any) -> dict[str, Any]:
    trace = dots(x, y, name, *look, 9 if look.symbol.startswith("triangle") else 7, **options)
    trace["marker"]["line"] = {"color": "white", "width": 0.6}
    return trace


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def label(text: object, width: int = 60) -> str:
    """Users' text for a chart: escaped, since Plotly reads tags, and shortened in the middle if long."""
    shown = str(text)
    if len(shown) > width:
        shown = f"{shown[: width // 2 - 1]}…{shown[-(width - width // 2) :]}"
    return html.escape(shown, quote=False)


def wrapped(text: str, width: int = 18) -> str:
    """A label on several lines, broken after spaces and underscores.

    >>> wrapped("building_windows_float_processed")
    'building_windows_<br>float_processed'
    """
    lines = [""]
    for part in re.findall(r"[^\s_]+[\s_]*|[\s_]+", text if len(text) <= 60 else f"{text[:29]}…{text[-30:]}"):
        lines[-1:] = (
            [lines[-1] + part] if not lines[-1] or len(lines[-1] + part) <= width else [lines[-1], part]
        )
    return "<br>".join(map(label, lines))


def labels(texts: Sequence[object], width: int) -> list[str]:
    """A label for each text. Those that shortening would make alike stay longer.

    >>> labels(["window_float_glass", "window_plain_glass", "container_glass"], 10)
    ['window…t_glass', 'window…n_glass', 'cont…glass']
    """
    widths = [width] * len(texts)
    while True:
        short = list(map(label, texts, widths))
        counts = Counter(short)
        alike = [i for i, text in enumerate(texts) if counts[short[i]] > 1 and len(str(text)) > widths[i]]
        if not alike:
            return short
        for i in alike:
            widths[i] += 2 + widths[i] // 4


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6},
        "gridcolor": GRID,
        "linecolor": GRID,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
        **options,
    }


def percent_axis(title: str, **options: Any) -> dict[str, Any]:
    return axis(title, tickformat=".0%", hoverformat=".1%", **options)


def named_axis(title: str, names: list[str], **options: Any) -> dict[str, Any]:
    """An axis with ``names`` at 0, 1, …, so that Plotly never reads a name as a number or a date."""
    return axis(title, tickvals=list(range(len(names))), ticktext=names, showgrid=False, **options)


def figure(title: str, traces: list[dict[str, Any]], x: Any, y: Any, **layout: Any) -> Figure:
    # Below the chart, a legend can take as many lines as users' names need.
    legend = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}
    legend |= {"bgcolor": "rgba(0,0,0,0)", "itemclick": False, "itemdoubleclick": False}
    heading = {"text": f"<b>{title}</b>", "x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 8}}
    return {
        "data": traces,
        "layout": {
            "title": {**heading, "font": {"size": 15}},
            "height": 370,
            "margin": {"l": 55, "r": 15, "t": 36, "b": 45},
            "plot_bgcolor": "rgba(0,0,0,0)",
            "legend": legend,
            "hovermode": "closest",
            "dragmode": False,
            "xaxis": x,
            "yaxis": y,
            **layout,
        },
    }


def line(x: Any, y: Any, name: str, colour: str, dash: str = "solid", **options: Any) -> dict[str, Any]:
    style = {"color": colour, "width": 2.5, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, **options}


def dots(
    x: Any, y: Any, name: str, colour: Any, symbol: str = "circle", size: int = 9, **options: Any
) -> dict[str, Any]:
    marker = {"color": colour, "symbol": symbol, "size": size}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker, **options}


def words(x: Any, y: Any, text: Any, size: int = 13) -> dict[str, Any]:
    """Labels inside the plot."""
    font = {
        "size": size,
        "weight": 700,
        "color": INK,
        "shadow": ", ".join([f"0 0 3px {faded(PAPER, 1)}"] * 4),
    }
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": text, "textfont": font, **SILENT}


def area_names(x: Any, y: Any, text: Any, size: int) -> dict[str, Any]:
    """Labels that give way: one is hidden while it would cross the plot's edge or an earlier one."""
    return words(x, y, text, size) | {"uid": "names"}


def spread(x: Any, low: Any, high: Any, colour: str) -> dict[str, Any]:
    """A shaded band between two curves."""
    outline = line([*x, *x[::-1]], [*high, *low[::-1]], "", "rgba(0,0,0,0)")
    return {**outline, "fill": "toself", "fillcolor": faded(colour, 0.15), **SILENT}
