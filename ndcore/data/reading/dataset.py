"""The second stage of reading: a table's columns get their roles."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from pandas.api.extensions import ExtensionArray

from ndcore.arrays import Floats
from ndcore.data.dataset import Dataset
from ndcore.data.reading.columns import may_be_days
from ndcore.data.reading.errors import OptionError, listing
from ndcore.data.reading.features import as_frame, read_categories, read_text
from ndcore.data.reading.options import ColumnKey, Kind, ReadOptions, Role
from ndcore.data.reading.report import describe
from ndcore.data.reading.roles import find_roles
from ndcore.data.reading.table import Source, Table, read_table
from ndcore.data.reading.target import (
    as_series,
    check_classes,
    check_default_target,
    default_target,
    read_outcome,
)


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
    percent: bool | None = None,
    roles: Mapping[ColumnKey, Role] | Iterable[tuple[ColumnKey, Role]] | None = None,
) -> Dataset:
    """Read a table to learn from: delimited text, a spreadsheet, Parquet, NumPy, ARFF, libsvm or a frame.

    The reader decides whatever is left as None. Where the file is ambiguous it raises ``Ambiguity``, a
    ``ValueError`` that names the option to set. Columns are given by name or by position from 0.

    Parameters
    ----------
    source : path, bytes, binary file or DataFrame
        The file, which may be gzipped or zipped, or a frame of pandas or Polars. Content tells the format.
    target : str or int, optional
        The column of classes, by default the last.
    name : str, optional
        The file's name, where ``source`` has none.
    features : list, optional
        The columns to learn from, by default all but IDs, constants, dates and copies of the label. Free text
        is learned from if it is named, or if there is nothing else.
    roles : dict, optional
        "feature" or "left out" for single columns. The reader still decides about the others.
    kinds : dict, optional
        "number", "words", "date" or "text" for any column.
    group : str or int, optional
        A column such as the patient, whose rows must stay in one fold. By default, an ID that repeats.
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
    percent : bool, optional
        Whether a plain 25 in a column of percentages means 25%.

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
    if options.target is None:
        check_default_target(table, target)
    outcome = read_outcome(table, target, options)
    check_classes(table, outcome, kinds.get(target.name) == "words" or bool(options.order))
    y, rows = as_series(outcome.labels, target.name, options.order or target.order), outcome.rows
    roles = find_roles(table, outcome, options)
    features = [column for column in table.columns if roles.reasons.get(column.name) == ""]
    if not features:
        why = listing(f"{name}: {reason}" for name, reason in roles.reasons.items())
        raise OptionError(f"No column is left to learn from ({why or 'there is no other'}).", "features")
    values: dict[str, Floats | ExtensionArray] = {}
    notes, days = [*roles.notes], []
    for column in features:
        if column.kind == "number":
            values[column.name] = numbers = table.numbers(column)[rows]
            days += [column.name] * (column.name not in kinds and may_be_days(numbers))
        elif column.kind == "text":
            values[column.name] = read_text(column)[rows]
            notes.append(f"The column {column.name!r} is free text, and is learned from by its words.")
        else:
            words, merged = read_categories(column, rows, options.merge_case)
            values[column.name] = words.categorical(column.order)
            notes += merged
    if days and len(features) <= 200:
        notes.append(f"Read as numbers, but possibly dates in a spreadsheet's day numbers: {listing(days)}.")
    used: dict[str, Role] = dict.fromkeys(values, "feature")
    report = describe(
        table, outcome, used | roles.named(target), roles.reasons, y.value_counts(sort=False).to_dict(), notes
    )
    others = [
        column
        for column in table.columns
        if column is not target and (column.name not in values or column.dressed)
    ]
    carried = table.as_given(others).iloc[rows].reset_index(drop=True)
    return Dataset(as_frame(values, len(y)), y, roles.groups, table.stem, table.lines[rows], report, carried)
