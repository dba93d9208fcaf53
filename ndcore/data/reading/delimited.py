"""Delimited text as a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, islice

import pyarrow as pa

from ndcore.data.reading.errors import OptionError, counted
from ndcore.data.reading.grid import Dialect, Grid, Row, collect
from ndcore.data.reading.layout import Layout, find_layout, take_head
from ndcore.data.reading.options import SEPARATORS, ReadOptions
from ndcore.data.reading.regular import read_regular
from ndcore.data.reading.spelling import NUMBER_LIKE, likeness, tidy


def read_delimited(
    text: memoryview, encoding: str, options: ReadOptions, expected: Collection[str] | None
) -> Grid:
    """Split UTF-8 text into columns."""
    separator = options.separator or find_separator(text, expected or ())
    rows = _rows(text, separator)
    head = take_head(rows, options.header)
    layout = find_layout(head, options.header, expected)
    body = head[layout.start :]
    names = _names(layout, [row for _, row in body if any(row)], separator)
    short: list[int] = []
    # New rows are carried through as typed, so all their cells stay text.
    sample = [row for _, row in body] if expected is None and options.decimal != "," else []
    columns = read_regular(text, separator, body[0][0], len(names), sample) if body else None
    cells, lines = columns or collect(_fitted(chain(body, rows), len(names), separator, short), len(names))
    early = f"{counted(len(short), 'row')} ended early, first on line"
    notes = (f"{early} {short[0]}; the cells at the end count as missing.",) if short else ()
    dialect = Dialect("delimited text", separator, encoding=encoding, header=layout.header)
    return Grid(dialect, names, cells, lines, layout.skipped, notes=notes)


def find_separator(text: memoryview, expected: Collection[str] = ()) -> str:
    """The separator that gives rows of equal length, and cells free of the other separators."""
    lines = list(islice((line for line in _lines(text[: 2**20]) if line.strip()), 100))
    if declared := re.fullmatch(r'"?sep=(.)"?\W*', lines[0] if lines else ""):
        return declared[1]
    if lines and likeness(tidy(lines[0]).strip('"')) in map(likeness, expected):
        return "\t"  # One column: its commas are decimal marks, and its spaces are part of the words.
    if len(text) > 2**20 and len(lines) > 1:
        lines.pop()
    return max(SEPARATORS, key=lambda separator: _fitness(lines, separator))


def _fitness(lines: list[str], separator: str) -> float:
    sample = (line[:100_000] for line in _spaced(iter(lines), separator))
    try:
        rows = list(csv.reader(sample, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0.0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.1 * (separator == ",")
    width, regular = max(widths.items(), key=lambda item: (item[1], item[0]))
    cells = [cell.strip() for row in rows[-20:] if len(row) == width for cell in row[:50]]
    clean = sum(
        bool(NUMBER_LIKE.fullmatch(c) and c[-1] != ",") or not re.search(r'[,;\t|"]', c) for c in cells
    )
    score = (regular + widths.total()) / (2 * len(rows)) * (0.2 + clean / max(len(cells), 1))
    if separator == "," and not any(re.search(r"(?<!\d),|,(?!\d)", line[:1000]) for line in lines):
        score *= 0.7  # Every comma could be a decimal mark.
    # Spaces are common inside cells, and one extra column is often a piece of a sentence.
    return score * (0.9 if separator == " " else 1) * (1 - 0.2 / width)


def _lines(text: memoryview) -> Iterator[str]:
    return io.TextIOWrapper(pa.BufferReader(text), "utf-8", errors="ignore", newline=None)


def _spaced(lines: Iterator[str], separator: str) -> Iterator[str]:
    return (line.replace("\t", " ").strip() + "\n" for line in lines) if separator == " " else lines


def _rows(text: memoryview, separator: str) -> Iterator[Row]:
    """Each record and the line that it starts on."""
    reader = csv.reader(_spaced(_lines(text), separator), delimiter=separator, skipinitialspace=True)
    line, width = 1, 0
    try:
        for row in reader:
            if reader.line_num > line and any(_swallows_rows(cell, separator, width) for cell in row):
                raise csv.Error
            yield line, row
            line, width = reader.line_num + 1, len(row) or width
    except csv.Error:
        raise ValueError(
            f'Line {line} opens a quotation mark (") that is not closed, or has a cell far too long. '
            "Correct that line."
        ) from None


def _swallows_rows(cell: str, separator: str, width: int) -> bool:
    """Whether the lines inside a quoted cell look like rows of the table."""
    inner = [line.count(separator) for line in cell.split("\n")[1:] if line]
    if width < 2 or not inner or (separator == " " and len(inner) < 3):
        return False
    prose = separator == "," and cell.count(", ") == cell.count(",") and len(inner) < 3
    return not prose and 2 * sum(count == width - 1 for count in inner) >= len(inner)


def _names(layout: Layout, rows: list[list[str]], separator: str) -> list[str]:
    """A name, or "", for each column."""
    names = list(layout.names)
    lengths = Counter(len(row) for row in rows)
    width = max(lengths, key=lambda length: (lengths[length], length), default=len(names))
    if len(names) == width + 1 and names[0] == "#":  # A header written as a comment.
        del names[0]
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


def _fitted(rows: Iterator[Row], width: int, separator: str, short: list[int]) -> Iterator[Row]:
    """The rows, refusing those whose cells may have slid into other columns. Short ones go in ``short``."""
    for line, row in rows:
        if len(row) != width and row and not row[0].startswith("#"):
            lacking = max(1, width // 2) < len(row) < width
            if any(cell.strip() for cell in row[width:]) or (lacking and separator == " "):
                raise ValueError(
                    f"Line {line} has {len(row)} cells, but the table has {counted(width, 'column')}. "
                    f"Correct that line: a value that contains {SEPARATORS.get(separator, separator)} "
                    "needs quotation marks around it, and a gap can be written as ?."
                )
            if lacking:
                short.append(line)
        elif len(row) != width and row:
            row = [separator.join(row)]
        yield line, row
