"""The map of C⁻, C⁺ and U, and the learning curves of querying in U."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.points import Points
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.plane import (
    area,
    area_labels,
    label_places,
    outline,
    plane_figure,
    point_traces,
    swatch,
    veil,
)
from ndcore.plots.theme import Look
from ndcore.regions.results import QueryEffect, RegionMap


@dataclass(frozen=True, eq=False)
class Truth:
    """On a square grid: P(+) less ½, and the true regions (−1, 0, +1) where there are any."""

    margin: Floats
    regions: Floats | None


def truth_outlines(points: Points, truth: Truth) -> list[dict[str, Any]]:
    """The true U where there is one, and else the best possible boundary."""
    if truth.regions is None:
        return [outline(points, truth.margin, 0, "Bayes boundary", "dash")]
    return [outline(points, 1.0 * (truth.regions == 0), 0.5, "True U", "dot")]


def region_chart(
    points: Points, found: RegionMap, names: Sequence[str], looks: Sequence[Look], truth: Truth | None
) -> Chart:
    """C⁻ and C⁺ on a ground of U, at each of the map's stops."""
    emptiness, short = points.emptiness(found.depths.shape[-1]), list(map(theme.wrapped, names))
    areas = [area(points, found.depths[side], found.levels[:, side], looks[side].colour) for side in (0, 1)]
    inside = found.depths > found.levels[..., None, None]
    masks = np.concatenate([inside, ~inside.any(axis=1, keepdims=True)], axis=1) & (emptiness < 1)
    places = label_places(points, masks[..., ::3, ::3])
    traces = [
        *(trace for trace, _ in areas),
        veil(points, emptiness),
        *point_traces(points.X_train, points.y_train, names, looks),
        *map(swatch, ("C⁻", "C⁺", "U"), (looks[0].colour, looks[1].colour, theme.GREY)),
        *(truth_outlines(points, truth) if truth else ()),
        area_labels([f"C⁻<br>{short[0]}", f"C⁺<br>{short[1]}", "U<br>either"], 17),
    ]
    moves: dict[str, Any] = {f"data.{i}.contours": contours for i, (_, contours) in enumerate(areas)}
    moves |= {f"data.{len(traces) - 1}.{axis}": places[..., i] for i, axis in enumerate("xy")}
    return Chart("regions", plane_figure("Certain regions", points, traces, theme.GREY), moves)


def query_figure(effect: QueryEffect) -> theme.Figure:
    traces = []
    for name, errors, colour, dash in (
        ("Asked in U", effect.error_in_u, theme.BOTH, "solid"),
        ("Asked at random", effect.error_at_random, theme.GREY, "dash"),
    ):
        mean, deviation = errors.mean(axis=0), errors.std(axis=0)
        traces.append(theme.spread(effect.labels, mean - deviation, mean + deviation, colour))
        traces.append(theme.line(effect.labels, mean, name, colour, dash))
    title = f"Learning curves (mean and spread of {len(effect.gain)} seeds)"
    return theme.figure(
        title,
        traces,
        theme.axis("Labels asked for"),
        theme.percent_axis("Held-out error", rangemode="nonnegative"),
        height=320,
    )
