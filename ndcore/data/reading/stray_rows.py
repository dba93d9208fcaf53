"""Lines inside a table that are not cases: empty rows, repeated headers, section titles and totals."""

import re
from dataclasses import replace
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ndcore.arrays import Bools, Ints
from ndcore.data.reading.columns import Column
from ndcore.data.reading.grid import Cells, Grid, as_text
from ndcore.data.reading.spelling import NO_NUMBER, NUMBER_LIKE, likeness, tidy

_SUMMARY = re.compile(
    r"(?i)(grand |sub)?(totals?|totale|totaal|sum|summe|suma|gesamt|mean|average|итого|合计|合計)\W*"
)
_FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente|exported|generated|created)\b[\w ]*:|[©*] ?\w")


def drop_stray_rows(grid: Grid, keep_bare: bool) -> Grid:
    """The grid without them. ``keep_bare`` keeps a row that has nothing but a word in a column of words."""
    if not len(grid.lines):
        return grid
    first, *others = grid.cells
    # Numbers are the quickest to rule rows out by.
    others.sort(key=lambda cells: cells.type == pa.string())
    bare = _matching([(cells, "") for cells in others], np.arange(len(grid.lines)))
    empty = _matching([(first, "")], bare)
    stray = {"empty": empty}
    if grid.dialect.header:
        pairs = sorted(zip(grid.cells, grid.names, strict=True), key=lambda pair: pair[0].type == pa.string())
        stray["a repeat of the header"] = _matching(pairs, np.arange(len(grid.lines)))
    if others:
        stray["a title or note"] = _notes(first, np.setdiff1d(bare, empty), keep_bare)
    keep = np.ones(len(grid.lines), dtype=bool)
    for rows in stray.values():
        keep[rows] = False
    closing = stray["a total or footnote"] = _closing(grid, np.flatnonzero(keep)[-5:])
    keep[closing] = False
    if keep.all():
        return grid
    count = int(keep.sum())
    cells = [column[:count] if keep[:count].all() else column.filter(keep) for column in grid.cells]
    skipped = {**grid.skipped, **{reason: grid.lines[rows] for reason, rows in stray.items() if len(rows)}}
    return replace(grid, cells=cells, lines=grid.lines[keep], skipped=skipped)


def _equals(cells: Cells, text: str) -> Bools:
    if cells.type != pa.string():
        return np.asarray(cells.is_null()) & (not text)
    trimmed = pc.utf8_trim(cells, " \t\xa0\ufeff\x1a\x00")
    same = pc.equal(pc.utf8_lower(trimmed), text.lower()) if text else pc.equal(trimmed, "")
    return np.asarray(pc.fill_null(same, not text))


def _matching(pairs: list[tuple[Cells, str]], rows: Ints) -> Ints:
    """Those of ``rows`` that have these texts in these columns. The first column rules out nearly all."""
    for cells, text in pairs:
        if not len(rows):
            break
        rows = rows[_equals(cells if len(rows) == len(cells) else cells.take(rows), text)]
    return rows


def _notes(first: Cells, rows: Ints, among_numbers_only: bool) -> Ints:
    """Those of the rows with only a first cell in which that cell is no value of its column."""
    if not len(rows):
        return rows
    others, cells = as_text(first.take(np.setdiff1d(np.arange(len(first)), rows))), as_text(first.take(rows))
    sample = [tidy(cell) for cell in others[:1000].to_pylist() if cell]
    numeric = 2 * sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in sample) > len(sample)
    known = {*map(tidy, cells.filter(pc.is_in(cells, others.unique())).to_pylist()), *NO_NUMBER}

    def is_note(text: str) -> bool:
        foreign = text not in known and not NUMBER_LIKE.fullmatch(text)
        return text.startswith("```") or (foreign and (numeric or not among_numbers_only))

    return rows[[is_note(tidy(cell)) for cell in cells.to_pylist()]]


def _closing(grid: Grid, last: Ints) -> Ints:
    """The last rows that start with Total, Source: or the like, which occurs nowhere else in its column."""
    found = []
    for row in last[::-1].tolist():
        cells = ((column, tidy(str(column[row].as_py() or ""))) for column in grid.cells[:3])
        column, word = next(((column, word) for column, word in cells if word), (None, ""))
        if len(grid.lines) < 3 or not (_SUMMARY.fullmatch(word) or _FOOTNOTE.match(word)):
            break
        # "average" can also be a rating: only a total may fill every cell of its row.
        total = _SUMMARY.fullmatch(word) and not word.lower().startswith(("mean", "average"))
        if _equals(column, word).sum() > 1 or (not total and all(c[row].is_valid for c in grid.cells)):
            break
        found.append(row)
    return np.array(sorted(found), dtype=np.intp)


def refuse_second_table(columns: list[Column], lines: Ints) -> None:
    """Refuse another header among the rows: the columns below it may hold other things."""
    numeric = [column for column in columns if column.kind == "number"]
    if not numeric or not all(len(column.numerals.bad) for column in numeric):
        return
    names = {likeness(column.name) for column in columns}
    for row in reduce(np.intersect1d, (column.numerals.bad for column in numeric))[:20]:
        cells = {likeness(tidy(column.cell(row))) for column in columns}
        apart = len(numeric) > 1 and 0 < row < len(lines) - 1 and lines[row] > lines[row - 1] + 1
        if cells == names or (apart and len(cells) == len(columns)):
            raise ValueError(
                f"Line {lines[row]} starts a second table, with other column names or another order. "
                "Keep one table in the file."
            )
