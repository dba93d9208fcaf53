"""The search for subgroups whose recall is lower than the others' beyond chance.

Each condition on one column, and each pair of conditions, gets Fisher's exact test. Bonferroni's bound over
all of them keeps the share of tables with a false alarm below 4%.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndcore.analysis.subgroups.recall import FIGURES, figures_by, unit_correlation
from ndcore.analysis.subgroups.values import Values, values_of
from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.table import Posteriors

MOST_SPOTS, MOST_COLUMNS, LEAST_ROWS = 5, 1000, 15
# The few single conditions get as much of the allowance as the many pairs.
_SINGLE_LEVEL, _PAIR_LEVEL = 0.02, 0.02
_MOST_CATEGORIES, _MOST_PAIRED, _MOST_CELLS = 50, 300, 30_000_000


@dataclass(frozen=True, eq=False)
class _Condition:
    """The ``values`` whose codes run from ``first`` to ``last``.

    Only those that are ``paired`` join others.
    """

    values: Values
    first: int
    last: int
    paired: bool = True

    def holds(self, lines: Ints | slice = slice(None)) -> Bools:
        return (self.first <= self.values.codes[lines]) & (self.values.codes[lines] <= self.last)

    def __str__(self) -> str:
        values, lower = self.values, self.first == 0
        if self.first == self.last:
            said = "missing" if self.first < 0 else values.labels[self.first]
        elif values.kind == "quarters":
            said = f"up to {values.edges[self.last]}" if lower else f"over {values.edges[self.first - 1]}"
        else:
            ways = ("earlier", "later") if values.kind == "periods" else ("less", "more")
            said = f"{values.labels[self.last if lower else self.first]} or {ways[not lower]}"
        return f"{values.name} is {said}"


def _conditions(values: Values, lines: Ints) -> Iterator[_Condition]:
    """They depend on the column alone, and never on which rows were missed."""
    counts, last = (
        np.bincount(values.codes[lines] + 1, minlength=len(values.labels) + 1),
        len(values.labels) - 1,
    )
    in_order = values.kind != "categories" and last < _MOST_CATEGORIES
    spans = {(code - 1, code - 1) for code in np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES].tolist()}
    spans |= {span for code in range(1, last) if in_order for span in ((0, code), (code, last))}
    for first, end in sorted(spans):
        if LEAST_ROWS <= counts[first + 1 : end + 2].sum() <= len(lines) - LEAST_ROWS:
            yield _Condition(values, first, end, paired=not (in_order and 0 < first == end < last))


def _readable(table: pd.DataFrame, post: Posteriors, group: Hashable) -> Iterator[Values]:
    """Each column's values, but for the target in other words."""
    for name, column in table.iloc[:, :MOST_COLUMNS].items():
        with suppress(ValueError):  # Dates that could be read in two ways.
            values = values_of(column.iloc[post.row], as_categories=name == group)
            pairs = len(np.unique(values.codes * len(post.classes) + post.y))
            if not pairs == len(np.unique(values.codes)) == np.count_nonzero(post.counts):
                yield values


def _chance(rows: Floats, misses: Floats, missed: Bools) -> Floats:
    """The probability of so many misses or more among so many rows, were misses spread at random."""
    from scipy.stats import hypergeom

    share, chance = missed.mean(), np.ones(np.shape(rows))
    spread = np.sqrt(np.maximum(rows * share * (1 - share) * (1 - rows / len(missed)), 1e-12))
    excess = (misses - rows * share) / spread * (rows >= LEAST_ROWS)
    # The exact sum is slow, and worth it only for the counts that lie furthest above their means.
    high = np.argsort(-excess, kind="stable")[: min(np.count_nonzero(excess > 1), _MOST_PAIRED)]
    chance[high] = hypergeom.sf(misses[high] - 1, len(missed), missed.sum(), rows[high])
    return chance


