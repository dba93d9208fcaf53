"""How far a figure could be from the truth: the 95% intervals.

Any held-out figure has the noise of its test rows. One from cross-validation also stands for a model that
was never tested, since the final model trains on all rows. docs/methods.md has the reasons for each
allowance, and ``python -m benchmarks.intervals`` counts how often the intervals hold.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import row_outcomes

_Z = NormalDist().inv_cdf(0.975)
# Equal models leave the variance between ten folds below this multiple of its mean six times in seven.
_BY_CHANCE = 1.5
# Misses and extra classes fall as this power of the training rows, less so beyond this many rows a class.
_LEARNING_POWER, _ROWS_A_CLASS = 0.75, 100
# The recall at the best score of a search is too kind by about this many standard errors.
_SEARCH_BIAS = 0.5


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


def wilson(share: float, cases: float, z: float = _Z) -> tuple[float, float]:
    """Wilson's interval for a share of independent cases, reaching ``z`` standard errors each way."""
    centre = share * cases + z * z / 2
    half = z * math.sqrt(cases * share * (1 - share) + z * z / 4)
    low, high = ((centre + sign * half) / (cases + z * z) for sign in (-1, 1))
    return (low if share > 0 else 0.0), (high if share < 1 else 1.0)


def student(count: float, confidence: float = 0.95) -> float:
    """How many standard errors Student's interval reaches each way, for a mean of ``count`` units."""
    from scipy.special import stdtrit  # The dashboard's server starts without SciPy.

    return float(stdtrit(max(count - 1, 1), (1 + confidence) / 2))


def effective_count(units: Ints) -> float:
    """How many units of equal size would tell as much as these (Kish's formula)."""
    return float(len(units) ** 2 / np.square(np.bincount(units)).sum())


def jackknife(values: Floats | Ints, units: Ints) -> Floats:
    """How leaving out each unit moves the mean, scaled so that the squares add up to the mean's variance."""
    means = (values.sum() - np.bincount(units, values)) / np.maximum(len(values) - np.bincount(units), 1)
    return (means - means.mean()) * math.sqrt(1 - 1 / len(means))


def row_variance(moves: Floats, post: Posteriors) -> float:
    """The variance that the choice of rows gives a mean, from the ``moves`` of its jackknife.

    In cross-validation each of two rows helps to train the model that tests the other. The covariance of
    the two effects is hidden from the jackknife, and can be as large as the variance that it sees.
    """
    return float(moves @ moves) * (2 if post.held_out == "folds" else 1)


def model_variance(values: Floats | Ints, post: Posteriors, units: Ints) -> float:
    """The variance of the mean of ``values`` between the folds' models, beyond what their rows explain.

    Values that need no true class, such as a model's own forecast of its score, show it with least noise.
    """
    if post.held_out != "folds" or post.folds < 2:
        return 0.0
    split, moves = post.split, jackknife(values, units)
    squares = np.bincount(split, values - values.mean()) ** 2 / np.maximum(np.bincount(split), 1)
    between_folds = squares.sum() / len(values) * post.folds / (post.folds - 1)
    return max(float(between_folds - _BY_CHANCE * post.folds * moves @ moves), 0.0)


def _still_to_learn(post: Posteriors) -> float:
    """The share of misses, and of classes beyond the first, that training on one more fold may remove."""
    if post.held_out != "folds":
        return 0.0
    steepness = min(1, math.sqrt(_ROWS_A_CLASS * len(post.classes) / post.n_rows))
    return _LEARNING_POWER * steepness / post.folds


def _within(least: float, most: float, value: float, below: float, above: float) -> Estimate:
    """The ends are rounded, so that the order in which the rows were added up leaves no trace."""
    return Estimate(value, max(round(value - below, 12), least), min(round(value + above, 12), most))


def expected_recall_and_size(post: Posteriors, sets: Bools, searched: bool) -> tuple[Estimate, Estimate]:
    """The recall and mean size of ``sets``, with intervals for what the final model gives on new rows.

    ``searched`` says that the decision was picked for its score on these same rows.
    """
    (sizes, hits), units, rows = row_outcomes(sets, post.y), post.units, post.n_rows
    recall, size, count = float(hits.mean()), float(sizes.mean()), effective_count(units)
    limits = min(float(sizes.min()), 1.0), float(len(post.classes))
    if count == 1:
        return Estimate(recall, 0.0, 1.0), Estimate(size, *limits)
    t, learning = student(count), _still_to_learn(post)

    variance = row_variance(jackknife(hits, units), post)
    # The number of independent cases with this variance. With no miss to measure it by, a unit is one case.
    cases = (recall * (1 - recall) + 1 / rows) / (variance + 1 / rows / count)
    models = t * math.sqrt(model_variance(post.proba.sum(axis=1, where=sets), post, units))
    below, above = (math.hypot(end - recall, models) for end in wilson(recall, min(cases, rows), t))
    below += searched * _SEARCH_BIAS * math.sqrt(variance)
    expected_recall = _within(0.0, 1.0, recall, below, above + learning * (1 - recall))

    variance = row_variance(jackknife(sizes, units), post) + model_variance(sizes, post, units)
    # As in Wilson's bound, about t² cases may be of a kind that these rows do not show.
    reach = t * math.sqrt(variance + t * t / rows / count)
    return expected_recall, _within(*limits, size, reach + learning * max(size - 1, 0), reach)
