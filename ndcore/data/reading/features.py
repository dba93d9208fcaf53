"""Which columns to learn from, and those columns as one frame."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import listing
from ndcore.data.reading.identifiers import IDENTIFIER, ROW_NUMBER, identifier_reason
from ndcore.data.reading.options import KINDS
from ndcore.data.reading.spelling import likeness
from ndcore.data.reading.table import Table
from ndcore.data.reading.words import Words, without_gaps


def unusable(column: Column) -> str | None:
    """Why no learner can take a column of this kind, or None."""
    if column.kind == "text":
        sample = [cell for cell in column.cells[:50].to_pylist() if cell]
        spaced = 2 * sum(" " in str(cell).strip() for cell in sample) > len(sample)
        return KINDS["text"] if spaced else "an ID, or too many different values"
    return {"date": KINDS["date"], "empty": "empty"}.get(column.kind)


def unhelpful(table: Table, column: Column, rows: Ints | slice) -> str | None:
    """Why a column of numbers or categories is left out unless it is asked for, or None."""
    values = column.numbers[rows] if column.kind == "number" else None
    if values is None:
        codes = column.words.codes[rows]
        constant = (codes == codes[0]).all()
    else:
        # A gap beside a single value is information, as in a column of ones and blanks.
        varies = values[0] != values[-1] and not np.isnan(values[0])
        constant = not varies and ((values == values[0]).all() or np.isnan(values).all())
    if constant:
        return "the same in every row"
    first = column is table.columns[0]
    if first and not column.named and table.dialect.header != 0 and _is_index(column, values):
        return IDENTIFIER if values is None else ROW_NUMBER
    return identifier_reason(column, None if values is None else column.numbers, first)


def _is_index(column: Column, values: Floats | None) -> bool:
    """Whether the nameless first column of a table with names is the index that pandas or R wrote."""
    if values is None:
        return len(column.words.levels) == len(column.cells)
    return bool((values == np.floor(values)).all() and len(np.unique(values)) > min(len(values) / 2, 20))


def read_categories(column: Column, rows: Ints | slice, merge_case: bool | None) -> tuple[Words, list[str]]:
    """A column's categories, and a note if some were merged.

    Green and green are one word, but short codes such as Aa and aa often differ on purpose.
    """
    words = without_gaps(column.words, column.order).take(rows)
    groups = [] if merge_case is False or column.order else words.lookalikes()
    same = [group for group in groups if merge_case or len(group[0]) > 2 or likeness(group[0]) == "no"]
    apart = [group for group in groups if group not in same]
    notes = [
        f"In {column.name!r}, {'; '.join(listing(group) for group in found[:3])} count as {outcome}."
        for found, outcome in ((same, "the same"), (apart, "different"))
        if found
    ]
    return words.merged(same), notes


def as_frame(columns: Mapping[str, Floats | pd.Categorical], rows: int) -> pd.DataFrame:
    """The columns in order. A wide table's numbers share one block, so that taking its rows is one copy."""
    numbers = {name: values for name, values in columns.items() if isinstance(values, np.ndarray)}
    if len(numbers) <= 100:
        owned = {name: np.require(values, np.float64, "W") for name, values in numbers.items()}
        return pd.DataFrame({**columns, **owned}, copy=False)
    block = np.array(list(numbers.values()), dtype=np.float64).reshape(len(numbers), rows)
    frame = pd.DataFrame(block.T, columns=pd.Index(list(numbers), dtype="str"), copy=False)
    if len(numbers) == len(columns):
        return frame
    words = pd.DataFrame({name: values for name, values in columns.items() if name not in numbers})
    return pd.concat([frame, words], axis=1)[list(columns)]
