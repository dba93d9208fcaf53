"""Tables as Parquet, with each column's name and any categories in the index."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ndcore.analysis.saving.archive import Entry, Writer
from ndcore.data.reading.frames import as_pandas, load_parquet
from ndcore.data.text import TEXT

_PLAIN = (str, int, float, bool)
_TYPES = (
    pa.types.is_primitive,
    pa.types.is_string,
    pa.types.is_large_string,
    pa.types.is_decimal,
    pa.types.is_null,
)


def _plain(value: Any) -> Any:
    """A name or category as JSON holds it."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if type(value) in _PLAIN else str(value)


def write_frame(frame: pd.DataFrame, writer: Writer) -> dict[str, Any]:
    columns, cells = [], {}
    for j, (name, column) in enumerate(frame.items()):
        about, cells[str(j)] = _write_column(column)
        columns.append({"name": _plain(name), **about})
    if not columns:
        return {"columns": [], "rows": len(frame)}
    pq.write_table(
        pa.table(cells), file := pa.BufferOutputStream(), compression="zstd", write_statistics=False
    )
    return {
        "columns": columns,
        "rows": len(frame),
        "cells": writer.add("parquet", file.getvalue().to_pybytes()),
    }


def _write_column(column: pd.Series) -> tuple[dict[str, Any], pa.Array]:
    if isinstance(kind := column.dtype, pd.CategoricalDtype):
        about = {"categories": list(map(_plain, kind.categories)), "ordered": bool(kind.ordered)}
        return {"kind": "categories", **about}, pa.array(column.cat.codes)
    if kind == TEXT:
        return {"kind": "text"}, pa.array(column)
    column = column.sparse.to_dense() if isinstance(kind, pd.SparseDtype) else column
    if kind != "object" or pd.api.types.infer_dtype(column) in (
        "string",
        "boolean",
        "date",
        "datetime",
        "empty",
    ):
        try:
            if any(test((cells := pa.array(column, from_pandas=True)).type) for test in _TYPES):
                return {"kind": "values"}, cells
        except pa.ArrowException:
            pass
    texts = [
        None if missing else json.dumps(_plain(value))
        for value, missing in zip(column, column.isna(), strict=True)
    ]
    return {"kind": "mixed"}, pa.array(texts, pa.string())


def read_frame(entry: Entry, rows: int | None = None) -> pd.DataFrame:
    """The table, which must have this many ``rows`` if that is given."""
    columns, count = entry.entries("columns"), entry.whole("rows", 0, 2**27)
    entry.require(rows in (None, count), "rows")
    if not columns:
        return pd.DataFrame(index=pd.RangeIndex(count))
    table = load_parquet(entry.part("cells")).replace_schema_metadata()
    entry.spend(table.nbytes)
    plain = all(any(test(kind) for test in _TYPES) for kind in table.schema.types)
    entry.require(plain and table.shape == (count, len(columns)), "cells")
    table.validate(full=True)
    frame = as_pandas(table.rename_columns(list(map(str, range(len(columns))))))
    for j, column in enumerate(columns):
        if restore := column.kind(
            {"values": None, "categories": _categories, "mixed": _mixed, "text": _text}
        ):
            frame[str(j)] = restore(column, frame[str(j)])
    return frame.set_axis([column.get("name", *_PLAIN) for column in columns], axis=1).copy()


def _categories(entry: Entry, codes: pd.Series) -> pd.Categorical:
    categories = entry.listed("categories", *_PLAIN)
    entry.require(codes.dtype.kind == "i" and len(set(categories)) == len(categories), "categories")
    entry.require(
        codes.empty or (codes.notna().all() and -1 <= codes.min() <= codes.max() < len(categories)), "cells"
    )
    return pd.Categorical.from_codes(codes, categories, entry.flag("ordered"))


def _text(entry: Entry, cells: pd.Series) -> pd.Series:
    return cells.astype("str").astype(TEXT)


def _mixed(entry: Entry, texts: pd.Series) -> pd.Series:
    values = [json.loads(text) if isinstance(text, str) else None for text in texts]
    entry.require(all(value is None or type(value) in _PLAIN for value in values), "cells")
    return pd.Series(values, dtype=object)
