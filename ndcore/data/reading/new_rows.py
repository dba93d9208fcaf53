"""Rows to predict for, read in the way that the training file was."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ndcore.arrays import Floats, Ints
from ndcore.data.dataset import Dataset
from ndcore.data.order import is_frame
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import counted, listing
from ndcore.data.reading.features import as_frame, read_text
from ndcore.data.reading.files import as_utf8, binary_format, load_bytes
from ndcore.data.reading.grid import Dialect
from ndcore.data.reading.numerals import read_in_unit
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.remarks import Remarks, review_rows
from ndcore.data.reading.report import Report, describe_losses, find_bad_cells
from ndcore.data.reading.spelling import likeness
from ndcore.data.reading.table import Source, Table, read_table
from ndcore.data.reading.target import whole
from ndcore.data.reading.words import without_gaps
from ndcore.data.text import TEXT

_Unseen = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, eq=False, repr=False)
class NewRows:
    """``X`` has the training columns. ``given`` has all the file's columns in their types, such as numbers.

    ``used`` names those that ``X`` was made of. ``unseen`` has each column's categories that training lacked;
    they stay in ``X``. ``remarks`` has what to say of each row. The rest is as in ``Table`` and ``Report``.
    """

    X: pd.DataFrame
    given: pd.DataFrame
    used: tuple[str, ...]
    lines: Ints
    remarks: Remarks
    dialect: Dialect
    unseen: _Unseen
    bad_cells: pd.DataFrame
    skipped: Mapping[str, Ints]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join(
            [f"{counted(len(self.X), 'new row')}, with {listing(self.X.columns, 5)}.", *self.messages()]
        )

    @property
    def carried(self) -> pd.DataFrame:
        """The file's other columns, such as IDs."""
        return self.given.drop(columns=list(self.used))

    def messages(self) -> list[str]:
        """What the user should know, in a few sentences of plain text."""
        unseen = [f"Not seen in training, in {name!r}: {listing(new)}." for name, new in self.unseen.items()]
        losses = describe_losses(self.skipped, self.bad_cells)
        return [*losses, *unseen, *self.notes, *self.remarks.messages(self.lines)]


def read_new_rows(
    source: Source,
    data: Dataset,
    options: ReadOptions | None = None,
    *,
    name: str | None = None,
    **reading: Any,
) -> NewRows:
    """Read rows to predict for, in the way that the training file was read.

    Parameters
    ----------
    source : path, bytes, binary file or DataFrame
        The new rows, which need no labels. Their columns may be in any order.
    data : Dataset
        The training table.
    options : ReadOptions, optional
        The file's ``separator``, ``decimal``, ``percent``, ``encoding``, ``header`` or ``sheet``.
    name : str, optional
        The file's name, where ``source`` has none.
    **reading
        Any of those options as a keyword, such as ``percent=True``.

    Returns
    -------
    NewRows
        ``X`` has the training columns and ``carried`` the others. ``messages()`` tells of any doubts.

    Examples
    --------
    >>> from ndcore.data.reading.dataset import read_dataset
    >>> data = read_dataset(b"size,ward,class\\n1.5,A,x\\n2.5,7,y\\n3.5,A,y\\n")
    >>> new = read_new_rows(b"id,ward,size\\n007,7,2\\n", data)
    >>> new.X.to_dict("records"), new.carried.to_dict("records")
    ([{'size': 2.0, 'ward': '7'}], [{'id': '007'}])
    """
    data = data if data.X.ndim == 2 else replace(data, X=data.X.to_frame())
    wanted = [str(column) for column in data.X.columns]
    options = replace(options or ReadOptions(), **reading)
    if len(wanted) == 1 and data.only_text:
        source, name = _one_text_a_line(source, name, wanted[0], options)
    table, found = read_like(source, wanted, data.report, options, name)
    values: dict[str, Floats | ExtensionArray] = {}
    numeric, unseen = [], {}
    largest = dict(zip(data.X.columns[data.profile.numeric], data.profile.high, strict=True))
    for (label, dtype), key in zip(data.X.dtypes.items(), wanted, strict=True):
        if key not in found:
            values[key] = np.zeros(len(table.lines))  # libsvm does not write its zeros.
        elif pd.api.types.is_numeric_dtype(dtype):
            numeric.append(column := _in_training_unit(found[key], key, data.report, table.dialect.decimal))
            values[key] = numbers_like(table, column, key, data.report, largest[label])
        elif dtype == TEXT:
            values[key] = read_text(found[key])
        else:
            values[key], new = _categories_like(found[key], data.X[label])
            if new:
                unseen[key] = new
    X = as_frame(values, len(table.lines)).set_axis(data.X.columns, axis=1)
    remarks = review_rows(X, data.profile)
    for column in numeric:
        for row in column.numerals.bad.tolist():
            remarks.add([row], f"{listing([column.cell(row).strip()])} in {column.name!r} is not a number.")
    return as_new_rows(X, table, found, remarks, unseen, numeric)


