"""The formats that declare their columns: Parquet, ARFF and libsvm. Each imports its library on use."""

import io
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ndcore.data.reading import limits
from ndcore.data.reading.files import damaged
from ndcore.data.reading.grid import Cells, Dialect, Grid, as_text, collect

LIBSVM_TARGET = "label"
_LIBSVM_LINE = re.compile(rb"[-+.\deE]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)*")


def text_format(text: memoryview) -> str:
    """Which format UTF-8 text is in."""
    start = bytes(text[: 2**20])
    if re.match(rb"(?i)(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", start):
        return "ARFF"
    lines = [line.partition(b"#")[0].strip() for line in start[: 2**16].splitlines()[:50]]
    lines = [line if len(line) < 500 else line[:500].rpartition(b" ")[0] for line in lines if line]
    if len(text) > 2**16 and len(lines) > 1:
        lines.pop()
    if any(b":" in line for line in lines) and all(map(_LIBSVM_LINE.fullmatch, lines)):
        return "libsvm"
    return "delimited text"


def read_parquet(raw: bytes) -> Grid:
    import pyarrow.parquet as pq

    with damaged("Parquet file", pa.ArrowException, OSError):
        metadata = pq.read_metadata(pa.BufferReader(raw))
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
        limits.check_unpacked(sum(group.total_byte_size for group in groups))
        limits.check_unpacked(
            8 * sum(group.column(j).num_values for group in groups for j in range(group.num_columns))
        )
        # Repeated text stays packed until its full size is known.
        paths = [metadata.schema.column(j).path for j in range(metadata.num_columns)]
        file = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=paths)
        declared = metadata.schema.to_arrow_schema()
        table = file.read()
        limits.check_unpacked(sum(map(_unpacked_size, table.columns)))
        categories = {
            j: tuple(as_text(table.column(j).combine_chunks().dictionary).to_pylist()) if kind.ordered else ()
            for j, kind in enumerate(declared.types)
            if pa.types.is_dictionary(kind) and pa.types.is_dictionary(table.column(j).type)
        }
        cells = [_plain(column) for column in table.columns]
    names = ["" if name.startswith("__index_level_") else name for name in table.column_names]
    order = sorted(range(len(names)), key=lambda j: bool(names[j]))  # pandas writes its index last.
    stored = (declared.pandas_metadata or {}).get("index_columns", [])
    order.sort(key=lambda j: table.column_names[j] not in stored)
    return Grid(
        Dialect("Parquet"),
        [names[j] for j in order],
        [cells[j] for j in order],
        np.arange(1, table.num_rows + 1),
        native={order.index(j) for j, column in enumerate(cells) if column.type != pa.string()},
        categories={order.index(j): levels for j, levels in categories.items()},
    )


def _unpacked_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return int(column.nbytes)
    sizes = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(size).as_py() or 0 for size in sizes)


def _plain(column: pa.ChunkedArray) -> Cells:
    """The column as numbers or as text."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    try:
        return as_text(column)
    except pa.ArrowException:  # Lists, records and raw bytes.
        return pa.array([None if value is None else str(value) for value in column.to_pylist()], pa.string())


def read_arff(text: bytes, encoding: str) -> Grid:
    import arff

    lines = [line.strip() for line in io.TextIOWrapper(io.BytesIO(text), "utf-8", newline=None)]
    start = next((i for i, line in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    numbered = [i + 1 for i in range(start + 1, len(lines)) if lines[i] and lines[i][0] != "%"]
    for i in range(start):
        if lines[i].startswith("@"):
            # The library knows no dates, cuts 1.5 in an integer column to 1, and wants spaces, not tabs.
            line = re.sub(r"""(?i)^(@attribute\s+('.*?'|".*?"|\S+)\s+)date\b.*""", r"\1string", lines[i])
            lines[i] = re.sub(r"(?i)\s(integer|real|numeric)\s*([\[(%].*)?$", " real", line).replace(
                "\t", " "
            )
    unread = iter(lines)
    try:
        with damaged("ARFF file", ValueError):
            content = arff.load(unread, return_type=arff.DENSE_GEN)
        attributes = content["attributes"]
        limits.check_shape(len(numbered), len(attributes))
        rows = ([_arff_text(value) for value in row] for row in content["data"])
        cells, at = collect(zip(numbered, rows, strict=True), len(attributes))
    except arff.ArffException as error:
        line_number = len(lines) - sum(1 for _ in unread)
        fault = re.sub(r",? (at|in) line -?\d+", "", str(error)).rstrip(".")
        raise ValueError(
            f"This ARFF file has a fault on line {line_number} ({fault}). Correct it there."
        ) from None
    return Grid(
        Dialect("ARFF", encoding=encoding),
        [name for name, _ in attributes],
        cells,
        at,
        native=range(len(attributes)),
        categories={j: () for j, (_, kind) in enumerate(attributes) if isinstance(kind, list)},
    )


def _arff_text(value: str | float | None) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value or "")


def read_libsvm(text: bytes, encoding: str) -> Grid:
    from sklearn.datasets import load_svmlight_file

    lines = text.splitlines()
    starts = {i: line.partition(b"#")[0].split(None, 1)[:1] for i, line in enumerate(lines, start=1)}
    labels = {i: start[0].decode() for i, start in starts.items() if start}
    with damaged("libsvm file", ValueError, OverflowError):
        # Columns are named by the file's own indices, so that new rows line up whichever indices they use.
        sparse, _ = load_svmlight_file(io.BytesIO(b"\n".join(lines)), zero_based=True)
    first = 0 if (sparse.indices == 0).any() else 1
    limits.check_shape(sparse.shape[0], sparse.shape[1] - first + 1)
    dense = sparse.toarray(order="F")
    return Grid(
        Dialect("libsvm", encoding=encoding),
        [LIBSVM_TARGET, *(f"feature_{j}" for j in range(first, dense.shape[1]))],
        [pa.array(labels.values(), pa.string()), *(pa.array(column) for column in dense.T[first:])],
        np.array(list(labels), dtype=np.intp),
        native=range(dense.shape[1] + 1),
    )
