"""The one order of classes that every table, chart and export follows."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Ints, Labels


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
    if isinstance(labels.dtype, pd.CategoricalDtype) and labels.dtype.ordered:
        key = labels.dtype.categories.get_indexer(classes)
    else:
        key = pd.to_numeric(classes, errors="coerce")
        if pd.isna(key).any():
            key = classes.astype(str)
    order = np.lexsort((classes.astype(str), key))
    return classes[order], np.argsort(order)[codes]
