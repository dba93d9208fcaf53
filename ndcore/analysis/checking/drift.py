"""Whether new rows look like the old ones. This needs no labels."""

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.profile import CUTS, Profile, numbers_of
from ndcore.scoring.percent import short_percent

_FALSE_ALARMS = 0.05
# A shift counts only if it moves this share of the rows, however sure it is.
_LEAST_SHIFT = 0.1
_LEAST_EXPECTED = 5


def shift(before: Ints, now: Ints, tests: int, worth: float = 1.0) -> float:
    """The share of rows that would have to change their bin, or 0 if chance can explain the difference.

    It is Pearson's test at 5% over all ``tests``, with small bins pooled. Each row is ``worth`` that many
    cases.
    """
    from scipy.special import chdtrc

    if not before.sum() or not now.sum():
        return 0.0
    counts = np.array([before, now]) * worth
    order = np.argsort(counts.sum(axis=0), kind="stable")
    expected = counts.sum(axis=0)[order] * counts.sum(axis=1).min() / counts.sum()
    small = max(int(np.count_nonzero(expected < _LEAST_EXPECTED)), 1)
    small = max(small, int(np.searchsorted(expected.cumsum(), _LEAST_EXPECTED)) + 1)
    pooled = np.column_stack([counts[:, order[:small]].sum(axis=1), counts[:, order[small:]]])
    even = np.outer(pooled.sum(axis=1), pooled.sum(axis=0)) / pooled.sum()
    moved = float(np.abs(before / before.sum() - now / now.sum()).sum() / 2)
    if pooled.shape[1] < 2 or moved < _LEAST_SHIFT:
        return 0.0
    return moved * bool(
        chdtrc(pooled.shape[1] - 1, (np.square(pooled - even) / even).sum()) < _FALSE_ALARMS / tests
    )


def moved_columns(profile: Profile, X: pd.DataFrame, worth: float) -> pd.DataFrame:
    """The columns that moved, the furthest first: the ``shift`` of each, and the ``change`` in words."""
    place, lines = np.cumsum(profile.numeric) - 1, []
    for j, (before, now) in enumerate(zip(profile.counts, profile.count(X), strict=True)):
        if moved := shift(before, now, len(profile.counts) + 1, worth):
            values = numbers_of(X.iloc[:, [j]])[:, 0] if profile.numeric[j] else None
            cuts = profile.cuts[place[j]] if profile.numeric[j] else None
            lines.append((str(X.columns[j]), moved, _say(before, now, profile.categories[j], cuts, values)))
    table = pd.DataFrame(lines, columns=["column", "shift", "change"])
    return table.sort_values("shift", ascending=False, kind="stable").set_index("column")


def _say(
    before: Ints, now: Ints, categories: list[str] | None, cuts: Floats | None, values: Floats | None
) -> str:
    was, has = before / before.sum(), now / now.sum()
    most = int(np.abs(has - was).argmax())
    if cuts is not None and values is not None and most < len(was) - 1 and now[:-1].any():
        low, middle, high = np.nanquantile(values, [0.1, 0.5, 0.9])
        return (
            f"The median is {middle:.4g}, and was {cuts[CUTS // 2]:.4g}. Four in five rows lie from "
            f"{low:.4g} to "
            f"{high:.4g}, and lay from {cuts[0]:.4g} to {cuts[-1]:.4g}."
        )
    names = [*(f"“{category}”" for category in categories or ()), "of a new category"]
    what = "missing" if most == len(was) - 1 or cuts is not None else names[most]
    most = -1 if what == "missing" else most
    return f"{short_percent(has[most])} of rows are {what}, and {short_percent(was[most])} were."
