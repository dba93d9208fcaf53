"""What the regions and their uses measure. Imports neither scikit-learn nor SciPy."""

import math
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.choosing.uncertainty import wilson


def region_of(side_scores: Floats) -> Ints:
    """−1, 0 or +1 from the two sides' scores along the last axis. U is what both claim or neither does."""
    claimed = side_scores > 0
    return claimed[..., 1].astype(np.intp) - claimed[..., 0]


def depth_of(side_scores: Floats) -> Floats:
    """How far inside a certain region each point is, in score; at most 0 in U."""
    return np.minimum(side_scores.max(axis=-1), -side_scores.min(axis=-1))


@dataclass(frozen=True)
class Share:
    """``count`` of ``total`` held-out points.

    >>> [round(end, 3) for end in Share(0, 100).interval]
    [0.0, 0.037]
    """

    count: int
    total: int

    @classmethod
    def of(cls, marked: Bools) -> "Share":
        return cls(int(np.count_nonzero(marked)), len(marked))

    @property
    def value(self) -> float:
        """The fraction; NaN of no points."""
        return self.count / self.total if self.total else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval; 0 to 1 of no points."""
        return wilson(self.value, self.total) if self.total else (0.0, 1.0)


@dataclass(frozen=True)
class Certainty:
    """The held-out points in C⁻ or C⁺, and those of them that have the other class."""

    certain: Share
    wrong: Share

    @classmethod
    def of(cls, region: Ints, positive: Bools) -> "Certainty":
        """From each point's region as −1, 0 or +1, and whether it is of the + class."""
        return cls(Share.of(region != 0), Share.of(((region > 0) != positive)[region != 0]))


@dataclass(frozen=True, eq=False)
class RegionMap:
    """C⁻ and C⁺ on a grid.

    Each is where its ``depths`` (2, lines, columns) pass its ``levels`` (stops, 2).
    """

    depths: Floats
    levels: Floats
    certainties: list[Certainty]
    capacity: int
    exact: bool


@dataclass(frozen=True)
class RejectEffect:
    """Errors when U is rejected, beside a learner that answers everything or rejects as many points."""

    rejected: Share
    error_before: Share
    error_after: Share
    error_by_confidence: Share


@dataclass(frozen=True)
class RepairEffect:
    """Errors of a learner g and of T(g), with the held-out answers that T made right and made wrong."""

    error_before: Share
    error_after: Share
    fixed: int
    broken: int


@dataclass(frozen=True, eq=False)
class PruneEffect:
    """A learner trained on every row, against T(g) with g trained on the ``kept`` rows.

    ``in_u`` of them lie in U, and the others make up a class that has too few there. The seconds before and
    after are the learner's; finding the regions cost ``seconds_regions`` more.
    """

    kept: Bools
    in_u: int
    error_before: Share
    error_after: Share
    seconds_before: float
    seconds_after: float
    seconds_regions: float

    @property
    def rows_before(self) -> int:
        return len(self.kept)

    @property
    def rows_after(self) -> int:
        return int(self.kept.sum())


@dataclass(frozen=True, eq=False)
class QueryEffect:
    """Held-out error as (seeds, steps) tables, after ``labels[step]`` labels asked in U or at random."""

    labels: Ints
    error_in_u: Floats
    error_at_random: Floats

    @property
    def gain(self) -> Floats:
        """For each seed, the error saved by asking in U, on average over the steps after the common start."""
        return (self.error_at_random - self.error_in_u)[:, 1:].mean(axis=1)
