"""Delimited text as a grid of cells."""

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa

from ndcore.data.reading.errors import OptionError, counted
from ndcore.data.reading.grid import Cells, Dialect, Grid, Row, collect
from ndcore.data.reading.layout import HEAD_ROWS, Layout, find_layout, take_head
from ndcore.data.reading.options import SEPARATORS, ReadOptions
from ndcore.data.reading.records import Records, first_lines, split_records
from ndcore.data.reading.spelling import NUMBER_LIKE, likeness, tidy

_SAMPLE_BYTES = 2**13


def read_delimited(
    text: bytes, encoding: str, options: ReadOptions, expected: Collection[str] | None
) -> Grid:
    """Split UTF-8 text into columns. Of new rows, one whose cells slid is kept, with its fault."""
    separator = options.separator or find_separator(text, expected or ())
    records = split_records(text, separator)
    head = take_head(heapq.merge(_usual_rows(records), records.odd), options.header)
    layout = find_layout(head, options.header, expected)
    names = _names(layout, [row for _, row in head[layout.start :] if any(row)], separator)
    above = head[layout.start - 1][0] if layout.start else 0
    start, width = int(np.searchsorted(records.lines, above, "right")), len(names)
    lines, odd = records.lines[start:], [(line, row) for line, row in records.odd if line > above]
    cells: list[Cells] = [column[start:] for column in records.cells]
    if len(cells) > width:  # The first rows were longer than the table, so all of that length are odd.
        odd = sorted([*odd, *(row for row in _usual_rows(records) if row[0] > above)])
        cells, lines = [column[:0] for column in cells[:width]], lines[:0]
    cells += [pa.chunked_array([pa.nulls(len(lines), pa.string())])] * (width - len(cells))

    odd = [(line, [separator.join(row)] if row[0].startswith("#") else row) for line, row in odd]
    faults = {line: fault for line, row in odd if (fault := _slid(row, width, separator))}
    if faults and expected is None:
        raise ValueError("Line {} has {}".format(*min(faults.items())))
    if odd:
        more, their_lines = collect(odd, width)
        order = np.argsort(lines := np.concatenate([lines, their_lines]))
        joined = (
            pa.chunked_array(a.chunks + b.chunks, pa.string()) for a, b in zip(cells, more, strict=True)
        )
        cells, lines = [column.take(order) for column in joined], lines[order]
    short = [line for line, row in odd if max(1, width // 2) < len(row) < len(records.cells)]
    early = f"{counted(len(short), 'row')} ended early, first on line"
    notes = (f"{early} {short[0]}; the cells at the end count as missing.",) if short else ()
    dialect = Dialect("delimited text", separator, encoding=encoding, header=layout.header)
    faults = {line: f"It has {fault}" for line, fault in faults.items()}
    return Grid(dialect, names, cells, lines, layout.skipped, notes=notes, faults=faults)


def find_separator(text: bytes, expected: Collection[str] = ()) -> str:
    end = re.search(rb"[\r\n]", text)
    first = tidy(text[: min(end.start() if end else _SAMPLE_BYTES, _SAMPLE_BYTES)].decode(errors="ignore"))
    if declared := re.fullmatch(r'"?sep=(\S)"?\W*', first):
        return declared[1]
    if likeness(first.strip('"')) in map(likeness, expected):
        return "\t"  # One column: its commas are decimal marks, and its spaces are part of the words.
    if len(expected) > 1 and set(expected) <= set(first.split(",")):
        return ","
    import clevercsv  # It takes as long to load as a saved model takes to answer.

    # The long header of a wide table would fill the sample, and its names tell less than the rows do.
    start = end.end() if end and _SAMPLE_BYTES / 2 < end.end() < len(text) - 1 else 0
    sample = (
        first_lines(text[start : start + _SAMPLE_BYTES]).decode(errors="ignore").replace("\0", "").strip()
    )
    found = clevercsv.Sniffer().sniff(sample, delimiters=SEPARATORS)
    return (found and found.delimiter) or ","


def _usual_rows(records: Records) -> Iterator[Row]:
    """The records of the usual length, a few at a time: a wide table's first ones are enough to judge by."""
    step = min(HEAD_ROWS, 21 + 100_000 // len(records.cells)) + 10
    for start in range(0, len(records.lines), step):
        rows = zip(*(column[start : start + step].to_pylist() for column in records.cells), strict=True)
        for line, row in zip(records.lines[start : start + step].tolist(), rows, strict=True):
            yield line, [cell or "" for cell in row]


def _names(layout: Layout, rows: list[list[str]], separator: str) -> list[str]:
    """A name, or "", for each column."""
    names = list(layout.names)
    lengths = Counter(len(row) for row in rows)
    width = max(lengths, key=lambda length: (lengths[length], length), default=len(names))
    if len(names) == width + 1 and names[0] == "#":  # A header written as a comment.
        del names[0]
    elif names and re.fullmatch(r"# \S+", names[0]):
        names[0] = names[0][2:]
    while len(names) > width and not names[-1]:
        names.pop()
    regular = [row for row in rows if len(row) == width]
    extra = any(cell.strip() for row in regular for cell in row[len(names) :])
    if layout.header and (extra or (separator == " " and len(names) > width)):
        if len(names) == width - 1 and _are_row_names([row[0] for row in regular], separator):
            return ["", *names]  # R writes no name above its row names.
        raise OptionError(
            f"Line {layout.header} has {counted(len(names), 'column name')}, but the rows have "
            f"{counted(width, 'cell')}. Put quotation marks around names and values that contain "
            f"{SEPARATORS.get(separator, separator)}, or choose another separator.",
            "separator",
        )
    return names + [""] * (width - len(names))


def _are_row_names(cells: list[str], separator: str) -> bool:
    """Distinct, and neither measurements nor the halves of numbers that a decimal comma cut in two."""
    if all(cell.isdecimal() for cell in cells):
        numbers = [int(cell) for cell in cells]
        return len(set(numbers)) == len(numbers) and (separator != "," or numbers == sorted(numbers))
    return len(set(cells)) == len(cells) and not all(map(NUMBER_LIKE.fullmatch, cells))


def _slid(row: list[str], width: int, separator: str) -> str | None:
    """What is wrong with a row whose cells may have slid into other columns."""
    lacking = separator == " " and max(1, width // 2) < len(row) < width
    if not lacking and not any(cell.strip() for cell in row[width:]):
        return None
    return (
        f"{len(row)} cells, but the table has {counted(width, 'column')}. Correct that line: a value that "
        f"contains {SEPARATORS.get(separator, separator)} needs quotation marks around it, and a gap can be "
        "written as ?."
    )
