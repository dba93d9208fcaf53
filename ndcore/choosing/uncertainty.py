"""How far a figure could be from the truth: the 95% intervals."""

import math
from dataclasses import dataclass

from ndcore.arrays import Bools, Ints
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import row_outcomes


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


def wilson(share: float, cases: float, z: float = 1.959963984540054) -> tuple[float, float]:
    """Wilson's interval for a share of independent cases, reaching ``z`` standard errors each way."""
    centre = share * cases + z * z / 2
    half = z * math.sqrt(cases * share * (1 - share) + z * z / 4)
    low, high = ((centre + sign * half) / (cases + z * z) for sign in (-1, 1))
    return (low if share > 0 else 0.0), (high if share < 1 else 1.0)


def _estimate(values: Ints, units: Ints, least: int, most: int) -> Estimate:
    mean, count = float(values.mean()), int(units.max()) + 1
    low, high = wilson((mean - least) / max(most - least, 1), count / 1.3)
    return Estimate(mean, least + low * (most - least), least + high * (most - least))


def expected_recall_and_size(post: Posteriors, sets: Bools, searched: bool) -> tuple[Estimate, Estimate]:
    """The recall and mean size of ``sets``, with intervals for what the final model gives on new rows.

    ``searched`` says that the decision was picked for its score on these same rows.
    """
    size, hit = row_outcomes(sets, post.y)
    units = post.units
    return _estimate(hit, units, 0, 1), _estimate(size, units, min(size.min(), 1), sets.shape[1])
