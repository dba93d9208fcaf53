"""Columns that name or count the rows. In a file sorted by class, they give the answer away."""

import math
import re

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.reading.columns import Column
from ndcore.data.reading.spelling import name_words
from ndcore.data.reading.words import without_gaps

ROW_NUMBER = "a row number"
IDENTIFIER = "an ID"
IN_FILE_ORDER = "whole numbers in the file's order, as an ID has"
SORTED = "whole numbers that the file is sorted by"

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
    """Why the column only identifies these rows, which have these classes, or None.

    SORTED is in doubt: it may be a measurement.
    """
    words = name_words(column.name) if column.named else []
    joined, last = "".join(words), words[-1] if words else ""
    says_id = bool(words) and (
        words[0] in _ID or last in _ID or joined.removesuffix("id") in _UNITS - {joined}
    )
    only_counts = bool(words) and set(words) <= _COUNTER | _UNITS | {"unnamed", "0"}
    if column.kind == "number":
        values, hinted = column.numbers[rows], says_id or first or last in _COUNTER | _UNITS
        head = values[:200][~np.isnan(values[:200])]  # Most columns are ruled out by their first rows.
        if (head % 1).any() or column.numerals.unit or last in _MEASURES:
            return None
        if not (distinct := len(set(head)) == len(head)) and not hinted:
            return None
        classes, values = classes[~np.isnan(values)], values[~np.isnan(values)]
        if len(values) < 2 or (values % 1).any():
            return None
        if distinct and len(np.unique(values)) == len(values):
            if _counts_rows(values, first and (not words or last in _COUNTER | _ID)):
                return IDENTIFIER if says_id else ROW_NUMBER
            if not says_id and not only_counts:
                return _order_reason(values, classes)
        if not hinted:
            return None
        if first and _counts_groups(values):
            return IDENTIFIER
        levels = [f"{value:.0f}" for value in np.unique(values)]
        filled = len(values)
    else:
        codes = without_gaps(column.words).take(rows)
        levels, filled = codes.levels, int(np.count_nonzero(codes.codes >= 0))
    of_units = not _UNITS.isdisjoint([*words, joined.removesuffix("id")])
    if says_id and (of_units or joined in _ID or len(levels) > min(filled / 2, 100)):
        return IDENTIFIER
    if len(levels) >= 0.9 * filled:
        return IDENTIFIER if only_counts else None
    named = of_units and (last in _COUNTER if len(words) == 2 else len(words) == 1 and len(levels) >= _FEW)
    coded = (first or last in _COUNTER) and _are_codes(levels, filled)
    return IDENTIFIER if named or coded else None


def _counts_rows(values: Floats, expected: bool) -> bool:
    """Whether distinct values are consecutive: too many for chance, unless a row number is ``expected``."""
    rows, from_start = len(values), values.min() in (0, 1)
    return np.ptp(values) == rows - 1 and rows >= (50 if not from_start else 3 if expected else 20)


def _counts_groups(values: Floats) -> bool:
    """Whether the values run 1, 1, 2, 2, 3, 3 through many groups of much the same size."""
    steps = np.diff(values)
    if values[0] not in (0, 1) or not np.isin(steps, (0, 1)).all() or not 20 <= steps.sum() < len(values) / 2:
        return False
    sizes = np.bincount((values - values[0]).astype(np.intp))
    return bool(sizes.max() <= 2 * np.median(sizes))


def _order_reason(values: Floats, classes: Ints) -> str | None:
    """Why distinct whole numbers follow the file's order, throughout or within each class, or None."""
    by_class = np.argsort(classes, kind="stable")
    within = np.diff(values[by_class])[np.diff(classes[by_class]) == 0]
    for steps, runs in ((np.diff(values), [len(values)]), (within, np.bincount(classes).tolist())):
        one_way = (steps > 0).all() or (steps < 0).all()
        if one_way and sum(math.lgamma(run + 1) for run in runs) > LOG_ODDS + math.log(10):
            break
    else:
        return None
    # IDs are handed out at an even pace. A measurement thins out towards its ends, or spans magnitudes.
    gaps = np.diff(np.sort(values))
    usual, end = np.median(gaps), max(len(gaps) // 10, 3)
    thins_out = max(np.median(gaps[:end]), np.median(gaps[-end:])) > 2.5 * usual
    one_length = len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
    return IN_FILE_ORDER if usual <= 3 or (not thins_out and (one_length or usual <= _FEW)) else SORTED


def _are_codes(levels: list[str], rows: int) -> bool:
    """Whether many values, with a few rows each, are all written as P-0012 or 100273 is."""
    if len(levels) < max(_FEW, rows / 50) or len({re.sub(r"\d", "0", level) for level in levels}) > 1:
        return False
    if not levels[0].isdecimal():
        return bool(re.fullmatch(r"[^\W\d]+[-_ ]?\d{2,}", levels[0]))
    # Measurements repeat when they are rounded, or crowd into a narrow range.
    rounded = 2 * sum(level.endswith("0") for level in levels) > len(levels)
    return len(levels[0]) >= 5 and not rounded and len(levels) < 0.6 * rows
