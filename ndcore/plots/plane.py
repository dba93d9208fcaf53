"""What the maps share: the axes, the points, outlines and places for labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.points import Points
from ndcore.plots import theme

MOST_LEGEND = 8


def cell_layout(points: Points, side: int) -> dict[str, float]:
    """Where a side × side grid lies, as a heatmap or contour trace takes it."""
    (x0, y0), (dx, dy) = points.grid(side)[0], np.ptp(points.box, axis=1) / side
    return {"x0": x0, "dx": dx, "y0": y0, "dy": dy}


def flat_colours(points: Points, side: int, colours: Sequence[str]) -> dict[str, Any]:
    """A heatmap in which a cell with z = i has ``colours[i]``."""
    scale = [[(i + end) / len(colours), colour] for i, colour in enumerate(colours) for end in (0, 1)]
    limits = {"zmin": -0.5, "zmax": len(colours) - 0.5}
    return {"type": "heatmap", **cell_layout(points, side), **limits, "colorscale": scale, "showscale": False}


def outline(points: Points, level: Floats, name: str, colour: str, dash: str = "solid") -> dict[str, Any]:
    """The curve on which a grid of values crosses 0."""
    scale = max(float(np.nanquantile(np.abs(level), 0.5)), 1e-12) if np.isfinite(level).any() else 1
    return {
        "type": "contour",
        **cell_layout(points, len(level)),
        "z": np.round(np.clip(level / scale, -2, 2), 3),
        "name": name,
        "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
        "line": {"color": colour, "width": 2, "dash": dash},
        "connectgaps": False,
        "showlegend": bool(name),
        "hoverinfo": "skip",
    }


def point_traces(X: Floats, y: Ints, names: Sequence[str], colours: Sequence[str]) -> list[dict[str, Any]]:
    """One trace a class, each with its own shape. Many classes share one trace, with no legend."""
    if len(names) > MOST_LEGEND:
        return [theme.dots(X[:, 0], X[:, 1], "", [colours[c] for c in y], size=5, **theme.SILENT)]
    return [
        theme.class_dots(X[y == c, 0], X[y == c, 1], theme.label(name, 18), colours[c], hoverinfo="skip")
        for c, name in enumerate(names)
    ]


def label_places(points: Points, masks: Bools) -> Floats:
    """A point deep inside each of ``masks`` (…, side, side); NaN for an area too thin to label."""
    step = max(masks.shape[-1] // 32, 1)
    inside = masks[..., step // 2 :: step, step // 2 :: step]
    depth: Ints = np.zeros(inside.shape, dtype=np.uint8)
    while inside.any():
        depth += inside
        core = inside[..., 1:-1, 1:-1] & inside[..., :-2, 1:-1] & inside[..., 2:, 1:-1]
        core &= inside[..., 1:-1, :-2] & inside[..., 1:-1, 2:]
        inside = np.zeros_like(inside)
        inside[..., 1:-1, 1:-1] = core
    flat = depth.reshape(*masks.shape[:-2], -1)
    line, column = np.divmod(flat.argmax(axis=-1), depth.shape[-1])
    share = (np.stack([column, line], axis=-1) * step + step // 2 + 0.5) / masks.shape[-1]
    return np.where(
        flat.max(axis=-1)[..., None] > 1, points.box[:, 0] + share * np.ptp(points.box, axis=1), np.nan
    )


def plane_figure(title: str, points: Points, traces: list[dict[str, Any]]) -> theme.Figure:
    axes = []
    for name, ticks, span in zip(points.axes, points.ticks, points.box, strict=True):
        options = {"range": span.tolist(), "fixedrange": False, "constrain": "domain"}
        if ticks:
            axes.append(theme.named_axis(theme.label(name), [theme.label(t, 14) for t in ticks], **options))
        else:
            axes.append(theme.axis(theme.label(name), showgrid=False, **options))
    if points.square:
        axes[1]["scaleanchor"] = "x"
    margin = {"l": 45, "r": 10, "t": 62, "b": 40}
    return theme.figure(
        title, traces, *axes, height=400 if points.square else 375, dragmode="zoom", margin=margin
    )
