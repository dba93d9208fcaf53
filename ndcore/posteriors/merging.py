"""Joining classes in a table of probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.reshaping import merged_labels
from ndcore.posteriors.table import Posteriors

P = TypeVar("P", bound=Posteriors)


def merge_columns(proba: Floats, position: Ints) -> Floats:
    """``proba`` with the columns that share a new ``position`` added up."""
    merged = proba.take(np.unique(position, return_index=True)[1], axis=1)
    for joined in np.flatnonzero(np.bincount(position) > 1):
        merged[:, joined] = proba[:, position == joined].sum(axis=1)
    return merged


def merge_posteriors(post: P, names: Sequence[object]) -> P:
    """Make one class, named "a + b", of several, by adding up their probabilities.

    Parameters
    ----------
    post : Posteriors
        The held-out probabilities.
    names : list
        The classes to merge. Ordered classes keep their order only if these are neighbours.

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
    kept, position, neighbours = merged_labels(post.classes, names)
    return replace(
        post,
        proba=merge_columns(post.proba, position),
        y=position[post.y],
        classes=np.array(kept, dtype=object),
        ordered=post.ordered and neighbours,
    )
