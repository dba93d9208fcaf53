"""Delimited text split into records by Arrow, each with the line that it starts on."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ndcore.arrays import Ints
from ndcore.data.reading import limits
from ndcore.data.reading.grid import Cells, Row

_FIRST_LINES = re.compile(rb"(?:[^\r\n]*+[\r\n]*+){100}")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, eq=False)
class Records:
    """The records of the usual length as columns of ``cells``, with their ``lines``, and the ``odd`` ones."""

    cells: list[Cells]
    lines: Ints
    odd: list[Row]


def first_lines(text: bytes) -> bytes:
    """Enough of a text to tell how it is written."""
    start = _FIRST_LINES.match(text)
    return start[0] if start else text


def split_records(text: bytes, separator: str) -> Records:
    """Every record of UTF-8 text. The separator " " stands for any run of spaces and tabs."""
    if separator == " ":
        text = re.sub(rb"(?<![^\r\n]) | (?![^\r\n])", b"", re.sub(rb"[ \t]{2,}|\t", b" ", text))
    elif f'{separator} "'.encode() in first_lines(text):
        text = re.sub(re.escape(separator.encode()) + rb' +(?="[^"\s,;|])', separator.encode(), text)
    text = text if text.endswith((b"\r", b"\n")) else text + b"\n"
    usual, others = _parse(first_lines(text), separator, 1)
    lengths = Counter([row.actual_columns for row in others] + [1] * (usual.num_rows - usual[0].null_count))
    width = max(lengths, key=lambda length: (lengths[length], length), default=1)
    limits.check_shape(1, max(lengths, default=1))
    if 8 * len(text) > limits.MAX_UNPACKED_BYTES:
        limits.check_shape(text.count(b"\n") or text.count(b"\r"), width)

    usual, others = _parse(text, separator, width)
    numbers = np.delete(np.arange(usual.num_rows + len(others)), [row.number - 1 for row in others])
    by_length, odd = defaultdict(list), []
    for row in others:
        by_length[row.actual_columns].append(row)
    for length, rows in by_length.items():
        limits.check_shape(len(rows), length)
        columns = _parse("".join(f"{row.text}\n" for row in rows).encode(), separator, length)[0].columns
        cells = zip(*(column.fill_null("").to_pylist() for column in columns), strict=True)
        odd += [(row.number - 1, list(record)) for row, record in zip(rows, cells, strict=False)]
    lines = _starting_lines(text, usual.columns, numbers, sorted(odd))
    return Records(usual.columns, lines[numbers], [(int(lines[i]), record) for i, record in sorted(odd)])


def _parse(text: bytes, separator: str, width: int) -> tuple[pa.Table, list[Any]]:
    """The records of this many cells, as text, and Arrow's description of each other one."""
    schema, others = pa.schema((str(j), pa.string()) for j in range(width)), list[Any]()

    def set_aside(row: Any) -> str:
        others.append(row)
        return "skip"

    options = (
        # With threads, Arrow would not number the records.
        pyarrow.csv.ReadOptions(
            column_names=schema.names, use_threads=False, block_size=2**22 + 2**12 * width
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=schema, null_values=[""], strings_can_be_null=True, check_utf8=False
        ),
    )
    batches: list[pa.RecordBatch] = []
    try:
        batches.extend(pyarrow.csv.open_csv(pa.BufferReader(text), *options))
    except pa.ArrowInvalid:  # A record outgrew its block.
        raise _unclosed(sum(map(len, batches)) + len(others) + 1) from None
    return pa.Table.from_batches(batches, schema), others


def _unclosed(line: int) -> ValueError:
    return ValueError(
        f'Line {line} opens a quotation mark (") that is not closed, or has a cell far too long. '
        "Correct that line."
    )


def _starting_lines(text: bytes, columns: list[Cells], numbers: Ints, odd: list[Row]) -> Ints:
    """Each record's first line. A cell of several lines must stand between a pair of quotation marks."""
    spans = np.ones(len(numbers) + len(odd), dtype=np.intp)
    if b'"' not in text:
        return spans.cumsum()
    broken = [(i, j, cell) for i, row in odd for j, cell in enumerate(row) if _LINE_END.search(cell)]
    one_line_each = (text.count(b"\n") or text.count(b"\r")) == len(spans) and text.count(b'"') % 2 == 0
    for j, cells in enumerate([] if one_line_each else columns):
        found = pc.match_substring_regex(cells, "[\r\n]").fill_null(False)
        rows = numbers[np.asarray(found)].tolist()
        broken += [(i, j, cell) for i, cell in zip(rows, cells.filter(found).to_pylist(), strict=True)]
    position = 0
    for i, _, cell in sorted(broken):
        position = text.find(b'"%s"' % cell.replace('"', '""').encode(), position) + 1
        if not position:
            raise _unclosed(spans[:i].sum() + 1)
        spans[i] += len(_LINE_END.findall(cell))
    return spans.cumsum() - spans + 1
