"""Columns that name or count the rows. In a file sorted by class, they give the answer away."""

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.reading.columns import Column
from ndcore.data.reading.spelling import name_words

ROW_NUMBER = "a row number"
IDENTIFIER = "an ID"
_ID = {"id", "ids", "uid", "uuid", "guid", "mrn", "rowid", "identifier"}
_COUNTER = {"no", "nr", "num", "number", "index", "idx", "key", "code", "serial", "row", "#", "nº", "numero"}
_UNITS = {
    *("patient", "subject", "person", "participant", "speaker", "student", "employee", "passenger"),
    *("user", "customer", "client", "account", "sample", "specimen", "case", "record", "obs", "observation"),
}
_MEASURES = {"age", "year", "years", "dose", "temperature", "score", "x"}


def identifier_reason(column: Column, values: Floats | None, first: bool) -> str | None:
    """Why the column only identifies rows, or None. ``values`` are its numbers, if it holds numbers.

    Being distinct or sorted is not enough: it takes a name that says so, or a count of the rows.
    """
    if values is not None and (column.numerals.unit or values[0] % 1 > 0):
        return None
    words = name_words(column.name) if column.named else []
    joined = "".join(words)
    says_id = bool(words) and (
        words[0] in _ID or words[-1] in _ID or joined.removesuffix("id") in _UNITS - {joined}
    )
    of_units = any(word in _UNITS for word in [*words, joined.removesuffix("id")])
    if values is None:
        counts = column.words.counts
        distinct, rows = len(counts), sum(counts.values())
    else:
        values = values[~np.isnan(values)]
        rows = len(values)
        if rows < 2 or ((not words or words[-1] not in _COUNTER | _UNITS) and not (says_id or first)):
            return ROW_NUMBER if _counts_rows(values, words, first) else None
        if column.fractional:
            return None
        if _counts_rows(values, words, first):
            return IDENTIFIER if says_id else ROW_NUMBER
        distinct = len(np.unique(values))
    if says_id and (of_units or joined in _ID or distinct > min(rows / 2, 100)):
        return IDENTIFIER
    if distinct < 0.9 * rows:
        return IDENTIFIER if of_units and len(words) == 2 and words[-1] in _COUNTER else None
    if words and set(words) <= _COUNTER | _UNITS | {"unnamed", "0"}:
        return IDENTIFIER
    if values is None:
        return None
    # An index whose rows were filtered keeps rising in small steps; one that was shuffled still has no name.
    rising = rows >= 10 and bool((np.diff(values) > 0).all()) and np.ptp(values) < 2 * rows
    return ROW_NUMBER if rising and (not words or words[-1] in _COUNTER) else None


def _counts_rows(values: Floats, words: list[str], first: bool) -> bool:
    """Whether the values are consecutive whole numbers, and too many of them for that to be chance."""
    rows = len(values)
    if rows < 3 or np.ptp(values) != rows - 1 or len(np.unique(np.floor(values))) != rows:
        return False
    from_start = values.min() in (0, 1)
    if words == ["x"] and first and from_start:  # R's name for a column of row numbers.
        return rows >= 20
    if not _MEASURES.isdisjoint(words):
        return False
    if not words or words[-1] in _COUNTER | _ID:
        return rows >= 20 or (first and from_start)
    return rows >= (20 if from_start else 50)
