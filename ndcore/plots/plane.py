"""What the maps share: the axes, the points, filled areas, the fading of empty space and places for labels.

A map is painted in opaque colours, area over area, and then covered by a veil in the page's own colour. The
veil is thin among the points and thick where there are none.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.points import Points
from ndcore.plots import theme
from ndcore.plots.theme import Look

MOST_LEGEND = 30
_THIN, _THICK = 0.6, 0.93
_ABOVE_VEIL = 2
_CLEAR = "rgba(0,0,0,0)"


def _on_grid(points: Points, side: int, line: int = 0, column: int = 0) -> dict[str, float]:
    """Where a grid lies, from this line and column on, as a heatmap or contour trace takes it."""
    (x0, y0), (dx, dy) = points.box[:, 0], np.ptp(points.box, axis=1) / (side - 1)
    return {"x0": x0 + column * dx, "dx": dx, "y0": y0 + line * dy, "dy": dy}


def area(points: Points, values: Floats, levels: Floats, colour: str) -> tuple[dict[str, Any], list[Any]]:
    """The area in which a grid of values is above a level, and its ``contours`` at each of ``levels``.

    Only the part of the grid that can pass a level is sent, in whole steps that are fine beside a cell.
    """
    finite = np.clip(levels, values.min() - 1, values.max() + 1)
    slopes = np.hypot(*np.gradient(values))
    near = (finite.min() - 2 * slopes <= values) & (values <= finite.max() + 2 * slopes) & (slopes > 0)
    step = np.quantile(slopes[near], 0.25) / 10 if near.any() else 1
    step = max(step, np.ptp(finite) / 1e4)
    margin = 3 * slopes[near].max(initial=step)
    z = np.rint((np.clip(values, finite.min() - margin, finite.max() + margin) - finite.min()) / step)
    # Two lines and columns more on each side keep the edge inside the part that is sent.
    lines, columns = (np.flatnonzero((z >= 0).any(axis=axis)) for axis in (1, 0))
    top, left = (max(int(each.min(initial=len(z) - 1)) - 2, 0) for each in (lines, columns))
    z = z[top : lines.max(initial=top) + 3, left : columns.max(initial=left) + 3]
    contours = [
        {"start": level, "end": level, "size": 1, "coloring": "fill"}
        for level in np.round((finite - finite.min()) / step, 1) + 0.01
    ]
    trace = {
        "type": "contour",
        **_on_grid(points, len(values), top, left),
        "z": z.astype(int),
        "autocontour": False,
        "contours": contours[0],
        "colorscale": [[0, _CLEAR], [0.4, _CLEAR], [0.6, colour], [1, colour]],
        "line": {"color": theme.INK, "width": 1},
        "showscale": False,
        "hoverinfo": "skip",
    }
    return trace, contours


def outline(points: Points, values: Floats, level: float, name: str, dash: str = "solid") -> dict[str, Any]:
    """The curve on which a grid of values crosses a level. It stops where they are NaN."""
    known = np.isfinite(values)
    trace, (contours,) = area(points, np.where(known, values, level - 1), np.array([level]), _CLEAR)
    if not known.all():
        trace |= {**_on_grid(points, len(values)), "z": np.round(values - level, 3), "connectgaps": False}
        contours |= {"start": 0, "end": 0}
    return trace | {
        "contours": contours | {"coloring": "none"},
        "line": {"color": theme.INK, "width": 2, "dash": dash},
        "name": name,
        "showlegend": bool(name),
        "zorder": _ABOVE_VEIL,
    }


def veil(points: Points, emptiness: Floats) -> dict[str, Any]:
    return {
        "type": "heatmap",
        **_on_grid(points, len(emptiness)),
        "z": np.rint(9 * emptiness).astype(int),
        "zmin": 0,
        "zmax": 9,
        "zsmooth": "fast",
        "colorscale": [[0, theme.faded(theme.PAPER, _THIN)], [1, theme.faded(theme.PAPER, _THICK)]],
        "showscale": False,
        "hoverinfo": "skip",
        "zorder": _ABOVE_VEIL - 1,
    }


def swatch(name: str, colour: str) -> dict[str, Any]:
    """An entry of the legend for areas of this colour, as they look through the veil."""
    return theme.dots([None], [None], name, theme.faded(colour, 1 - _THIN), "square", 15, hoverinfo="skip")


def point_traces(X: Floats, y: Ints, names: Sequence[str], looks: Sequence[Look]) -> list[dict[str, Any]]:
    """One trace a class, whose ``meta`` is its column. Very many classes share one trace, with no legend."""
    shared: dict[str, Any] = {"hoverinfo": "skip", "zorder": _ABOVE_VEIL}
    if len(names) > MOST_LEGEND:
        colours = [looks[column].colour for column in y]
        return [theme.dots(X[:, 0], X[:, 1], "", colours, size=5, meta=-1, showlegend=False, **shared)]
    return [
        theme.class_dots(X[y == column, 0], X[y == column, 1], name, looks[column], meta=column, **shared)
        for column, name in enumerate(theme.labels(names, 45))
    ]


def area_labels(text: Any, size: int = 14) -> dict[str, Any]:
    return theme.area_names([], [], text, size) | {"zorder": _ABOVE_VEIL}


def label_places(points: Points, masks: Bools) -> Floats:
    """A place deep inside each of ``masks`` (…, side, side); NaN for an area too thin to label."""
    inside, side = masks, masks.shape[-1]
    depth: Ints = np.zeros(inside.shape, dtype=np.uint8)
    while inside.any():
        depth += inside
        core = inside[..., 1:-1, 1:-1] & inside[..., :-2, 1:-1] & inside[..., 2:, 1:-1]
        core &= inside[..., 1:-1, :-2] & inside[..., 1:-1, 2:]
        inside = np.zeros_like(inside)
        inside[..., 1:-1, 1:-1] = core
    flat, places = depth.reshape(*masks.shape[:-2], -1), points.grid(side)
    # Of equally deep places, the one nearest to the middle leaves the most room for a long name.
    central = np.argsort(
        np.square((places - points.box.mean(axis=1)) / np.ptp(points.box, axis=1)).sum(axis=1)
    )
    return np.where(
        flat.max(axis=-1)[..., None] > 1, places[central[flat[..., central].argmax(axis=-1)]], np.nan
    )


def plane_figure(title: str, points: Points, traces: list[dict[str, Any]], ground: str) -> theme.Figure:
    """``ground`` is the colour of what no area covers."""
    axes = []
    for name, ticks, (low, high) in zip(points.axes, points.ticks, points.box.tolist(), strict=True):
        options = {"range": [low, high], "minallowed": low, "maxallowed": high}
        options |= {"fixedrange": False, "constrain": "domain"}
        if ticks:
            axes.append(theme.named_axis(theme.label(name), theme.labels(ticks, 14), **options))
        else:
            axes.append(theme.axis(theme.label(name), showgrid=False, **options))
    if points.square:
        axes[1]["scaleanchor"] = "x"
    # The veil ends on whole pixels, and would leave a sliver of opaque colour along the edge.
    frame = {"type": "rect", "xref": "x domain", "yref": "y domain", "x0": 0, "x1": 1, "y0": 0, "y1": 1}
    frame |= {"line": {"color": theme.PAPER, "width": 3}}
    layout = {
        "height": 490 + 6 * max(sum(bool(trace.get("name")) for trace in traces) - 6, 0),
        "dragmode": "zoom",
        "plot_bgcolor": ground,
        "shapes": [frame],
    }
    return theme.figure(title, traces, axes[0], axes[1], **layout)
