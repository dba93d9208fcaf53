"""Joining classes in a table of probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.reshaping import merged_classes
from ndcore.posteriors.table import Posteriors

P = TypeVar("P", bound=Posteriors)


def merge_columns(proba: Floats, position: Ints) -> Floats:
    """``proba`` with the columns that share a new ``position`` added up."""
    merged = proba.take(np.unique(position, return_index=True)[1], axis=1)
    for joined in np.flatnonzero(np.bincount(position) > 1):
        merged[:, joined] = proba[:, position == joined].sum(axis=1)
    return merged


def merge_posteriors(post: P, names: Sequence[object], *more: Sequence[object]) -> P:
    """Make one class, named "a + b", of several, by adding up their probabilities.

    Parameters
    ----------
    post : Posteriors
        The held-out probabilities.
    names, *more : list
        The classes to merge, in one list or several. Only merging neighbours keeps an order.

    Returns
    -------
    Posteriors
        The same rows with fewer columns.

    Examples
    --------
    >>> from ndcore import read_posteriors
    >>> post = read_posteriors(b"truth,p(a),p(b),p(c)\\na,.5,.25,.25\\nb,0,1,0\\nc,0,0,1\\n")
    >>> merge_posteriors(post, ["a", "c"]).proba[0].tolist()
    [0.75, 0.25]
    """
    position, kept = merged_classes(post.names, [names, *more])
    proba, ordered = merge_columns(post.proba, position), post.ordered and (np.diff(position) >= 0).all()
    return replace(post, proba=proba, y=position[post.y], classes=kept, ordered=bool(ordered))
