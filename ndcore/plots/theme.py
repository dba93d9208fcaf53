"""One look for every chart. A colour means one thing, and works on light and dark backgrounds."""

import html
from typing import Any, TypeAlias

# A Plotly figure as a plain mapping. Building ``go.Figure`` objects would cost more than the rest of a page.
Figure: TypeAlias = dict[str, Any]

GREY = "#8a8f98"
GRID = "rgba(138,143,152,0.22)"
ACCENT = "#2f7fd1"
BOTH = "#b58bd9"
# Stands for the text colour of the page that draws the chart.
INK = "#31333e"
# Okabe and Ito's colour-blind-safe colours, then some of Paul Tol's.
PALETTE = (
    *("#2f7fd1", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"),
    *("#b8a800", "#8c6d31", "#7a6fd0", "#44aa99", "#ee8866", "#aa4499"),
)
SYMBOLS = ("circle", "triangle-up", "square", "diamond", "x", "triangle-down", "star")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")

SILENT: dict[str, Any] = {"showlegend": False, "hoverinfo": "skip"}
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "responsive": True,
    "modeBarButtons": [["toImage"]],
    "toImageButtonOptions": {"scale": 2},
}


def class_colour(column: int) -> str:
    return PALETTE[column % len(PALETTE)]


def class_dots(x: Any, y: Any, name: str, colour: str, **options: Any) -> dict[str, Any]:
    """A class's points. A shape goes with each class colour, so that colour never stands alone."""
    symbol = SYMBOLS[PALETTE.index(colour) % len(SYMBOLS)] if colour in PALETTE else "cross"
    trace = dots(x, y, name, colour, symbol, 9 if symbol.startswith("triangle") else 7, **options)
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
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"}
    heading = {"text": f"<b>{title}</b>", "x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 8}}
    return {
        "data": traces,
        "layout": {
            "title": {**heading, "font": {"size": 15}},
            "height": 370,
            "margin": {"l": 55, "r": 15, "t": 58, "b": 45},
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
        "shadow": ", ".join(["0 0 3px var(--st-background-color)"] * 4),
    }
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": text, "textfont": font, **SILENT}


def spread(x: Any, low: Any, high: Any, colour: str) -> dict[str, Any]:
    """A shaded band between two curves."""
    outline = line([*x, *x[::-1]], [*high, *low[::-1]], "", "rgba(0,0,0,0)")
    return {**outline, "fill": "toself", "fillcolor": faded(colour, 0.15), **SILENT}
