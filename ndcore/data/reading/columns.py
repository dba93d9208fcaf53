"""What each column holds: numbers, categories, dates or free text."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ndcore.arrays import Bools, Floats
from ndcore.data.reading.grid import Cells, Grid, as_text
from ndcore.data.reading.numerals import Numerals, read_numerals, without_unit
from ndcore.data.reading.options import Kind
from ndcore.data.reading.spelling import DATE, mentions, tidy
from ndcore.data.reading.words import Words, read_words, without_gaps

MAX_CATEGORIES = 1_000
_BATCH_CELLS = 200_000
# Zeros in front, a plus, more digits than a spreadsheet keeps, a code such as 12E3, money and percent.
_MORE_THAN_A_NUMBER = r"^\s*(-?0\d|\+|-?\d{16}|\d+[eE]\d)|[$€£¥₹%]"


@dataclass(frozen=True, eq=False)
class Column:
    """One column: its cells as typed, and their kind.

    ``named`` is false if the reader made the name up. ``decimal`` settles cells such as 1,234, and is None
    where nothing in the file does. ``order`` is the order of the categories, if the file declares one.
    ``stored`` is the column in the file's own type, if the format has types.
    """

    name: str
    kind: Kind
    cells: Cells
    numerals: Numerals
    named: bool = True
    decimal: str | None = None
    order: tuple[str, ...] = ()
    stored: pd.Series | None = None

    @cached_property
    def numbers(self) -> Floats:
        return self.numerals.read_with(self.decimal)

    @cached_property
    def fractional(self) -> bool:
        """Whether any of its numbers is not whole."""
        return bool(self.numbers[0] % 1 > 0 or (self.numbers > np.floor(self.numbers)).any())

    @cached_property
    def words(self) -> Words:
        return read_words(self.cells)

    @cached_property
    def missing(self) -> int:
        """How many cells have no value."""
        if self.kind in ("number", "empty"):
            return int(np.count_nonzero(np.isnan(self.numerals.values)))
        if self.kind == "words":
            return int(np.count_nonzero(without_gaps(self.words).codes < 0))
        return int(self.cells.null_count)

    @property
    def dressed(self) -> bool:
        """Whether its numbers are written with more than their value, as 02134, 77% and 12 kg are."""
        if self.kind != "number" or self.cells.type != pa.string():
            return False
        head = [] if self.fractional else self.cells[:100].to_pylist()
        padded = any(cell and cell[0] == "0" and cell[1:2].isdecimal() for cell in head)
        return bool(self.numerals.unit or len(self.numerals.percent) or padded)

    def cell(self, row: int) -> str:
        """One cell, as typed."""
        return as_text(self.cells[int(row) : int(row) + 1])[0].as_py() or ""

    def as_given(self, marked: Bools | None, measured: bool) -> pd.Series | np.ndarray:
        """The column to hand back: as it was stored, or as numbers where that loses nothing, or as typed.

        ``marked`` has the cells that say more than a number, if it is a column of numbers. Unless it is
        ``measured``, 1.1 and 1.10 may be two codes. A word among numbers stays a word.
        """
        if self.stored is not None:
            return self.stored.reset_index(drop=True)
        known = ~np.isnan(self.numbers)
        if marked is None or marked[known].any() or not self._are_plain(known, measured):
            return self._typed()
        whole = not self.fractional and np.abs(self.numbers[known]).max() < 1e15
        if known.all():
            return self.numbers.astype(np.int64) if whole else self.numbers
        numbers, typed = pd.Series(self.numbers, dtype="Int64" if whole else None), self._typed()
        worded = ~known & (typed != "").to_numpy()
        return numbers.astype(object).where(~worded, typed) if worded.any() else numbers

    def _typed(self) -> pd.Series:
        return as_text(self.cells).fill_null("").to_pandas().astype("str")

    def _are_plain(self, known: Bools, measured: bool) -> bool:
        """Whether the ``known`` cells have no unit and no doubt, and their numbers tell them apart."""
        numerals = self.numerals
        if not known.any() or numerals.unit or (len(numerals.doubtful) and not self.decimal):
            return False
        if measured:
            return True
        spellings = pc.count_distinct(as_text(self.cells).filter(known)).as_py()
        return bool(spellings == len(pd.unique(self.numbers[known])))


def mark_more_than_numbers(columns: list[Column]) -> dict[Column, Bools]:
    """Each column's cells that say more than a number. One search of all is far quicker on a wide table."""
    if not columns:
        return {}
    texts = [as_text(column.cells) for column in columns]
    chunks = [chunk for text in texts for chunk in getattr(text, "chunks", [text])]
    found = pc.match_substring_regex(pa.chunked_array(chunks, pa.string()), _MORE_THAN_A_NUMBER)
    marks = found.combine_chunks().fill_null(False).to_numpy(zero_copy_only=False)
    return dict(zip(columns, marks.reshape(len(columns), -1), strict=True))


