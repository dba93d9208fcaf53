"""Lines inside a table that are not cases: empty rows, headers, section titles and summaries."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pyarrow.compute as pc

from ndcore.arrays import Bools, Ints
from ndcore.data.reading.columns import Column
from ndcore.data.reading.grid import Cells, Grid, as_text
from ndcore.data.reading.spelling import NO_NUMBER, NUMBER_LIKE, likeness, tidy
from ndcore.data.reading.words import Words

_EDGE_ROWS = 8
_JUDGED_COLUMNS = 40


def drop_stray_rows(grid: Grid, new: bool) -> Grid:
    """The grid without empty rows and repeats of its header and, unless it holds ``new`` rows, titles."""
    if not len(grid.lines):
        return grid
    (first, *others), every = grid.cells, np.arange(len(grid.lines))
    bare = _matching([(cells, "") for cells in others], every)
    stray = {"empty": _matching([(first, "")], bare)}
    if grid.dialect.header:
        stray["a repeat of the header"] = _matching(list(zip(grid.cells, grid.names, strict=True)), every)
    if others and not new:
        stray["a title or note"] = _notes(first, np.setdiff1d(bare, stray["empty"]))
    keep = np.ones(len(grid.lines), dtype=bool)
    for rows in stray.values():
        keep[rows] = False
    if keep.all():
        return grid
    count = int(keep.sum())
    cells = [column[:count] if keep[:count].all() else column.filter(keep) for column in grid.cells]
    skipped = {**grid.skipped, **{reason: grid.lines[rows] for reason, rows in stray.items() if len(rows)}}
    stored = grid.stored and [column[keep] for column in grid.stored]
    return replace(grid, cells=cells, lines=grid.lines[keep], skipped=skipped, stored=stored)


def _equals(cells: Cells, text: str) -> Bools:
    trimmed = pc.utf8_trim(cells, " \t\xa0\ufeff\x1a\x00")
    same = pc.equal(pc.utf8_lower(trimmed), text.lower()) if text else pc.equal(trimmed, "")
    return np.asarray(pc.fill_null(same, not text))


def _matching(pairs: list[tuple[Cells, str]], rows: Ints) -> Ints:
    """Those of ``rows`` that have these texts in these columns. The shortest column rules out nearly all."""
    for cells, text in (
        sorted(pairs[:_JUDGED_COLUMNS], key=lambda pair: pair[0].nbytes) + pairs[_JUDGED_COLUMNS:]
    ):
        if not len(rows):
            break
        rows = rows[_equals(cells if len(rows) == len(cells) else cells.take(rows), text)]
    return rows


def _notes(first: Cells, rows: Ints) -> Ints:
    """Those of the rows with only a first cell in which that cell is no value of its column."""
    if not len(rows):
        return rows
    others, cells = as_text(first.take(np.setdiff1d(np.arange(len(first)), rows))), as_text(first.take(rows))
    known = {*map(tidy, cells.filter(pc.is_in(cells, others.unique())).to_pylist()), *NO_NUMBER}
    texts = map(tidy, cells.to_pylist())
    return rows[
        [text.startswith("```") or not (text in known or NUMBER_LIKE.fullmatch(text)) for text in texts]
    ]


def headers_and_summaries(columns: list[Column], labels: Words) -> Ints:
    """The first and last rows whose label no case has, and whose other ``columns`` are unlike the cases'."""
    counts = np.append(np.bincount(labels.codes + 1, minlength=len(labels.levels) + 1)[1:], 0)
    alone = counts[labels.codes] <= 1
    if (labels.codes >= 0).sum() - (counts == 1).sum() < 4:
        return np.empty(0, dtype=np.intp)
    top, bottom = np.arange(alone.argmin()), len(alone) - 1 - np.arange(alone[::-1].argmin())
    cases = np.flatnonzero(labels.codes >= 0)
    cases = cases[~np.isin(cases, [*top[:_EDGE_ROWS], *bottom[:_EDGE_ROWS]])]
    found = []
    for edge in (top, bottom):
        edge = edge[labels.codes[edge] >= 0][:_EDGE_ROWS]
        # A rare class of a sorted file may stand just inside a summary, and is counted in it.
        for depth in range(len(edge), 0, -1):
            if _is_unlike(columns[:_JUDGED_COLUMNS], edge[depth - 1], np.append(cases, edge[depth:])):
                found += edge[:depth].tolist()
                break
    return np.array(sorted(found), dtype=np.intp)


def _is_unlike(columns: list[Column], row: int, cases: Ints) -> bool:
    odd = [verdict for column in columns if (verdict := _is_odd(column, row, cases)) is not None]
    return any(odd) and 2 * sum(odd) >= len(odd)


def _is_odd(column: Column, row: int, cases: Ints) -> bool | None:
    """Whether a cell is of another kind than its column's, or sums them up. None if it cannot tell."""
    if column.kind != "number":
        codes = column.words.codes
        if column.kind == "words" or codes[row] < 0:
            return None if codes[row] < 0 and (codes[cases] < 0).any() else codes[row] not in codes[cases]
        return None
    value, others = column.numbers[row], column.numbers[cases]
    if np.isnan(value):
        return row in column.numerals.bad or (None if np.isnan(others).any() else True)
    if not len(others := others[~np.isnan(others)]) or not others.std():
        return None
    if (value % 1 and not (others % 1).any()) or abs(value - others.mean()) > 10 * np.ptp(others):
        return True
    rounding = 0.51 * 10.0 ** -len(f"{value:.10g}".partition(".")[2])
    summaries = [others.sum(), len(others)] if value > others.max() else []
    if rounding < 0.1 * others.std():
        summaries += [others.mean(), others.std(), others.std(ddof=1), *np.quantile(others, [0, 0.5, 1])]
    return bool((np.abs(np.array(summaries) - value) <= rounding + 1e-9 * abs(value)).any())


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
