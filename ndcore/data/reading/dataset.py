"""The second stage of reading: a table's columns get their roles."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.dataset import Dataset
from ndcore.data.reading.columns import MAX_CATEGORIES, Column
from ndcore.data.reading.errors import Ambiguity, OptionError, listing
from ndcore.data.reading.features import as_frame, read_categories, unhelpful, unusable
from ndcore.data.reading.files import Source
from ndcore.data.reading.options import ColumnKey, Kind, ReadOptions
from ndcore.data.reading.report import ColumnReport, Report, Role, find_bad_cells, report_column
from ndcore.data.reading.table import Table, read_table
from ndcore.data.reading.target import NO_LABEL, as_series, read_outcome
from ndcore.data.reading.typed_formats import LIBSVM_TARGET


def read_dataset(
    source: Source,
    target: ColumnKey | None = None,
    *,
    name: str | None = None,
    features: Iterable[ColumnKey] | None = None,
    kinds: Mapping[ColumnKey, Kind] | Iterable[tuple[ColumnKey, Kind]] | None = None,
    group: ColumnKey | None = None,
    order: Iterable[object] | None = None,
    merge_case: bool | None = None,
    na_is_class: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
) -> Dataset:
    """Read a table to learn from: delimited text (also gzipped), a spreadsheet, Parquet, ARFF or libsvm.

    The reader decides whatever is left as None. Where the file is ambiguous it raises ``Ambiguity``, a
    ``ValueError`` that names the option to set. Columns are given by name or by position from 0.

    Parameters
    ----------
    source : path, bytes or binary file
        The file. Its content tells the format.
    target : str or int, optional
        The column of classes, by default the last.
    name : str, optional
        The file's name, where ``source`` has none.
    features : list, optional
        The columns to learn from, by default all but IDs, constants, dates and free text.
    kinds : dict, optional
        "number", "words", "date" or "text" for any column.
    group : str or int, optional
        A column such as the patient, whose rows must stay in one fold.
    order : list, optional
        The classes from lowest to highest, if they have an order.
    merge_case, na_is_class : bool, optional
        Whether labels that differ only by letter case are one class, and whether the label NA is a class.
    separator, decimal, encoding : str, optional
        How delimited text is written. The separator " " stands for any run of spaces.
    header : int, optional
        The line of the column names, counted from 1, or 0 if there are none.
    sheet : str or int, optional
        A workbook's sheet.

    Returns
    -------
    Dataset
        The rows that have a label. Its ``report`` says how the file was read and what was left out.

    Examples
    --------
    >>> data = read_dataset(b"id;weight;kind\\n1;1,5;apple\\n2;?;pear\\n3;2,25;pear\\n")
    >>> data.X["weight"].tolist(), data.y.tolist(), data.report.columns_left_out
    ([1.5, nan, 2.25], ['apple', 'pear', 'pear'], {'id': 'an ID'})
    """
    given = {key: value for key, value in locals().items() if key not in ("source", "name")}
    options = ReadOptions(**given)
    return build_dataset(read_table(source, options, name=name), options)


def default_target(table: Table) -> str:
    """The last column that is not empty, or a libsvm file's labels."""
    if table.dialect.format == "libsvm":
        return LIBSVM_TARGET
    filled = (column for column in reversed(table.columns) if column.kind != "empty")
    return next(filled, table.columns[-1]).name


def build_dataset(table: Table, options: ReadOptions | None = None) -> Dataset:
    """Give each column of a table its role. This is quick: the file is not split again."""
    options = options or ReadOptions()
    if len(table.columns) < 2:
        raise OptionError(
            "The file has only one column, and it takes a column of classes and at least one to learn from. "
            "If it has more, choose what separates them.",
            "separator",
        )
    kinds = {table.find(key, "kinds").name: kind for key, kind in options.kinds or ()}
    columns = (replace(c, kind=kinds[c.name]) if c.name in kinds else c for c in table.columns)
    table = replace(table, columns=tuple(columns))
    target = table.find(default_target(table) if options.target is None else options.target, "target")
    outcome = read_outcome(table, target, options, kinds.get(target.name) == "words" or bool(options.order))
    y = as_series(outcome.labels, target.name, options.order or target.order)
    rows, roles, notes = outcome.rows, dict(outcome.roles), list(outcome.notes)
    reasons = _reasons(table, options, roles, rows, set(kinds))
    features = [column for column in table.columns if column.name not in roles and not reasons[column.name]]
    if not features:
        why = listing(f"{name}: {reason}" for name, reason in reasons.items())
        raise OptionError(f"No column is left to learn from ({why or 'there is no other'}).", "features")
    values: dict[str, Floats | pd.Categorical] = {}
    for column in features:
        roles[column.name] = "feature"
        if column.kind == "number":
            values[column.name] = table.numbers_checked(column).numbers[rows]
        else:
            words, merged = read_categories(column, rows, options.merge_case)
            values[column.name] = words.categorical(column.order)
            notes += merged
    if options.target is None:
        _check_default_target(table, target)

    bad_cells = find_bad_cells((column for column in features if column.kind == "number"), table.lines)
    labels = ColumnReport(target.name, "words", "target", len(table.lines) - len(y))
    report = Report(
        dialect=table.dialect,
        columns=tuple(labels if c is target else report_column(c, roles, reasons) for c in table.columns),
        class_counts=y.value_counts(sort=False).to_dict(),
        rows_left_out=outcome.rows_left_out,
        bad_cells=bad_cells[~bad_cells["line"].isin(outcome.rows_left_out.get(NO_LABEL, ()))],
        notes=tuple(notes),
    )
    return Dataset(as_frame(values, len(y)), y, outcome.groups, table.stem, table.lines[rows], report)


def _reasons(
    table: Table, options: ReadOptions, roles: Mapping[str, Role], rows: Ints | slice, declared: set[str]
) -> dict[str, str]:
    """For each column that has no role yet, why it is left out, or "" if it is a feature."""
    free = [column for column in table.columns if column.name not in roles]
    chosen = {table.find(key, "features").name for key in options.features or ()}
    reasons = {}
    for column in free:
        if options.features is not None and column.name not in chosen:
            reason = "not chosen"
        else:
            reason = unusable(column) or ""
            if reason and column.name in chosen:
                raise OptionError(
                    f"The column {column.name!r} cannot be learned from as it is ({reason}). "
                    "Leave it out, or set its kind to words or number.",
                    "kinds",
                )
            if not reason and column.name not in chosen and column.name not in declared:
                reason = unhelpful(table, column, rows) or ""
        if not reason and column.kind == "words" and len(column.words.levels) > MAX_CATEGORIES:
            raise OptionError(
                f"The column {column.name!r} has {len(column.words.levels):,} categories, and the limit is "
                f"{MAX_CATEGORIES:,}. Leave it out.",
                "features",
            )
        reasons[column.name] = reason
    return reasons


def _check_default_target(table: Table, target: Column) -> None:
    """Ask, rather than take the last column, where another one is plainly named as the classes."""
    plain = ("class", "label", "target")
    named = [column for column in table.columns if column.name.lower() in plain and column.kind != "text"]
    if named and target not in named and len(np.unique(named[0].numbers[:500])) <= 50:
        raise Ambiguity(
            f"The classes may be in the column {named[0].name!r} or in the last column, {target.name!r}.",
            "target",
            {column.name: listing(column.words.levels, 3) for column in (named[0], target)},
        )
