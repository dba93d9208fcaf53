"""Lines inside a table that are not cases: empty rows, headers, section titles and summaries."""

from dataclasses import replace
from functools import reduce
from typing import Literal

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
    """The rows whose label no other has, and whose other ``columns`` are unlike the cases'.

    They stand first or last, or are labelled as "Total oak" is and sum up that class.
    """
    counts = np.append(np.bincount(labels.codes + 1, minlength=len(labels.levels) + 1)[1:], 0)[labels.codes]
    columns, found = columns[:_JUDGED_COLUMNS], list[int]()
    if not (counts == 1).any() or len(cases := np.flatnonzero(counts > 1)) < 4:
        return np.array(found, dtype=np.intp)
    single, common = np.flatnonzero(counts == 1), np.unique(labels.codes[cases]).tolist()
    for row in single[:100].tolist():
        label = f" {labels.levels[labels.codes[row]]} "
        owners = (code for code in common if f" {labels.levels[code]} " in label)
        found += [row] * any(
            _is_unlike(columns, row, np.flatnonzero(labels.codes == code)) for code in owners
        )
    single = np.setdiff1d(single, found)
    for edge in (single[single < cases[0]][:_EDGE_ROWS], single[single > cases[-1]][::-1][:_EDGE_ROWS]):
        # A rare class of a sorted file may stand just inside a summary, and is counted in it.
        for depth in range(len(edge), 0, -1):
            if _is_unlike(columns, edge[depth - 1], np.union1d(cases, np.setdiff1d(single, edge[:depth]))):
                found += edge[:depth].tolist()
                break
    return np.array(sorted(found), dtype=np.intp)


def _is_unlike(columns: list[Column], row: int, cases: Ints) -> bool:
    """Whether half of the cells are unusual. It takes more of gaps and new words, which a case can have."""
    signs = [sign for column in columns if (sign := _sign(column, row, cases))]
    unusual = len(signs) - signs.count("usual")
    return unusual > 0 and unusual >= (0.5 if "odd" in signs else 0.8) * len(signs)


def _sign(column: Column, row: int, cases: Ints) -> Literal["usual", "new", "odd"] | None:
    """A cell is odd if it is of another kind than its column's, or sums them up. None if it cannot tell."""
    if column.kind != "number":
        codes = column.words.codes
        if codes[row] < 0:
            return None if (codes[cases] < 0).any() else "new"
        return None if column.kind != "words" else "usual" if codes[row] in codes[cases] else "new"
    value, others = column.numbers[row], column.numbers[cases]
    if np.isnan(value):
        return "odd" if row in column.numerals.bad else None if np.isnan(others).any() else "new"
    if not len(others := others[~np.isnan(others)]) or not others.std():
        return None
    if (value % 1 and not (others % 1).any()) or abs(value - others.mean()) > 10 * np.ptp(others):
        return "odd"
    rounding = 0.51 * 10.0 ** -len(column.cell(row).strip().replace(",", ".").partition(".")[2])
    summaries = np.array([others.sum(), len(others)] if value > others.max() else [])
    if rounding < 0.1 * others.std():
        spread = [others.std(), others.std(ddof=1), *np.quantile(others, [0, 0.5, 1])]
        summaries = np.append(summaries, [others.mean(), *spread])
    if (np.abs(summaries - value) <= rounding + 1e-9 * abs(value)).any():
        return "odd"
    return "new" if abs(others.mean() - value) <= rounding and (others % 1).any() else "usual"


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