def read_columns(grid: Grid, decimal: str | None, keep_blank: bool) -> tuple[list[Column], str | None]:
    """The grid's columns and the file's decimal mark.

    A column with neither name nor content is dropped, unless ``keep_blank`` or it lies inside a table with no
    header, where its place counts.
    """
    if grid.dialect.format in ("ARFF", "libsvm"):
        decimal = None
    kept = [j for j, name in enumerate(grid.names) if name or not _is_blank(grid.cells[j])]
    if kept and grid.dialect.header == 0:
        kept = list(range(len(grid.names)) if keep_blank else range(kept[0], kept[-1] + 1))
    step = max(1, _BATCH_CELLS // max(len(grid.lines), 1))

    def read(batch: list[int]) -> list[Numerals]:
        cells = [grid.cells[j] for j in batch]
        found = read_numerals(cells, decimal, [j in grid.native for j in batch])
        return [without_unit(c, n, decimal) if len(n.bad) else n for c, n in zip(cells, found, strict=True)]

    # Threads help only where the time goes into long columns rather than into many calls.
    with ThreadPoolExecutor(pa.cpu_count() if step < 100 else 1) as pool:
        batches = pool.map(read, (kept[i : i + step] for i in range(0, len(kept), step)))
        numerals = [each for batch in batches for each in batch]
    names = _distinct_names([tidy(grid.names[j]) for j in kept])
    kinds = [
        _kind(name, grid.cells[j], each, j in grid.categories)
        for j, name, each in zip(kept, names, numerals, strict=True)
    ]
    marks = Counter(
        each.mark
        for each, kind in zip(numerals, kinds, strict=True)
        if kind == "number" and each.mark and not _could_be_lists(each, grid.dialect.separator)
    )
    columns = []
    for j, name, each, kind in zip(kept, names, numerals, kinds, strict=True):
        order = grid.categories.get(j, ())
        stored = grid.stored[j] if grid.stored else None
        column = Column(name, kind, grid.cells[j], each, bool(grid.names[j]), order=order, stored=stored)
        if len(each.doubtful):
            column = replace(column, decimal=_settle(column, set(marks), grid.dialect.separator))
        columns.append(column)
    return columns, decimal or next((mark for mark, _ in marks.most_common(1)), None)


def _is_blank(cells: Cells) -> bool:
    if cells.type != pa.string() or (len(cells) and (cells[0].as_py() or "").strip()):
        return bool(cells.null_count == len(cells))
    return not pc.any(pc.not_equal(pc.utf8_trim_whitespace(cells), "")).as_py()


def _distinct_names(names: list[str]) -> list[str]:
    taken, distinct, copies = set(names), [], Counter[str]()
    for position, given in enumerate(names):
        name = base = given or f"column_{position}"
        copies[base] += 1
        while name in taken and (name != given or copies[base] > 1):
            name = f"{base} ({max(copies[base], 2)})"
            copies[base] += name in taken
        taken.add(name)
        distinct.append(name)
    return distinct


def _could_be_lists(numerals: Numerals, separator: str | None) -> bool:
    """Whether a comma-separated file's "1,2" could be two ticked answers, which says nothing of decimals."""
    if separator != "," or numerals.mark != ",":
        return False
    values = numerals.values[:1000]
    return len(np.unique(values)) <= min(len(values) / 2, 50)


def _settle(column: Column, marks: set[str], separator: str | None) -> str | None:
    """The decimal mark for cells such as 1,234, from the column's other cells or else from the file's."""
    numerals = column.numerals
    if numerals.mark and (numerals.votes >= len(numerals.doubtful) or marks == {numerals.mark}):
        return numerals.mark
    dotted = "." in column.cell(numerals.doubtful[0])
    if not marks:
        return "." if dotted and separator != ";" else None
    return next(iter(marks)) if len(marks) == 1 else None


def _kind(name: str, cells: Cells, numerals: Numerals, declared: bool) -> Kind:
    values, bad = numerals.values, numerals.bad
    if declared or (numerals.unit and len(np.unique(values)) <= 12):
        return "words"
    if not len(bad):
        if not len(values) or (np.isnan(values[0]) and np.isnan(values).all()):
            # None and unknown are gaps among numbers, but beside empty cells they are a category.
            return "words" if without_gaps(read_words(cells)).levels else "empty"
        dated = may_be_days(values) and mentions(name, ("date", "datum", "fecha", "timestamp"))
        return "date" if dated else "number"
    numbers = values[~np.isnan(values)] if len(bad) < len(values) else values[:0]
    if len(numbers) >= len(bad):
        slips = pc.value_counts(as_text(cells).take(bad))
        distinct = len(np.unique(numbers))
        # "3+" among 0, 1 and 2 is a category, and so are codes of which only some happen to be digits.
        recurring = [slip["values"] for slip in slips[:100].to_pylist() if slip["counts"] > 1]
        scale = distinct <= 12 and any(not slip.startswith(("#", "inf", "-inf")) for slip in recurring)
        if not scale and len(slips) <= max(10, distinct / 5):
            return "number"
    if cells.type != pa.string():
        return "number"
    sample = [tidy(cell) for cell in as_text(cells).take(bad[:50]).to_pylist()]
    if sum(bool(DATE.fullmatch(cell)) for cell in sample) >= 0.8 * len(sample):
        return "date"
    distinct, filled = numerals.spellings, len(numbers) + len(bad)
    many = distinct > MAX_CATEGORIES or distinct > max(20, 0.6 * filled) or distinct == filled >= 10
    return "text" if many else "words"


def may_be_days(values: Floats) -> bool:
    """Whether these could be a spreadsheet's day numbers, from 1954 to 2064."""
    if values[0] <= 20_000 or values[0] >= 60_000:
        return False
    return bool(np.nanmin(values) > 20_000 and np.nanmax(values) < 60_000)
