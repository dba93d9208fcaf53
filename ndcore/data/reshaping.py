"""Smaller versions of a data set: fewer classes, or fewer rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ndcore.arrays import Ints, Labels
from ndcore.data.dataset import Dataset
from ndcore.data.labels import MERGED, columns_of, encode_labels
from ndcore.data.order import content_order
from ndcore.data.samples import rank_in_class


def merged_classes(classes: Sequence[str], merges: Sequence[Sequence[object]]) -> tuple[Ints, Labels]:
    """Each class's new position once each list in ``merges`` is one class, and the new classes' names."""
    labels = np.array(classes, dtype=object)
    for names in merges:
        joined = sorted(set(columns_of(names, list(labels))))
        if not 2 <= len(joined) < len(classes) or len(joined) != np.isin(labels, labels[joined]).sum():
            raise ValueError(f"Merge two or more classes, but not all, of: {', '.join(classes[:20])}.")
        if (merged := MERGED.join(labels[joined])) in labels:
            raise ValueError(f"There is already a class named {merged!r}. Rename it, or merge it too.")
        labels[joined] = merged
    return pd.factorize(labels)


def merge_classes(data: Dataset, names: Sequence[object], *more: Sequence[object]) -> Dataset:
    """Make one class, named "a + b", of several.

    Parameters
    ----------
    data : Dataset
        The table.
    names, *more : list
        The classes to merge, in one list or several. Only merging neighbours keeps an order.

    Returns
    -------
    Dataset
        The same rows with the new labels.

    Examples
    --------
    >>> from ndcore import load_dataset
    >>> sorted(set(merge_classes(load_dataset("vehicle"), ["opel", "saab"]).y))
    ['bus', 'opel + saab', 'van']
    """
    position, kept = merged_classes(data.names, [names, *more])
    ordered = data.ordered and bool((np.diff(position) >= 0).all())
    labels = pd.Categorical.from_codes(position[encode_labels(data.y)[1]], kept, ordered=ordered)
    return replace(data, y=pd.Series(labels, data.y.index, name=data.y.name))


def sample_rows(data: Dataset, size: int, seed: int = 0) -> Dataset:
    """Take a random sample of the rows, with the classes in proportion and at least two rows of each.

    Parameters
    ----------
    data : Dataset
        The table.
    size : int
        About how many rows to take.
    seed : int
        The same seed gives the same rows, however the table is sorted.

    Returns
    -------
    Dataset
        The rows in their own order.

    Examples
    --------
    >>> from ndcore import load_dataset
    >>> sample_rows(load_dataset("iris"), 30).X.shape
    (30, 4)
    """
    return data if (rows := sampled_rows(data, size, seed)) is None else take_dataset_rows(data, rows)


def sampled_rows(data: Dataset, size: int, seed: int) -> Ints | None:
    """The positions of the rows that ``sample_rows`` takes, or None if that is all of them."""
    if size < 1 or seed < 0:
        raise ValueError(f"A sample's size must be 1 or more and its seed 0 or more, not {size} and {seed}.")
    if size >= len(data.y):
        return None
    codes = encode_labels(data.y)[1]
    wanted = np.maximum(np.round(np.bincount(codes) * size / len(codes)), 2)
    order = np.random.default_rng(seed).permutation(content_order(data.X, data.y, data.groups))
    rank = rank_in_class(codes[order])
    return np.sort(order[rank < wanted[codes[order]]])


def take_dataset_rows(data: Dataset, rows: Ints) -> Dataset:
    return replace(
        data,
        X=data.X.iloc[rows],
        y=data.y.iloc[rows],
        groups=None if data.groups is None else data.groups.iloc[rows],
        carried=None if data.carried is None else data.carried.iloc[rows],
        lines=rows + 1 if data.lines is None else data.lines[rows],
    )
