"""Learners, or files of probabilities, side by side."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndcore.arrays import Floats
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import brier_rows, row_outcomes, score_sets, worth
from ndcore.sets.fbeta import predict_sets
from ndcore.study.calibration import brier


@dataclass(frozen=True)
class Lead:
    """The best of several tables, and how it stands against the ``runner_up``.

    ``margin`` is its lead, and ``low`` to ``high`` the confidence interval of that. ``close`` names every
    table whose interval includes 0. ``paired`` says whether the two were compared row by row.
    """

    best: str
    runner_up: str
    margin: float
    low: float
    high: float
    close: tuple[str, ...]
    paired: bool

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
    its repeats. It is that of the choice of test rows, for the models as they were trained.
    """
    if len(posts) < 2:
        raise ValueError("A comparison needs at least two tables of probabilities.")
    if not 0 < confidence < 1:
        raise ValueError(f"The confidence is a fraction between 0 and 1, such as 0.95, not {confidence}.")
    gains = {name: _gains(post, beta, score) for name, post in posts.items()}
    best, *others = sorted(posts, key=lambda name: -gains[name].mean())
    leads = {}
    for other in others:
        paired = _same_rows(posts[best], posts[other])
        ours, theirs = _left_out(gains[best], posts[best]), _left_out(gains[other], posts[other])
        reach = _reach([ours - theirs] if paired else [ours, theirs], confidence)
        leads[other] = float(gains[best].mean() - gains[other].mean()), reach, paired
    margin, reach, paired = leads[others[0]]
    close = tuple(name for name, (lead, noise, _) in leads.items() if lead <= noise + 1e-12)
    return Lead(best, others[0], margin, margin - reach, margin + reach, close, paired)


def _gains(post: Posteriors, beta: float, score: str) -> Floats:
    """Each line's score, with more always better."""
    if score == "brier":
        return -brier_rows(post.proba, post.y)
    if score not in worth(1):
        raise ValueError(f"There is no score named {score!r}. Choose from: brier, {', '.join(worth(1))}.")
    size, hit = row_outcomes(predict_sets(post.proba, beta), post.y)
    return hit * worth(size)[score]


def _same_rows(one: Posteriors, other: Posteriors) -> bool:
    """Whether both hold the same rows, with the same true classes and groups."""

    def identity(post: Posteriors) -> tuple[np.ndarray, ...]:
        rows, first = np.unique(post.row, return_index=True)
        return rows, np.array(post.names)[post.y[first]], post.units[first]

    return all(map(np.array_equal, identity(one), identity(other)))


def _left_out(gains: Floats, post: Posteriors) -> Floats:
    """The mean without each unit in turn."""
    units = post.units
    return (gains.sum() - np.bincount(units, gains)) / np.maximum(len(gains) - np.bincount(units), 1)


def _reach(jackknives: list[Floats], confidence: float) -> float:
    """Half the width of Student's interval for a sum or difference of independent estimates."""
    from scipy.special import stdtrit  # Not loaded until a comparison is asked for.

    freedom = min(map(len, jackknives)) - 1
    variance = sum((len(means) - 1) * means.var() for means in jackknives)
    return float(stdtrit(freedom, (1 + confidence) / 2) * np.sqrt(variance)) if freedom else np.inf
