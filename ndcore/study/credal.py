"""Held-out sets of the naive credal classifier, which learns from the table and not from probabilities."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Ints
from ndcore.data.labels import encode_labels
from ndcore.data.order import take_rows
from ndcore.estimators.credal import NaiveCredalClassifier
from ndcore.posteriors.table import Posteriors


def fold_credal_sets(X: Any, codes: Ints, held: Ints) -> Bools:
    """The sets of the ``held`` rows, learnt from all others. A class that those lack is in no set."""
    train = np.delete(np.arange(len(codes)), held)
    seen = np.unique(codes[train])
    sets = np.zeros((len(held), codes.max() + 1), dtype=bool)
    if len(seen) == 1:
        sets[:, seen] = True
    else:
        model = NaiveCredalClassifier().fit(take_rows(X, train), codes[train])
        sets[:, seen] = model.predict_set(take_rows(X, held))
    return sets


def credal_sets(X: Any, y: ArrayLike, post: Posteriors) -> Bools:
    """One set for each line of ``post``, which was cross-validated on ``X`` and ``y``, on the same folds."""
    _, codes = encode_labels(y)
    if len(codes) <= post.row.max() or not np.array_equal(codes[post.row], post.y):
        raise ValueError("The probabilities were not cross-validated on this table.")
    sets, split = np.empty(post.proba.shape, dtype=bool), post.split
    for number in np.unique(split):
        sets[split == number] = fold_credal_sets(X, codes, post.row[split == number])
    return sets
