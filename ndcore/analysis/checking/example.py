"""A worked example of a check, made of one table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ndcore.data.dataset import Dataset
from ndcore.data.folds import assign_folds
from ndcore.data.labels import encode_labels
from ndcore.data.order import content_order, numeric_columns


@dataclass(frozen=True, eq=False)
class Example:
    """Half of a table to decide on, and the other half as ``later`` rows.

    In ``faulty``, ``fault`` befell them.
    """

    data: Dataset
    later: pd.DataFrame
    faulty: pd.DataFrame
    fault: str


def worked_example(data: Dataset, seed: int = 0) -> Example:
    """The made-up fault is in the column of numbers that tells the classes apart best, if there is one."""
    later = assign_folds(content_order(data.X, data.y, data.groups), data.y, 2, 1, data.groups, seed)[0] == 1
    y, groups = data.y.rename(data.y.name or "class"), data.groups
    half = replace(data, X=data.X[~later], y=y[~later], groups=None if groups is None else groups[~later])
    rows = pd.concat([data.X, y, *([] if groups is None else [groups])], axis=1)[later].reset_index(drop=True)
    numbers = data.X.loc[:, numeric_columns(data.X)]
    if numbers.empty:
        name = data.X.columns[-1]
        stuck = rows[name].mode().iloc[-1]
        return Example(half, rows, rows.assign(**{name: stuck}), f"“{name}” is always recorded as “{stuck}”")
    between = numbers.groupby(encode_labels(y)[1]).transform("mean").var() / numbers.var().replace(0, np.nan)
    step = float(f"{2 * numbers[name := between.idxmax()].std():.2g}")
    return Example(
        half, rows, rows.assign(**{name: rows[name] + step}), f"“{name}” is measured {step:g} too high"
    )
