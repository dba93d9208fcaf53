"""An analysis's rows as points in a plane: their edits, their regions and the answers around them."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ndcore.analysis.claims import say_model
from ndcore.analysis.pairs import Pair, pair_table
from ndcore.analysis.steps import Step
from ndcore.analysis.work import Analysis
from ndcore.arrays import Floats
from ndcore.data.dataset import Dataset
from ndcore.data.points import Axes, Edit, Place, Points, table_points, toy_points
from ndcore.data.reading.errors import counted
from ndcore.data.reshaping import sample_rows
from ndcore.regions.mapping import (
    USUAL_ERROR,
    RegionRule,
    map_probabilities,
    map_regions,
    measure_on_all_features,
    measure_use,
)
from ndcore.regions.results import Certainty, RegionMap
from ndcore.sets.decision import Decision

MOST_ROWS = 3000
# Places along a side of the grid on which a map is computed.
SIDE = 76
# How near an edit must start to a point, in sides of the map.
_REACH = 0.02


@dataclass(frozen=True, eq=False)
class MapAnalysis:
    """The map of a ``pair`` of classes, or with none of all classes, on a table's ``axes``.

    Two of a table's many classes get a plane of their own. Otherwise every map of the data shares its points.
    """

    work: Analysis
    pair: Pair | None = None
    axes: Axes = "discriminant"
    edits: tuple[Edit, ...] = ()

    @property
    def _own_plane(self) -> Pair | None:
        return self.pair if len(self.work.names) > 2 and not self.work.toy else None

    @property
    def _seed(self) -> int:
        return self.work.specification.seed

    @property
    def plane_key(self) -> Hashable:
        """What the points depend on before their edits."""
        return self.work.data_key, self._own_plane, None if self.work.toy else self.axes, self._seed

    @property
    def plane_name(self) -> str:
        """What the browser knows the plane by."""
        return f"map{hash(self.plane_key)}"

    @property
    def key(self) -> Hashable:
        return self.plane_key, self.pair, self.edits

    @property
    def names(self) -> list[str]:
        return list(self.pair.names) if self.pair else self.work.names

    @property
    def decision(self) -> Decision:
        decision = self.work.decision
        return decision.for_pair(self.pair.minus, self.pair.plus) if self.pair else decision

    def _rows(self, pair: Pair | None) -> Dataset:
        table = pair_table(self.work, pair) if pair else self.work.table
        key = (self.work.data_key, pair, self._seed)
        return self.work.run(Step("map rows", key, sample_rows, (table, MOST_ROWS, self._seed)))

    @cached_property
    def _plane(self) -> Points:
        """The edited points, with every class that the plane has."""
        if toy := self.work.toy:
            step = Step("plane", self.plane_key, toy_points, (toy.name, *toy.options.values()))
        else:
            arguments = (self._rows(self._own_plane), self.axes, self._seed)
            step = Step("plane", self.plane_key, table_points, arguments, doing="Finding the axes")
        return self.work.run(step).edited(self.edits)

    @cached_property
    def points(self) -> Points:
        """The points on the map, labelled by their place in ``names``."""
        if self.pair and not self._own_plane:
            return self._plane.pair(self.pair.minus, self.pair.plus)
        return self._plane

    def regions(self, rule: RegionRule) -> RegionMap:
        rule = rule.for_every_error
        arguments = (self.points, rule, SIDE)
        return self.work.run(
            Step("regions", (self.key, rule), map_regions, arguments, 0, "Finding the regions")
        )

    def on_all_features(self, rule: RegionRule) -> list[Certainty]:
        """The held-out figures of regions that see every column of the table, and no edits."""
        rule, rows = rule.for_every_error, self._rows(self._own_plane)
        key, doing = (self.work.data_key, self._own_plane, rule), "Finding the regions on all columns"
        return self.work.run(Step("all features", key, measure_on_all_features, (rows, rule), doing=doing))

    def probabilities(self) -> tuple[Floats, Floats]:
        """The learner's probabilities on the grid and on the held-out points."""
        learner, doing = self.work.specification.learner, f"Training: {say_model(self.work)}"
        arguments = (self.points, learner, len(self.names), SIDE, self._seed)
        return self.work.run(Step("set map", (self.key, learner), map_probabilities, arguments, doing=doing))

    def effect(self, use: str, rule: RegionRule) -> Any:
        """What one of the four uses of U does to the learner's held-out error."""
        learner = self.work.specification.learner
        arguments = (use, self.points, rule, learner)
        return self.work.run(
            Step("use", (self.key, use, rule, learner), measure_use, arguments, 0, "Measuring")
        )

    def edit(self, shown: int | None, start: Place | None, end: Place | None) -> tuple[Edit | None, str]:
        """The edit that adds, removes or moves a point of the class ``names[shown]``, and words for it.

        With no class, any point near ``start`` serves. An edit that cannot be made is None, with the reason.
        """
        plane, names = self._plane, self.names if self._own_plane else self.work.names
        among = np.ones(len(plane.y_train), dtype=bool) if shown is None else plane.y_train == shown
        if shown is not None and self.pair and not self._own_plane:
            column = (self.pair.minus, self.pair.plus)[shown]
            among = plane.y_train != self.pair.plus if column is None else plane.y_train == column
        if end and not ((plane.box[:, 0] <= end) & (end <= plane.box[:, 1])).all():
            return None, "That place lies outside the map."
        row, distance = plane.nearest(start or end or (0, 0), among)
        column, spot = int(plane.y_train[row]), (float(plane.X_train[row, 0]), float(plane.X_train[row, 1]))
        if start is None:
            return Edit(column, None, end), f"Added a point of “{names[column]}”."
        if distance > _REACH:
            return None, "There is no such point there."
        count = int(plane.at(spot, column).sum())
        if end is None and count == np.count_nonzero(plane.y_train == column):
            return None, f"Nothing else is left of “{names[column]}”, so that point stays."
        what = f"{counted(count, 'point')} of “{names[column]}”" + ", which lay on one spot" * (count > 1)
        return Edit(column, spot, end), f"{'Moved' if end else 'Removed'} {what}."


def opening_error(work: Analysis) -> float | None:
    """Toys open on the paper's rule, which real tables rarely bear out."""
    return None if work.toy else USUAL_ERROR


def say_plane(maps: MapAnalysis) -> str:
    """What the map's points are, and what its figures were measured on."""
    if maps.work.toy:
        return "The points drawn are the training points. Held-out points are a fresh draw of the same toy."
    points = maps.points
    axes = {
        "discriminant": "The axes are the mixtures of columns that part the classes best. ",
        "components": "The axes are the two mixtures of columns along which the rows spread most. ",
    }
    stacked = "Rows on one spot hide each other. " * any(points.ticks)
    return (
        f"{axes.get(str(maps.axes), stacked)}The map is trained on these two axes alone, so it scores "
        "lower than "
        f"the other pages. It learns from {len(points.y_train):,} rows and is tested on "
        f"{len(points.y_test):,} others."
    )
