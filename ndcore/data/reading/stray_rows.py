"""Lines inside a table that are not cases: empty rows, repeated headers, section titles and totals."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ndcore.arrays import Bools, Ints
from ndcore.data.reading.grid import Cells, Grid, as_text
from ndcore.data.reading.spelling import NO_NUMBER, NUMBER_LIKE, tidy

_SUMMARY = re.compile(
    r"(?i)(grand |sub)?(totals?|totale|totaal|sum|summe|suma|gesamt|mean|average|итого|合计|合計)\W*"
)


def drop_stray_rows(grid: Grid, keep_bare: bool) -> Grid:
    """The grid without them. ``keep_bare`` keeps a row that has nothing but a word in a column of words."""
    if not len(grid.lines):
        return grid
    first, *others = grid.cells
    # Numbers are the quickest to rule rows out by.
    others.sort(key=lambda cells: cells.type == pa.string())
    bare = _matching(others, [""] * len(others), np.arange(len(grid.lines)))
    empty = _matching([first], [""], bare)
    stray = {"empty": empty}
    if grid.dialect.header:
        stray["a repeat of the header"] = _matching(grid.cells, grid.names, np.arange(len(grid.lines)))
    if others:
        stray["a title or note"] = _notes(first, np.setdiff1d(bare, empty), keep_bare or len(others) < 2)
    keep = np.ones(len(grid.lines), dtype=bool)
    for rows in stray.values():
        keep[rows] = False
    stray["a total"] = _totals(grid, np.flatnonzero(keep)[-3:])
    keep[stray["a total"]] = False
    if keep.all():
        return grid
    count = int(keep.sum())
    cells = [column[:count] if keep[:count].all() else column.filter(keep) for column in grid.cells]
    skipped = {**grid.skipped, **{reason: grid.lines[rows] for reason, rows in stray.items() if len(rows)}}
    return replace(grid, cells=cells, lines=grid.lines[keep], skipped=skipped)


def _equals(cells: Cells, text: str) -> Bools:
    if cells.type != pa.string():
        return np.asarray(cells.is_null()) & (not text)
    same = pc.equal(pc.utf8_trim(cells, " \t\xa0\ufeff\x1a\x00"), text)
    return np.asarray(pc.fill_null(same, not text))


def _matching(columns: list[Cells], texts: list[str], rows: Ints) -> Ints:
    """Those of ``rows`` that have these texts in these columns. The first column rules out nearly all."""
    for cells, text in zip(columns, texts, strict=True):
        if not len(rows):
            break
        rows = rows[_equals(cells if len(rows) == len(cells) else cells.take(rows), text)]
    return rows


def _notes(first: Cells, rows: Ints, among_numbers_only: bool) -> Ints:
    """Those of the rows with only a first cell in which that cell is no value of its column."""
    if not len(rows):
        return rows
    others = np.setdiff1d(np.arange(len(first)), rows)
    sample = [tidy(cell or "") for cell in as_text(first.take(others[:1000])).to_pylist()]
    numeric = 2 * sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in sample) > len(sample)
    texts = [tidy(cell) for cell in as_text(first.take(rows)).to_pylist()]
    known = set(sample) | NO_NUMBER
    return rows[
        [
            text.startswith("```")
            or ((numeric or not among_numbers_only) and text not in known and not NUMBER_LIKE.fullmatch(text))
            for text in texts
        ]
    ]


def _totals(grid: Grid, last: Ints) -> Ints:
    """The closing rows that start with a word such as Total, which occurs nowhere else in its column."""
    found = []
    for row in last[::-1]:
        cells = ((column, tidy(str(column[int(row)].as_py() or ""))) for column in grid.cells[:3])
        column, word = next(((column, word) for column, word in cells if word), (None, ""))
        if len(grid.lines) < 3 or not _SUMMARY.fullmatch(word) or _equals(column, word).sum() > 1:
            break
        # "average" can also be a rating: a summary of that name leaves some cell of its row empty.
        if word.lower().startswith(("mean", "average")) and all(c[int(row)].is_valid for c in grid.cells):
            break
        found.append(row)
    return np.array(sorted(found), dtype=np.intp)