def read_like(
    source: Source, wanted: list[str], trained: Report | None, options: ReadOptions | None, name: str | None
) -> tuple[Table, dict[str, Column]]:
    """A table of new rows, and its column for each of the ``wanted`` names."""
    unnamed = trained is not None and trained.dialect.header == 0
    names = [column.name for column in trained.columns] if trained else wanted
    table = read_table(source, options, name=name, expected=() if unnamed else names)
    if trained and unnamed and table.dialect.header == 0:
        return table, _by_position(table, wanted, trained)
    found = {key: column for key in wanted if (column := table.get(key))}
    if (
        table.dialect.format == "NumPy"
        and len(found) < len(wanted)
        and (block := _of_array(table, wanted, trained))
    ):
        return table, block
    # A name in another letter case must not take the column of a feature that has exactly that name.
    exact = set(wanted)
    found = {key: column for key, column in found.items() if column.name == key or column.name not in exact}
    sparse = table.dialect.format == "libsvm" and trained is not None and trained.dialect.format == "libsvm"
    if (absent := [key for key in wanted if key not in found]) and not sparse:
        has = "no column names" if table.dialect.header == 0 else f"the columns {listing(table.names)}"
        fix = "Remove the column names, as in the training file." if unnamed else "Add or rename them."
        if trained and trained.named("probability"):
            fix = f"This analysis answers from your model's probabilities, with one column a class. {fix}"
        raise ValueError(
            f"The new rows lack {counted(len(absent), 'column')} that the model needs: {listing(absent)}. "
            f"The file has {has}. {fix}"
        )
    return table, found


def _of_array(table: Table, wanted: list[str], trained: Report | None) -> dict[str, Column] | None:
    """An array's columns: by the classes that name them, or else in the order of the earlier array's."""
    named = {found[1]: c for c in table.columns if (found := re.fullmatch(r"[^(]*\((.*)\)", c.name))}
    if named:
        return {key: named[key] for key in wanted} if set(wanted) <= set(named) else None
    prefix = table.names[0].removesuffix("0")
    block = [column for j, column in enumerate(table.columns) if column.name == f"{prefix}{j}"]
    alike = trained and trained.dialect.format in ("NumPy", "arrays") and len(block) == len(wanted)
    return dict(zip(wanted, block, strict=True)) if alike else None


def _one_text_a_line(
    source: Source, name: str | None, column: str, options: ReadOptions
) -> tuple[Source, str | None]:
    """A .txt file as the cells of the model's one column of text, unless its first line names that column."""
    if is_frame(source):
        return source, name
    raw, name = load_bytes(source, name)
    if not name.lower().endswith(".txt") or options.separator or binary_format(raw):
        return raw, name
    lines = [line.decode().strip() for line in as_utf8(raw, options.encoding)[0].splitlines()]
    if not lines or likeness(column) in map(likeness, re.split("[\t,;|]", lines[0])):
        return raw, name
    return pd.DataFrame({column: [line or None for line in lines]}), name


