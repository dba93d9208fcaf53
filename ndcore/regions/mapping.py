"""What the maps and their tabs compute from points in a plane. Each result is plain numbers.

The dashboard's server names these functions without loading scikit-learn, so each imports what it needs.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.dataset import Dataset
from ndcore.data.points import Points
from ndcore.data.views import Split, encoded_view
from ndcore.posteriors.training import aligned_proba, seeded_learner
from ndcore.regions.results import Certainty, RegionMap

if TYPE_CHECKING:
    from ndcore.regions.estimator import UncertaintyRegions

# The stops of the slider for the error.
ERRORS = np.arange(2, 21) / 200
USUAL_ERROR = 0.05


@dataclass(frozen=True)
class RegionRule:
    """How a map finds its regions: with no ``error`` by the paper's rule, and else by that error alone."""

    family: str = "rbf"
    error: float | None = None
    tolerance: int = 0
    capacity: int | str = "auto"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.family == "halfplane":
            vars(self).update(error=None)
        if self.error is not None:
            vars(self).update(error=float(ERRORS[np.abs(ERRORS - self.error).argmin()]), tolerance=0)

    @property
    def for_every_error(self) -> "RegionRule":
        """One fit serves all errors, so this rule stands for them in a key."""
        return replace(self, error=self.error and USUAL_ERROR)


def _check(points: Points | Split) -> None:
    if len(np.unique(points.y_train)) < 2:
        raise ValueError("Only one of these classes has training rows. Choose others.")
    if not len(points.y_test):
        raise ValueError("These classes have too few rows to hold any out. Choose others.")


def _fit(points: Points | Split, rule: RegionRule) -> "UncertaintyRegions":
    from ndcore.regions.estimator import UncertaintyRegions

    _check(points)
    tolerance = None if rule.error else rule.tolerance
    regions = UncertaintyRegions(rule.family, tolerance, rule.capacity, rule.seed, rule.error)
    return regions.fit(points.X_train, points.y_train, points.groups)


def _depths(regions: "UncertaintyRegions", X: Floats) -> tuple[Floats, Floats]:
    """How deep in C⁻ and in C⁺ each row lies, and for each stop the depths at which the two begin."""
    if regions.error is None:
        sides = regions.side_scores(X)
        return np.minimum(sides, -sides[:, ::-1]), np.zeros((1, 2))
    return np.outer(regions.decision_function(X), [-1, 1]), regions.thresholds(ERRORS) * [-1, 1]


def _certainties(regions: "UncertaintyRegions", points: Points | Split) -> list[Certainty]:
    depths, levels = _depths(regions, points.X_test)
    return [Certainty.of((depths > level) @ np.array([-1, 1]), points.y_test == 1) for level in levels]


def map_regions(points: Points, rule: RegionRule, side: int) -> RegionMap:
    """The regions on a grid, and their held-out figures. With an error, both are for each of ``ERRORS``."""
    regions = _fit(points, rule)
    depths, levels = _depths(regions, points.grid(side))
    certainties = _certainties(regions, points)
    return RegionMap(depths.T.reshape(2, side, side), levels, certainties, regions.capacity_, regions.exact_)


def measure_on_all_features(data: Dataset, rule: RegionRule) -> list[Certainty]:
    """The same figures on the same rows, for regions that see every feature."""
    view = encoded_view(data, seed=rule.seed)
    return _certainties(_fit(view, rule), view)


def map_probabilities(points: Points, learner: str, k: int, side: int, seed: int) -> tuple[Floats, Floats]:
    """A learner's probabilities of ``k`` classes, on a grid and on the held-out points."""
    _check(points)
    model = seeded_learner(learner, seed).fit(points.X_train, points.y_train)
    classes = np.arange(k)
    return aligned_proba(model, points.grid(side), classes), aligned_proba(model, points.X_test, classes)


def measure_use(
    use: str,
    points: Points,
    rule: RegionRule,
    learner: str,
    progress: Callable[[int, int], None] | None = None,
) -> Any:
    """The held-out effect of "reject", "repair", "prune" or "query"."""
    from ndcore.regions.query import query_effect
    from ndcore.regions.uses import prune_effect, reject_effect, repair_effect

    parts = (_fit(points, rule), seeded_learner(learner, rule.seed), points.X_train, points.y_train)
    if use == "query":
        return query_effect(*parts, points.X_test, points.y_test, progress=progress)
    measure = {"reject": reject_effect, "repair": repair_effect, "prune": prune_effect}[use]
    return measure(*parts, points.X_test, points.y_test)
