"""Tables whose columns have types: data frames of pandas, Polars or Arrow, and Parquet files."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ndcore.data.reading import limits
from ndcore.data.reading.files import damaged
from ndcore.data.reading.grid import Cells, Dialect, Grid, as_text


def as_pandas(frame: Any) -> pd.DataFrame:
    """A frame of any library. Whole numbers beside a gap stay whole, as long IDs must."""
    if isinstance(frame, pd.DataFrame):
        return frame
    frame = frame.collect() if hasattr(frame, "collect_schema") and hasattr(frame, "collect") else frame
    with damaged("data frame", pa.ArrowException):
        table = pa.table(frame)
    converted = table.to_pandas()
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_integer(column.type) and column.null_count:
            converted[name] = pd.array(column.to_pylist())
    return converted


def read_frame(frame: Any, dialect: Dialect | None = None) -> Grid:
    """A frame's columns, after the levels of its index that have a name."""
    frame = as_pandas(frame)
    limits.check_shape(*frame.shape)
    levels = [frame.index.get_level_values(i) for i, name in enumerate(frame.index.names) if name is not None]
    stored = [pd.Series(level) for level in levels if level.name not in frame.columns]
    stored += [column for _, column in frame.items()]
    cells = [_cells(column, spell_booleans=dialect is None) for column in stored]
    categories = {
        j: tuple(as_text(_cells(pd.Series(kind.categories), dialect is None)).to_pylist())
        * bool(kind.ordered)
        for j, column in enumerate(stored)
        if isinstance(kind := column.dtype, pd.CategoricalDtype)
    }
    names = [str(column.name) for column in stored]
    native = {j for j, column in enumerate(cells) if column.type != pa.string()}
    lines, dialect = np.arange(1, len(frame) + 1), dialect or Dialect("data frame")
    return Grid(dialect, names, cells, lines, categories=categories, native=native, stored=stored)


def _cells(column: pd.Series, spell_booleans: bool) -> Cells:
    """The column as numbers or as text. Python spells True, and Parquet true."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    try:
        cells = pa.array(column, from_pandas=True)
        cells = cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells
        if pa.types.is_boolean(cells.type) and spell_booleans:
            return pc.if_else(cells, "True", "False")
        return (
            cells if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) else as_text(cells)
        )
    except (pa.ArrowException, OverflowError):  # Mixed types, lists, records and raw bytes.
        return pa.array(column.map(str, na_action="ignore"), pa.string(), from_pandas=True)


def load_parquet(raw: bytes) -> pa.Table:
    """The table, provided that it stays within the limits once it is unpacked."""
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(pa.BufferReader(raw))
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    limits.check_unpacked(sum(group.total_byte_size for group in groups))
    # Arrow ends the process if it is asked about a damaged chunk, so it is asked only where rows do not tell.
    lists = [j for j in range(metadata.num_columns) if metadata.schema.column(j).max_repetition_level]
    cells = sum(group.num_rows for group in groups) * metadata.num_columns
    limits.check_unpacked(8 * max(cells, sum(group.column(j).num_values for group in groups for j in lists)))
    # Repeated text stays packed until its full size is known.
    paths = [metadata.schema.column(j).path for j in range(metadata.num_columns)]
    packed = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=paths).read()
    limits.check_unpacked(sum(map(_unpacked_size, packed.columns)))
    return packed.cast(metadata.schema.to_arrow_schema())


def read_parquet(raw: bytes) -> Grid:
    with damaged("Parquet file", pa.ArrowException, OSError, KeyError, TypeError):
        table = load_parquet(raw)
        frame = table.to_pandas(integer_object_nulls=True, split_blocks=True)
        # Arrow gives categories that are numbers back as plain numbers. pandas noted what they were.
        for noted in (table.schema.pandas_metadata or {}).get("columns", []):
            column = frame.get(noted["name"])
            if noted["pandas_type"] == "categorical" and column is not None and column.dtype != "category":
                frame[noted["name"]] = pd.Categorical(column, ordered=noted["metadata"]["ordered"])
    pa.default_memory_pool().release_unused()  # Decoding takes as much again as the table.
    return read_frame(frame, Dialect("Parquet"))


def _unpacked_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return int(column.nbytes)
    sizes = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(size).as_py() or 0 for size in sizes)
