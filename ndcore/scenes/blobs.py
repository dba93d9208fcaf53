"""Three blobs with their true probabilities, beside one case: sets with nothing to train."""

from dataclasses import replace

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.points import toy_points
from ndcore.data.toys import TOYS, true_proba
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.set_map import set_map
from ndcore.scenes.one_row import row_scene
from ndcore.scenes.scene import Scene
from ndcore.sets.decision import Decision

BLOBS = TOYS["blobs"]
_SIDE = 90


def blob_map(beta: float) -> tuple[Chart, Floats, Floats]:
    """The map of answers, with its cells' places and probabilities."""
    points = toy_points("blobs", 150, BLOBS.noise, 0.5, 0)
    grid, colours = points.grid(_SIDE), [theme.class_colour(column) for column in range(3)]
    proba = true_proba("blobs", grid)
    return set_map(points, proba, Decision(beta), BLOBS.classes, colours, []), grid, proba


def blob_scene(p: Floats, beta: float, drawn: tuple[Chart, Floats, Floats]) -> Scene:
    """One case's probabilities, and a star where the map has the same ones."""
    chart, grid, proba = drawn
    x, y = grid[np.square(np.sqrt(proba) - np.sqrt(p)).sum(axis=1).argmin()]
    star = theme.dots([x], [y], "The case", theme.INK, "star", 17, hoverinfo="skip")
    layout = {**chart.figure["layout"], "height": 340, "dragmode": False}
    marked = replace(
        chart, figure={"data": [*chart.figure["data"], star], "layout": layout}, clicks="anywhere", width=1.3
    )
    scene = row_scene(p, list(BLOBS.classes), Decision(beta), live=True)
    return replace(scene, charts=[marked, *scene.charts])


def whole_percentages(shares: Floats, total: int = 100) -> list[int]:
    """Whole numbers in these proportions (even, if all are 0) that sum to ``total``."""
    weights = shares if shares.sum() > 0 else np.ones(len(shares))
    return np.diff(np.rint(total * weights.cumsum() / weights.sum()), prepend=0).astype(int).tolist()


def percentages_at(x: float, y: float) -> list[int]:
    return whole_percentages(true_proba("blobs", [[x, y]])[0])
