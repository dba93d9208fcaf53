"""Bins for numbers, by the minimum description length rule of Fayyad and Irani (1993)."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.columns import Columns

_CELLS = 250_000


@dataclass(frozen=True, eq=False)
class Bins:
    """The encoder's second step for naive Bayes: each value's bin, numbered through the ``kept`` columns.

    ``sizes`` counts each column's bins. A missing value gets the number after the last.
    """

    columns: Columns
    kept: Ints
    cuts: list[Floats]
    sizes: Ints

    def encode(self, values: Floats) -> Ints:
        kept = values[:, self.kept]
        bins = np.empty(kept.shape, dtype=np.intp)
        for i, cuts in enumerate(self.cuts):
            bins[:, i] = np.searchsorted(cuts, kept[:, i])
        return np.where(np.isnan(kept), self.sizes.sum(), bins + np.cumsum(self.sizes) - self.sizes)


def fit_bins(columns: Columns, values: Floats, codes: Ints) -> Bins:
    """A bin for each category, and those that pay for numbers. A column with a single bin is left out."""
    cuts = {j: np.arange(columns.levels[j] - 1) + 0.5 for j in np.flatnonzero(columns.levels > 1)}
    numbers, width = np.flatnonzero(columns.levels == 0), max(1, _CELLS // len(values))
    for block in (numbers[i : i + width] for i in range(0, len(numbers), width)):
        cuts |= {block[j]: found for j, found in mdl_cuts(values[:, block], codes).items()}
    sizes = np.array([len(found) + 1 for found in cuts.values()], dtype=np.intp)
    return Bins(columns, np.array(list(cuts), dtype=np.intp), list(cuts.values()), sizes)


def mdl_cuts(values: Floats, codes: Ints) -> dict[int, Floats]:
    """The sorted cut points of each column that gets any.

    All columns are laid end to end as sorted segments, and each round splits or drops every segment at once.

    >>> mdl_cuts(np.arange(20.0)[:, None], np.repeat([0, 1], 10))
    {0: array([9.5])}
    """
    order = np.argsort(values.T, axis=1)
    ranked = np.take_along_axis(values.T, order, axis=1)
    present = ~np.isnan(ranked)
    x, classes, column = ranked[present], codes[order][present], np.nonzero(present)[0]
    opens = np.diff(column, prepend=-1) != 0
    cuts: dict[int, list[float]] = {}
    while len(x):
        best, accepted = _best_cuts(x, classes, opens)
        for i in best[accepted]:
            middle = x[i] / 2 + x[i + 1] / 2
            cuts.setdefault(int(column[i]), []).append(middle if middle < x[i + 1] else x[i])
        keep = accepted[np.cumsum(opens) - 1]
        opens[best[accepted] + 1] = True
        x, classes, column, opens = x[keep], classes[keep], column[keep], opens[keep]
    return {j: np.sort(cuts[j]) for j in sorted(cuts)}


def _best_cuts(x: Floats, classes: Ints, opens: Bools) -> tuple[Ints, Bools]:
    """For each segment, the last position left of its best cut, and whether that cut pays for itself.

    Rows × entropy is n log n − Σ n_c log n_c, and moving one row across the cut changes one term of the sum.
    So running sums give the entropy at every cut, however many classes there are.
    """
    starts, segment, place = np.flatnonzero(opens), np.cumsum(opens) - 1, np.arange(len(x))
    sizes = np.diff(starts, append=len(x))
    before, after = _same_class_counts(segment * (int(classes.max()) + 1) + classes)
    counts = np.arange(sizes.max() + 1)
    n_log_n = counts * np.log2(np.maximum(counts, 1))
    growth = np.diff(n_log_n)

    def running(terms: Floats | Bools) -> Floats:
        total: Floats = np.cumsum(terms, dtype=np.float64)
        return total - (total[starts] - terms[starts])[segment]

    ends = starts + sizes - 1
    n_left = place - starts[segment] + 1
    n_right = sizes[segment] - n_left
    left = n_log_n[n_left] - running(growth[before])
    lost = running(growth[after])
    right = n_log_n[n_right] - (lost[ends][segment] - lost)
    cost = np.where((n_right > 0) & (x < np.roll(x, -1)), left + right, np.inf)
    least = np.minimum.reduceat(cost, starts)
    best = np.minimum.reduceat(np.where(cost <= least[segment] + 1e-6, place, len(x)), starts)

    seen = running(before == 0)
    c, c_left = seen[ends], seen[best]
    c_right = c - running(after == 0)[best]
    price = np.log2(np.maximum(sizes - 1, 1)) + c * np.log2(3) + np.log2(1 - 2 * (1 / 3) ** c)
    price += c_left * left[best] / n_left[best] + c_right * right[best] / np.maximum(n_right[best], 1)
    price -= c * left[ends] / sizes
    return best, (c > 1) & (left[ends] - least > price)


def _same_class_counts(key: Ints) -> tuple[Ints, Ints]:
    """How many equal keys come before each one, and how many after."""
    order = np.argsort(key, kind="stable")
    firsts = np.flatnonzero(np.diff(key[order], prepend=-1))
    runs = np.diff(firsts, append=len(key))
    before, after = np.empty_like(order), np.empty_like(order)
    rank = np.arange(len(key)) - np.repeat(firsts, runs)
    before[order], after[order] = rank, np.repeat(runs, runs) - 1 - rank
    return before, after
