"""The one order of classes that every table, chart and export follows."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Ints, Labels

MERGED = " + "


def is_ordered(values: object) -> bool:
    """Whether these are ordered categories."""
    return bool(getattr(getattr(values, "dtype", None), "ordered", False))


def encode_labels(y: ArrayLike) -> tuple[Labels, Ints]:
    """The classes that occur in ``y``, and each row's position among them.

    Ordered categories keep their order. Other labels are sorted, as numbers if they all spell one.

    >>> encode_labels(["10", "2", "1", "2"])
    (array(['1', '2', '10'], dtype=object), array([2, 1, 0, 1]))
    """
    if np.ndim(y) != 1:
        raise ValueError(f"Labels must be one column, but their shape is {np.shape(y)}.")
    labels = pd.Series(y)
    codes, found = pd.factorize(labels)
    if (codes < 0).any():
        raise ValueError(f"Row {int(np.argmax(codes < 0))} has no label. Leave out the rows without one.")
    classes = np.asarray(found)
    if is_ordered(labels):
        key = labels.dtype.categories.get_indexer(classes)
    else:
        # A merged class, such as "2 + 3", takes the place of its first member.
        firsts = [label.partition(MERGED)[0] if isinstance(label, str) else label for label in classes]
        key = pd.to_numeric(np.array(firsts, dtype=object), errors="coerce")
        if pd.isna(key).any():
            key = classes.astype(str)
    order = np.lexsort((classes.astype(str), key))
    return classes[order], np.argsort(order)[codes]


def columns_of(labels: Iterable[object], names: Sequence[str]) -> list[int]:
    """The positions among ``names`` of classes that are given by name."""
    wanted = [str(label) for label in labels]
    if unknown := [label for label in wanted if label not in names]:
        shown = ", ".join(names[:20]) + ", …" * (len(names) > 20)
        raise ValueError(f"There is no class named {unknown[0]!r}. Choose from: {shown}.")
    return [names.index(label) for label in wanted]
