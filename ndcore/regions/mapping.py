"""What the maps and their tabs compute from points in a plane. Each result is plain numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.points import Points
from ndcore.posteriors.training import aligned_proba, seeded_learner
from ndcore.regions.estimator import UncertaintyRegions
from ndcore.regions.query import query_effect
from ndcore.regions.results import RegionMap
from ndcore.regions.uses import measure_certainty, prune_effect, reject_effect, repair_effect

_USES = {"reject": reject_effect, "repair": repair_effect, "prune": prune_effect}


def _check(points: Points) -> None:
    if len(np.unique(points.y_train)) < 2:
        raise ValueError("Only one class has training points. Add a point of another, or undo.")
    if not len(points.y_test):
        raise ValueError("These classes have too few rows to hold any out. Choose others.")


def _fit(points: Points, options: dict[str, Any]) -> UncertaintyRegions:
    _check(points)
    return UncertaintyRegions(**options).fit(points.X_train, points.y_train)


def map_regions(points: Points, options: dict[str, Any], side: int) -> RegionMap:
    """Fit ``UncertaintyRegions(**options)``, and score a grid and the held-out points with it."""
    regions = _fit(points, options)
    scores = regions.side_scores(points.grid(side)).reshape(side, side, 2)
    return RegionMap(
        scores, measure_certainty(regions, points.X_test, points.y_test), regions.capacity_, regions.exact_
    )


def map_probabilities(points: Points, learner: str, k: int, side: int, seed: int) -> tuple[Floats, Floats]:
    """A learner's probabilities of ``k`` classes, on a grid and on the held-out points."""
    _check(points)
    model = seeded_learner(learner, seed).fit(points.X_train, points.y_train)
    classes = np.arange(k)
    return aligned_proba(model, points.grid(side), classes), aligned_proba(model, points.X_test, classes)


def measure_use(
    use: str,
    points: Points,
    options: dict[str, Any],
    learner: str,
    seed: int,
    progress: Callable[[int, int], None] | None = None,
) -> Any:
    """The held-out effect of "reject", "repair", "prune" or "query"."""
    parts = (_fit(points, options), seeded_learner(learner, seed), points.X_train, points.y_train)
    if use == "query":
        return query_effect(*parts, points.X_test, points.y_test, progress=progress)
    return _USES[use](*parts, points.X_test, points.y_test)