def _for_groups(chance: float, inside: Bools, missed: Bools, units: Ints) -> float:
    """The same where a group's rows tend to be missed together, which makes large gaps less of a surprise."""
    from scipy.special import ndtri, stdtr

    rest = missed - np.where(inside, missed[inside].mean(), missed[~inside].mean())
    contrast = inside - inside.mean()
    together = np.square(np.bincount(units, contrast)).sum() / np.square(contrast).sum()
    effect = 1 + unit_correlation(rest, units) * (together - 1)
    if effect <= 1:
        return chance
    fewest = min(len(np.unique(units[inside])), len(np.unique(units[~inside])))
    return float(stdtr(max(2 * fewest - 2, 1), ndtri(max(chance, 1e-300)) / np.sqrt(effect)))


def _strongest(
    conditions: list[_Condition], lines: Ints, missed: Bools, units: Ints | None, group: Hashable
) -> list[_Condition]:
    """The one condition, or the two, that stand out most among these lines; none if all could be chance."""
    inside = np.array([each.holds(lines) for each in conditions])
    singles = _chance(inside.sum(axis=1), inside[:, missed].sum(axis=1), missed)
    pairable = np.flatnonzero([each.paired for each in conditions])
    # The bound counts every pair, so that trying only the likeliest leaves it true.
    tried = pairable[np.argsort(singles[pairable], kind="stable")[:_MOST_PAIRED]]
    some, (first, second) = inside[tried].astype(np.float32), np.triu_indices(len(tried), 1)
    both = ((each @ each.T)[first, second].astype(float) for each in (some, some[:, missed]))
    chances = np.append(singles, _chance(next(both), next(both), missed))
    bars = np.repeat(
        [_SINGLE_LEVEL / len(singles), _PAIR_LEVEL / max(len(pairable) * (len(pairable) - 1) / 2, 1)],
        [len(singles), len(first)],
    )
    for found in np.argsort(chances / bars, kind="stable")[: min(np.count_nonzero(chances < bars), 200)]:
        pair = found - len(singles)
        chosen = [found] if pair < 0 else sorted(tried[[first[pair], second[pair]]])
        # A group that is named is not chance, but the very thing that differs.
        named = any(conditions[i].values.name == group for i in chosen)
        if (
            units is None
            or named
            or _for_groups(chances[found], np.logical_and.reduce(inside[chosen]), missed, units) < bars[found]
        ):
            return [conditions[i] for i in chosen]
    return []


def find_weak_spots(
    table: pd.DataFrame, post: Posteriors, sets: Bools, numbers: Ints, group: Hashable
) -> pd.DataFrame:
    """``table`` has the columns beside each row, and ``numbers`` what the user knows each line's row by."""
    missed, first = ~sets[np.arange(len(post.y)), post.y], post.repeat == post.repeat[0]
    lines = np.flatnonzero(first)
    conditions = [each for values in _readable(table, post, group) for each in _conditions(values, lines)]
    lines, spots = lines[:: len(lines) * len(conditions) // _MOST_CELLS + 1], list[dict[Hashable, object]]()
    elsewhere = np.ones(len(missed), dtype=bool)
    # A further spot must stand out among the rows that the earlier ones leave.
    while conditions and len(spots) < MOST_SPOTS and missed[lines].any():
        units = None if post.groups is None else post.units[lines]
        if not (found := _strongest(conditions, lines, missed[lines], units, group)):
            break
        inside = np.all([each.holds() for each in found], axis=0)
        own = figures_by(post, sets, inside.astype(np.intp)).to_dict("records")[-1]
        spots.append({"where": " and ".join(map(str, found)), **own, "lines": numbers[inside & first]})
        lines, elsewhere = lines[~inside[lines]], elsewhere & ~inside
    found_spots = pd.DataFrame(spots, columns=["where", *FIGURES, "elsewhere", "lines"])
    found_spots["elsewhere"] = 1 - missed[elsewhere].mean()
    return found_spots.sort_values("recall", kind="stable", ignore_index=True)
