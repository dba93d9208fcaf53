"""Which columns to learn from, and those columns as one frame."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ndcore.arrays import Floats, Ints
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import listing
from ndcore.data.reading.grid import as_text
from ndcore.data.reading.identifiers import IDENTIFIER, LOG_ODDS, ROW_NUMBER, identifier_reason
from ndcore.data.reading.options import KINDS
from ndcore.data.reading.spelling import likeness, says_guess
from ndcore.data.reading.table import Table
from ndcore.data.reading.words import Words, without_gaps
from ndcore.data.text import TEXT, is_prose

COPY = "a copy of the true class"
TOO_MANY = "an ID, or too many different values"


def unusable(column: Column) -> str | None:
    """Why a column of this kind is not learned from, or None. Free text can be asked for."""
    if column.kind == "text":
        return KINDS["text"] if is_prose(column.cells[:50].to_pylist()) else TOO_MANY
    if column.kind == "number" and np.isnan(column.numbers[0]) and np.isnan(column.numbers).all():
        return "no cell is a number"
    return {"date": KINDS["date"], "empty": "empty"}.get(column.kind)


def unhelpful(table: Table, column: Column, rows: Ints | slice, classes: Ints) -> str | None:
    """Why a column of numbers or categories is left out unless it is asked for, or None."""
    values = _values(column, rows)
    # A gap beside a single value is information, as in a column of ones and blanks.
    varies = values[0] != values[-1] and not np.isnan(values[0])
    if not varies and ((values == values[0]).all() or np.isnan(values).all()):
        return "the same in every row"
    first = column is table.columns[0]
    if first and not column.named and table.dialect.header != 0 and _is_index(column, values):
        return ROW_NUMBER if column.kind == "number" else IDENTIFIER
    return identifier_reason(column, rows, classes, first)


def _values(column: Column, rows: Ints | slice) -> Floats:
    """Its numbers, or a number for each of its words, with NaN for a gap."""
    if column.kind == "number":
        return column.numbers[rows]
    return np.where((codes := column.words.codes[rows]) < 0, np.nan, codes)


def _is_index(column: Column, values: Floats) -> bool:
    """Whether the nameless first column of a table with names is the index that pandas or R wrote."""
    if column.kind != "number":
        return len(np.unique(values)) == len(values)
    return bool((values == np.floor(values)).all() and len(np.unique(values)) > min(len(values) / 2, 20))


def copies_of_label(columns: list[Column], rows: Ints | slice, classes: Ints) -> list[str]:
    """The columns that repeat the class in other words, alone or as one yes-or-no column for each class.

    A feature that marks just one class of several, as feathers mark birds, is no copy.
    """
    counts = np.bincount(classes)
    arrangements = math.lgamma(len(classes) + 1) - sum(math.lgamma(count + 1) for count in counts)
    if arrangements < LOG_ODDS + math.lgamma(len(counts) + 1):
        return []
    copies, marks = [], {}
    for column in columns:
        if column.kind == "number" and len(pd.unique(column.numbers[:200])) > len(counts) + 2:
            continue
        codes, levels = pd.factorize(_values(column, rows), use_na_sentinel=False)
        if not 2 <= len(levels) <= len(counts) + 1:
            continue
        together = np.bincount(codes * len(counts) + classes, minlength=len(levels) * len(counts))
        together = together.reshape(len(levels), -1)
        if len(levels) > len(counts):  # Gaps hide some of the copy, or there is a stray value.
            together = np.delete(together, np.where(np.isnan(levels), -1, together.sum(axis=1)).argmin(), 0)
        served = together.max(axis=0)
        slips = together.sum() - served.sum()
        if together.sum() < len(classes) / 2 or slips > (len(classes) >= 40) + len(classes) // 100:
            continue
        owners = np.bincount(together.argmax(axis=0), minlength=len(together))
        if (served < 0.9 * together.sum(axis=0)).any():
            continue
        if (owners == 1).all():
            copies.append(column.name)
        elif len(owners) == 2 and owners.min() == 1:
            marks[column.name] = together[owners.argmin()].argmax()
    return copies + (list(marks) if len(set(marks.values())) == len(counts) else [])


def gives_away(column: Column, rows: Ints | slice, classes: Ints) -> str | None:
    """Why a column tells the class without being its copy: it is a guess at it, or divides it more finely."""
    if column.kind != "words" and not says_guess(column.name):
        return None
    codes, levels = pd.factorize(_values(column, rows), use_na_sentinel=False)
    shares = np.bincount(classes) / len(classes)
    if says_guess(column.name) and len(levels) <= len(shares):
        return "a model's guess"
    # By chance, each further row of a value would share its class only now and then.
    unlikely = (len(classes) - len(levels)) * -math.log(shares.max()) > 2 * LOG_ODDS
    if unlikely and len(pd.unique(codes * len(shares) + classes)) == len(levels):
        return "each of its values has only one class"
    return None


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


def read_text(column: Column) -> ExtensionArray:
    """A column's cells as free text to learn from."""
    return pd.array(as_text(column.cells).cast(TEXT.pyarrow_dtype), TEXT)


def as_frame(columns: Mapping[str, Floats | ExtensionArray], rows: int) -> pd.DataFrame:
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