def _by_position(table: Table, wanted: list[str], trained: Report) -> dict[str, Column]:
    """Files without names have all the training columns, all but the target, or only the wanted ones."""
    every = [column.name for column in trained.columns]
    target = set(trained.named("target"))
    columns = list(table.columns)
    while True:
        for names in (every, [name for name in every if name not in target], wanted):
            if len(names) == len(columns):
                found = dict(zip(names, columns, strict=True))
                return {name: found[name] for name in wanted}
        if columns[-1].kind != "empty" or len(columns) == 1:
            raise ValueError(
                f"The new rows have {counted(len(table.columns), 'column')} and no names. Give them the "
                f"{len(every)} columns of the training file, in the same order, with or without the classes."
            )
        columns.pop()


def _in_training_unit(column: Column, name: str, trained: Report | None, decimal: str | None) -> Column:
    """The column with its training unit taken off, however few of its cells have it."""
    unit = trained.units.get(name, "") if trained else ""
    if unit in ("", "%") or column.numerals.unit or not len(column.numerals.bad):
        return column
    numerals = read_in_unit(column.cells, unit, decimal)
    return replace(column, numerals=numerals, decimal=numerals.mark or decimal or ".")


def numbers_like(table: Table, column: Column, name: str, trained: Report | None, largest: float) -> Floats:
    """A column's numbers. Where the new file does not settle 1,234, a training file of its dialect does.

    ``largest`` is the largest value in training. If that is a share, 25% can only be 0.25.
    """
    before = trained.units.get(name, "") if trained else ""
    if (unit := column.numerals.unit) and unit.lower() != before.lower():
        raise ValueError(
            f"The new values of {column.name!r} end in {unit!r}, but in training they were "
            f"{f'in {before!r}' if before else 'plain numbers'}. Write them as in training."
        )
    if len(column.numerals.doubtful) and table.dialect.decimal is None and trained:
        alike = table.dialect.separator == trained.dialect.separator or len(table.columns) == 1
        if alike and trained.dialect.decimal:
            column = replace(column, decimal=trained.dialect.decimal)
    if before != "%":
        return table.numbers(column, in_percent=None if largest <= 1 else False)
    stored_shares = column.stored is not None and not (column.numbers > 2 * largest).any()
    return table.numbers(column, in_percent=None if stored_shares else True)


def as_new_rows(
    X: pd.DataFrame,
    table: Table,
    found: Mapping[str, Column],
    remarks: Remarks,
    unseen: _Unseen | None = None,
    numeric: Sequence[Column] = (),
) -> NewRows:
    """``X``, which was made of the columns ``found``, with the bad cells of the ``numeric`` ones."""
    for line, fault in table.faults.items():
        remarks.refuse(np.flatnonzero(table.lines == line), fault)
    used = set(found.values())
    given = table.as_given([c for c in table.columns if c in used or c.named or c.kind != "empty"], used)
    names, bad_cells = tuple(column.name for column in found.values()), find_bad_cells(numeric, table.lines)
    return NewRows(
        X,
        given,
        names,
        table.lines,
        remarks,
        table.dialect,
        unseen or {},
        bad_cells,
        table.skipped,
        table.notes,
    )


def _categories_like(column: Column, trained: pd.Series) -> tuple[pd.Categorical, tuple[str, ...]]:
    """The column in the training spelling of its categories, and those that training did not have."""
    dtype = trained.astype("category").dtype
    known = [str(level) for level in dtype.categories]
    exact = set(known)
    alike: dict[str, str | None] = {}
    for level in known:
        key = likeness(whole(level))
        alike[key] = None if key in alike else level
    # A spreadsheet strips the zeros from a code such as 007.
    alike = {key.lstrip("0"): level for key, level in alike.items() if key.isdecimal()} | alike
    words = without_gaps(column.words, known)
    words = words.renamed(lambda word: word if word in exact else alike.get(likeness(whole(word))) or word)
    new = tuple(level for level in words.levels if level not in exact)
    return words.categorical().set_categories([*known, *new], ordered=dtype.ordered), new
