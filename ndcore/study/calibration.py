"""Whether probabilities mean what they say, and a repair for those that do not."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.order import content_order
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import brier_rows

_FLOORS = (1e-12, 1e-6, 1e-3, 1e-2, 1e-1)
_SAMPLE_CELLS, _SAMPLE_ROWS = 100_000, 1000


def brier(post: Posteriors) -> float:
    """The paper's Brier score, which is half the usual one: 0 is perfect and 1 the worst."""
    return float(brier_rows(post.proba, post.y).mean())


def reliability(post: Posteriors, bins: int = 10, top: bool = False) -> pd.DataFrame:
    """For each even bin of probability that is not empty: the mean ``predicted``, the share of those classes
    that were true (``observed``), and their ``count`` in one repeat.

    Every class of every row counts, since sets depend on them all. With ``top``, only the most probable does.
    """
    if bins < 1:
        raise ValueError(f"A reliability diagram needs at least one bin, not {bins}.")
    if top:
        stated, true = post.proba.max(axis=1), post.proba.argmax(axis=1) == post.y
    else:
        stated, true = post.proba.ravel(), (post.y[:, None] == np.arange(len(post.classes))).ravel()
    place = np.minimum((stated * bins + 1e-9).astype(np.intp), bins - 1)
    count = np.bincount(place)
    used = count > 0
    return pd.DataFrame(
        {
            "predicted": np.bincount(place, stated)[used] / count[used],
            "observed": np.bincount(place, true)[used] / count[used],
            "count": count[used] / post.repeats,
        }
    )


def recalibrate(post: Posteriors) -> Posteriors:
    """The table with each p turned into (p + floor)^power and renormalised, which keeps the classes' order.

    A power below 1 softens a learner that is too sure, and the floor lifts its zeros. Each fold gets the two
    values with the least log-loss on the other folds.
    """
    proba = np.empty(post.proba.shape)
    enough = max(_SAMPLE_ROWS, _SAMPLE_CELLS // len(post.classes))
    rank = np.argsort(np.random.default_rng(0).permutation(content_order(post.proba, post.y)))
    for others, own in post.other_folds():
        sample = others[np.argsort(rank[others])[:enough]]
        floor, power = _fit_repair(post.proba[sample], post.y[sample])
        lifted = post.proba[own] + floor
        raised = (lifted / lifted.max(axis=1, keepdims=True)) ** power
        proba[own] = raised / raised.sum(axis=1, keepdims=True)
    return replace(post, proba=proba)


def _fit_repair(proba: Floats, y: Ints) -> tuple[float, float]:
    from ndcore.learners.log_loss import pool_weights  # Loads SciPy's optimisers.

    fits = {floor: pool_weights(np.log(proba + floor)[None], y) for floor in _FLOORS}
    floor = min(fits, key=lambda floor: fits[floor][1])
    # A power of 0 would make all classes equal.
    return floor, max(float(fits[floor][0][0]), 1e-3)
