"""Joining classes in a table of probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ndcore.arrays import Floats, Labels
from ndcore.data.reshaping import merged_labels
from ndcore.posteriors.table import Posteriors

P = TypeVar("P", bound=Posteriors)


def merge_columns(proba: Floats, classes: Labels | Sequence[str], merge: Sequence[object]) -> Floats:
    """``proba`` with the columns of the classes in ``merge`` added up."""
    position = merged_labels(classes, merge)[1]
    joined = np.bincount(position).argmax()
    merged = proba.take(np.unique(position, return_index=True)[1], axis=1)
    merged[:, joined] = proba[:, position == joined].sum(axis=1)
    return merged


def merge_posteriors(post: P, merge: Sequence[object]) -> P:
    """The same rows, with the classes in ``merge`` as one class named "a + b"."""
    names, position = merged_labels(post.classes, merge)
    proba = merge_columns(post.proba, post.classes, merge)
    return replace(post, proba=proba, y=position[post.y], classes=np.array(names, dtype=object))
