"""The quick way through delimited text, on all cores, for a file with one full row on each line."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ndcore.arrays import Ints
from ndcore.data.reading import limits
from ndcore.data.reading.grid import Cells

_LARGE = 2**22
_WHOLE = re.compile(r"(?:(?:0|-?[1-9]\d{0,14})?\n)*+")
_FRACTIONS = re.compile(r"(?:(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)?\n)*+")
_SURELY_POINT = re.compile(r"\.(?!\d{3}\n)|^-?(0|\d{4,})\.", re.MULTILINE)
_PADDED = re.compile(r"\.\d+0\n")


def read_regular(
    text: memoryview, separator: str, first: int, width: int, sample: list[list[str]]
) -> tuple[list[Cells], Ints] | None:
    """The columns from the line ``first`` on, and the rows' lines; None if the file is not that regular.

    In a large file, the columns that hold measurements in the ``sample`` rows are never stored as text.
    """
    if separator == " " or not separator.isascii():
        return None
    if 8 * len(text) > limits.MAX_UNPACKED_BYTES:
        limits.check_shape(_count(text, separator) // max(width - 1, 1), width)
    quoted = any(b'"' in bytes(text[i : i + 2**18]) for i in range(0, len(text), 2**18))
    if quoted and re.search(re.escape(separator.encode()) + b' +"', text):
        return None
    texts = [pa.string()] * width
    sample = [row for row in sample if len(row) == width] if len(text) > _LARGE else []
    types = [_stored_as(cells) for cells in zip(*sample, strict=True)] or texts
    table = _parse(text, separator, first, types)
    if table is None and types != texts:
        table = _parse(text, separator, first, texts)
    if table is None or (quoted and first + table.num_rows != _count(text[:-1], "\n") + 2):
        return None
    return table.columns, np.arange(first, first + table.num_rows)


def _count(text: memoryview, character: str) -> int:
    codes = np.frombuffer(text, np.uint8)
    return sum(
        int(np.count_nonzero(codes[i : i + 2**18] == ord(character))) for i in range(0, len(codes), 2**18)
    )


def _stored_as(cells: tuple[str, ...]) -> pa.DataType:
    """Text, unless the column has many values and their spelling tells nothing that the numbers do not."""
    if len(set(cells)) <= min(50, 0.8 * len(cells)):
        return pa.string()
    joined = "\n".join(cells) + "\n"
    if _WHOLE.fullmatch(joined):
        return pa.int64()
    if not (_FRACTIONS.fullmatch(joined) and _SURELY_POINT.search(joined)):
        return pa.string()
    # As codes, 1.1 and 1.10 differ.
    coded = _PADDED.search(joined) and len({len(cell.partition(".")[2]) for cell in cells if cell}) > 1
    return pa.string() if coded else pa.float64()


def _parse(text: memoryview, separator: str, first: int, types: list[pa.DataType]) -> pa.Table | None:
    columns = {str(j): kind for j, kind in enumerate(types)}
    block = min(max(2**20, len(types) * 2**13), 2**28)
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=list(columns), skip_rows=first - 1, block_size=block),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=columns, null_values=[""], strings_can_be_null=True, check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
