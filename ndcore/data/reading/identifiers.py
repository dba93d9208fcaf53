"""Columns that name or count the rows. In a file sorted by class, they give the answer away."""

import math
import re

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.reading.columns import Column
from ndcore.data.reading.spelling import name_words
from ndcore.data.reading.words import without_gaps

ROW_NUMBER = "a row number"
IDENTIFIER = "an ID"
IN_FILE_ORDER = "whole numbers in the file's order, as an ID has"
# These two are in doubt.
SORTED = "whole numbers that the file is sorted by"
REPEATED_CODES = "codes that a few rows each share"

_ID = {"id", "ids", "uid", "uuid", "guid", "mrn", "rowid", "identifier"}
_COUNTER = {"no", "nr", "num", "number", "index", "idx", "key", "code", "serial", "row", "#", "nº", "numero"}
_UNITS = {
    *("patient", "subject", "person", "participant", "speaker", "student", "employee", "passenger"),
    *("user", "customer", "client", "account", "sample", "specimen", "case", "record", "obs", "observation"),
}
_MEASURES = {"age", "year", "years", "dose", "temperature", "score"}
_FEW = 10
# Evidence counts if chance would give it less often than once in this many tables.
LOG_ODDS = math.log(10_000)


def identifier_reason(column: Column, rows: Ints | slice, classes: Ints, first: bool) -> str | None:
    """Why the column only identifies these rows, which have these classes, or None."""
    if column.kind == "number" and column.numbers[rows][0] % 1 > 0:
        return None
    words = name_words(column.name) if column.named else []
    joined, last = "".join(words), words[-1] if words else ""
    says_id = bool(words) and (
        words[0] in _ID or last in _ID or joined.removesuffix("id") in _UNITS - {joined}
    )
    only_counts = bool(words) and set(words) <= _COUNTER | _UNITS | {"unnamed", "0"}
    placed = first or last in _COUNTER - {"code"}
    if column.kind == "number":
        values, hinted = column.numbers[rows], says_id or placed or last in _COUNTER | _UNITS
        head = values[:200][~np.isnan(values[:200])]  # Most columns are ruled out by their first rows.
        if (head % 1).any() or column.numerals.unit or last in _MEASURES or not (hinted or _differ(head)):
            return None
        classes, values = classes[~np.isnan(values)], values[~np.isnan(values)]
        if len(values) < 2 or (values % 1).any():
            return None
        if _differ(head) and _differ(values):
            if _counts_rows(values, first and (not words or last in _COUNTER | _ID)):
                return IDENTIFIER if says_id else ROW_NUMBER
            if not says_id and not only_counts:
                return _order_reason(
                    values, classes, first, not words or last in _COUNTER or joined.startswith("row")
                )
        codes, found = pd.factorize(values)
        levels = [f"{value:.0f}" for value in found] if hinted else []
    else:
        named_rows = without_gaps(column.words).take(rows)
        codes, levels = named_rows.codes[named_rows.codes >= 0], named_rows.levels
    if not levels:
        return None
    of_units = not _UNITS.isdisjoint([*words, joined.removesuffix("id")])
    if says_id and (of_units or joined in _ID or len(levels) > min(len(codes) / 2, 100)):
        return IDENTIFIER
    if len(levels) >= 0.9 * len(codes):
        return IDENTIFIER if only_counts else None
    numbered = all(any(map(str.isdigit, level)) for level in levels[:_FEW])
    if of_units and (
        last in _COUNTER if len(words) == 2 else len(words) == 1 and len(levels) >= (5 if numbered else _FEW)
    ):
        return IDENTIFIER
    return (
        _repeat_reason(codes, levels, last in _COUNTER - {"code"})
        if placed and numbered and len(levels) >= _FEW
        else None
    )


def _differ(values: Floats) -> bool:
    """Whether all differ, but for a slip or two."""
    return len(values) - len(pd.unique(values)) <= (len(values) >= 20) + len(values) // 50


def _counts_rows(values: Floats, expected: bool) -> bool:
    """Whether the values are consecutive: too many for chance, unless a row number is ``expected``."""
    rows, from_start = len(values), values.min() in (0, 1)
    return np.ptp(values) == rows - 1 and rows >= (50 if not from_start else 3 if expected else 20)


def _order_reason(values: Floats, classes: Ints, first: bool, counter: bool) -> str | None:
    """Why whole numbers that differ follow the file's order, throughout or within each class, or None."""
    by_class = np.argsort(classes, kind="stable")
    within = np.diff(values[by_class])[np.diff(classes[by_class]) == 0]
    steps = np.diff(values)
    if not _one_way(steps, [len(values)]) and not _one_way(within, np.bincount(classes).tolist()):
        return None
    # IDs are handed out at an even pace. A measurement thins out towards its ends.
    gaps = np.diff(np.sort(values))
    usual, end = np.median(gaps), max(len(gaps) // 10, 3)
    even = max(np.median(gaps[:end]), np.median(gaps[-end:])) <= 2.5 * usual
    long = values.min() >= 100_000 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
    dense = usual <= 3 and (len(values) >= 50 or steps.min() < 0 < steps.max())
    return IN_FILE_ORDER if counter or (first and (dense or (even and long))) else SORTED


def _one_way(steps: Floats, runs: list[int]) -> bool:
    """Whether all steps but one in twenty go up, or down, in runs too long for that to be chance."""
    against = min(np.count_nonzero(steps <= 0), np.count_nonzero(steps >= 0))
    return bool(against <= len(steps) // 20) and sum(
        math.lgamma(run + 1) for run in runs
    ) > LOG_ODDS + math.log(10)


def _repeat_reason(codes: Ints, levels: list[str], counter: bool) -> str | None:
    """Why values that repeat may name patients or the like: they come in blocks, or look like P-012."""
    sizes = np.bincount(codes)
    lettered = all(re.fullmatch(r"[^\W\d]+[-_ ]?\d+", level) for level in levels)
    if not lettered and not all(map(str.isdecimal, levels)):
        return None
    # Measurements repeat when they are rounded, or crowd into a narrow range.
    rounded = 2 * sum(level.endswith("0") for level in levels) > len(levels)
    coded = lettered or (min(map(len, levels)) == max(map(len, levels)) >= 5 and not rounded)
    if np.count_nonzero(np.diff(codes)) < len(levels) and 2 <= np.median(sizes) >= sizes.max() / 2:
        counted = not coded and len(levels) >= 20 and np.median(np.diff(sorted(map(int, levels)))) <= 3
        return IDENTIFIER if coded or counted else None
    if not coded or not 1.5 <= sizes.mean() <= 5:
        return None
    return IDENTIFIER if counter else REPEATED_CODES
