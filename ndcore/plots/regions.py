"""The map of C⁻, C⁺ and U, and the learning curves of querying in U."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.points import Points
from ndcore.plots import theme
from ndcore.plots.plane import flat_colours, label_places, outline, plane_figure, point_traces
from ndcore.regions.results import QueryEffect, region_of

NAMES = ("C⁻", "U", "C⁺")


@dataclass(frozen=True, eq=False)
class Truth:
    """On a square grid: P(+) less ½, and the true regions (−1, 0, +1) where there are any."""

    margin: Floats
    regions: Floats | None


def region_figure(
    points: Points, scores: Floats, names: Sequence[str], colours: Sequence[str], truth: Truth | None
) -> theme.Figure:
    region = region_of(scores) + 1
    shades = [theme.faded(colours[0], 0.3), theme.faded(theme.GREY, 0.13), theme.faded(colours[1], 0.3)]
    traces = [{**flat_colours(points, len(region), shades), "z": region, "hoverinfo": "none"}]
    for side, dash in enumerate(("solid", "dash")):
        traces.append(outline(points, scores[..., side], "", colours[side], dash))
    traces += point_traces(points.X_train, points.y_train, [f"− {names[0]}", f"+ {names[1]}"], colours)
    if truth:
        traces.append(outline(points, truth.margin, "Bayes boundary", theme.INK))
        if truth.regions is not None:
            traces.append(outline(points, (truth.regions == 0) - 0.5, "True U", theme.INK, "dot"))
    places = label_places(points, region == np.arange(3)[:, None, None])
    traces.append(theme.words(places[:, 0], places[:, 1], NAMES, size=24))
    return plane_figure("Certain regions", points, traces)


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
        title, traces, theme.axis("Labels asked for"), theme.percent_axis("Held-out error"), height=320
    )
