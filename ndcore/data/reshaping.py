"""Smaller versions of a data set: fewer classes, or fewer rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ndcore.arrays import Ints, Labels
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.samples import rank_in_class


def merged_labels(classes: Labels | Sequence[str], merge: Sequence[object]) -> tuple[list[str], Ints]:
    """The class names after joining ``merge`` into one, and the new position of each old class."""
    names = [str(label) for label in classes]
    joined = np.isin(names, [str(label) for label in merge])
    if joined.sum() != len(merge) or not 2 <= len(merge) < len(names):
        raise ValueError(f"Merge two or more classes, but not all, of: {', '.join(names[:20])}.")
    name = " + ".join(np.array(names)[joined])
    position, kept = pd.factorize(np.where(joined, name, np.array(names, dtype=object)))
    return list(kept), position


def merge_classes(data: Dataset, merge: Sequence[object]) -> Dataset:
    """The same rows, with the classes in ``merge`` as one class named "a + b"."""
    classes, codes = encode_labels(data.y)
    names, position = merged_labels(classes, merge)
    labels = pd.Categorical.from_codes(position[codes], names, ordered=data.ordered)
    return replace(data, y=pd.Series(labels, data.y.index, name=data.y.name))


def sample_rows(data: Dataset, size: int, seed: int = 0) -> Dataset:
    """About ``size`` random rows in their own order, with classes in proportion and at least two of each."""
    if size >= len(data.y):
        return data
    codes = encode_labels(data.y)[1]
    wanted = np.maximum(np.round(np.bincount(codes) * size / len(codes)), 2)
    order = np.random.default_rng(seed).permutation(len(codes))
    rank = rank_in_class(codes[order])
    rows = np.sort(order[rank < wanted[codes[order]]])
    return replace(
        data,
        X=data.X.iloc[rows],
        y=data.y.iloc[rows],
        groups=None if data.groups is None else data.groups.iloc[rows],
        lines=rows + 1 if data.lines is None else data.lines[rows],
    )
