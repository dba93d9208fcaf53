"""How far a figure could be from the truth: the 95% intervals."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.resampling import mean_with_interval, share_with_interval
from ndcore.scoring.scores import row_outcomes


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


def expected_recall_and_size(post: Posteriors, sets: Bools, searched: bool) -> tuple[Estimate, Estimate]:
    """The recall and mean size of ``sets``, with intervals for what the final model gives on new rows.

    ``searched`` says that the decision was picked for its score on these same rows.
    """
    size, hit = row_outcomes(sets, post.y)
    recall, mean = share_with_interval(hit, post.units), mean_with_interval(np.asarray(size), post.units)
    return Estimate(**vars(recall)), Estimate(**vars(mean))
