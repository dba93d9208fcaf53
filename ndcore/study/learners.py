"""Learners, or files of probabilities, side by side."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints, Labels
from ndcore.choosing.uncertainty import effective_count, jackknife, model_variance, row_variance, student
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import brier_rows, row_outcomes, score_sets, worth
from ndcore.sets.fbeta import predict_sets
from ndcore.study.calibration import brier

# The folds' models share most of their rows, so models of other samples differ more than they do.
_OTHER_SAMPLES = 3


@dataclass(frozen=True)
class Lead:
    """The best of several tables, and how it stands against the ``runner_up``.

    ``margin`` is its lead, and ``low`` to ``high`` the confidence interval of that. ``close`` names every
    table whose interval includes 0. ``paired`` says whether the two were compared row by row. Unless
    all tables hold the same rows they are not ``comparable``: the interval is NaN, and every rival is close.
    """

    best: str
    runner_up: str
    margin: float
    low: float
    high: float
    close: tuple[str, ...]
    paired: bool
    comparable: bool = True

    @property
    def clear(self) -> bool:
        """Whether the lead over every other table is beyond the noise."""
        return not self.close


def learner_table(posts: Mapping[str, Posteriors], beta: float = 1.0) -> pd.DataFrame:
    """One line a table, by name: the scores of its sets at ``beta``, accuracy, brier and a fold's seconds."""
    lines = {
        name: score_sets(predict_sets(post.proba, beta), post.y)
        | {
            "accuracy": np.mean(post.proba.argmax(axis=1) == post.y),
            "brier": brier(post),
            "seconds": post.seconds,
        }
        for name, post in posts.items()
    }
    return pd.DataFrame.from_dict(lines, orient="index")


def best_of(
    posts: Mapping[str, Posteriors], beta: float = 1.0, score: str = "f1", confidence: float = 0.95
) -> Lead:
    """Which table is best on ``score``: "brier", or a score of its sets at ``beta`` such as "f1".

    The noise comes from the jackknife: leaving out each row, or each group if there are groups, with all of
    its repeats. Tables from cross-validation stand for their learners, so theirs includes that of training.
    Tables with the same number of each class in another order count as the same rows, but are not paired.
    """
    if len(posts) < 2:
        raise ValueError("A comparison needs at least two tables of probabilities.")
    if not 0 < confidence < 1:
        raise ValueError(f"The confidence is a fraction between 0 and 1, such as 0.95, not {confidence}.")
    tables = {name: _scored(post, beta, score) for name, post in posts.items()}
    best, *others = sorted(tables, key=lambda name: -tables[name].mean)
    ours, second = tables[best], tables[others[0]]
    margin = ours.mean - second.mean
    if not all(ours.holds_rows_of(tables[name]) for name in others):
        return Lead(best, others[0], margin, math.nan, math.nan, tuple(others), False, comparable=False)
    reaches = {name: _reach(ours, tables[name], confidence) for name in others}
    close = tuple(name for name in others if ours.mean - tables[name].mean <= reaches[name] + 1e-12)
    reach = reaches[others[0]]
    return Lead(best, others[0], margin, margin - reach, margin + reach, close, ours.pairs_with(second))


@dataclass(frozen=True, eq=False)
class _Scored:
    """A table's mean score and its noise, with the number, true class and unit of each of its rows."""

    post: Posteriors
    mean: float
    moves: Floats
    between_models: float
    rows: Ints
    truth: Labels
    units: Ints

    def holds_rows_of(self, other: "_Scored") -> bool:
        return np.array_equal(np.sort(self.truth), np.sort(other.truth))

    def pairs_with(self, other: "_Scored") -> bool:
        ours, theirs = (self.rows, self.truth, self.units), (other.rows, other.truth, other.units)
        return all(map(np.array_equal, ours, theirs))


def _gains(post: Posteriors, beta: float, score: str) -> tuple[Floats, Floats]:
    """Each line's score, with more always better, and the score that its own probabilities forecast."""
    if score == "brier":
        return -brier_rows(post.proba, post.y), (np.square(post.proba).sum(axis=1) - 1) / 2
    if score not in worth(1):
        raise ValueError(f"There is no score named {score!r}. Choose from: brier, {', '.join(worth(1))}.")
    sets = predict_sets(post.proba, beta)
    size, hit = row_outcomes(sets, post.y)
    if_right = worth(size)[score]
    return hit * if_right, (post.proba * sets).sum(axis=1) * if_right


def _scored(post: Posteriors, beta: float, score: str) -> _Scored:
    (gains, forecasts), units = _gains(post, beta, score), post.units
    rows, first = np.unique(post.row, return_index=True)
    noise = jackknife(gains, units), _OTHER_SAMPLES * model_variance(forecasts, post, units)
    return _Scored(post, float(gains.mean()), *noise, rows, np.array(post.names)[post.y[first]], units[first])


def _reach(one: _Scored, other: _Scored, confidence: float) -> float:
    """Half the width of Student's interval for the difference of two mean scores."""
    count = min(effective_count(one.units), effective_count(other.units))
    moves = one.moves - other.moves if one.pairs_with(other) else np.append(one.moves, other.moves)
    variance = max(row_variance(moves, one.post), row_variance(moves, other.post))
    variance += one.between_models + other.between_models
    return student(count, confidence) * math.sqrt(variance) if count > 1 else math.inf
