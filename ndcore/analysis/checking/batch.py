"""One file of later rows, as a check keeps it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ndcore.analysis.answers import own_columns
from ndcore.analysis.new_cases import as_cases
from ndcore.analysis.source import Source, group_name, outline_of, report_of, target_name
from ndcore.data.dataset import Dataset
from ndcore.data.labels import MERGED
from ndcore.data.order import as_frame
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import OptionError, counted, listing
from ndcore.data.reading.features import TOO_MANY
from ndcore.data.reading.identifiers import IDENTIFIER, IN_FILE_ORDER, identifier_reason
from ndcore.data.reading.options import ColumnKey, ReadOptions
from ndcore.data.reading.report import Report
from ndcore.data.reading.spelling import NO_NUMBER, NO_VALUE, likeness
from ndcore.data.reading.table import Table, read_table
from ndcore.data.reading.target import whole
from ndcore.data.reading.words import without_gaps
from ndcore.posteriors.table import Posteriors

_LABELS = "(true class)"
FACTS = ("label", "id", "group", "date")
_NOT_YET = NO_NUMBER | {"pending", "tbd", "tbc", "awaited", "not known"}
_OUR_OWN = re.compile(r"(ndcore_)?(answer|likeliest|size|(in|p)\(.*\))")


@dataclass(frozen=True, eq=False)
class Batch:
    """``X`` has what the model answers from, and ``facts`` each row's label, ID, group and date, where known.

    ``id_column`` names the column of the IDs. ``notes`` tell what could not be used.
    """

    name: str
    X: pd.DataFrame
    facts: pd.DataFrame
    id_column: str | None
    notes: tuple[str, ...]


def spelled(column: Column, known: Iterable[str] = ()) -> pd.Series:
    """A column as text that can be compared between files, with gaps as missing."""
    words = without_gaps(column.words, known).renamed(lambda word: None if word in NO_VALUE else whole(word))
    return pd.Series(words.categorical()).astype("str")


def _labelled(rows: Source) -> pd.DataFrame:
    """A table or probabilities as one frame, with the true classes and the other columns beside them."""
    if isinstance(rows, Dataset):
        frame, labels = as_frame(rows.X).reset_index(drop=True), np.asarray(rows.y)
    else:
        frame, labels = pd.DataFrame(rows.proba, columns=rows.names), rows.classes[rows.y]
    others = own_columns(rows, getattr(rows, "row", np.arange(len(labels))))
    groups = rows.groups.reset_index(drop=True) if isinstance(rows.groups, pd.Series) else None
    whole = pd.concat([frame, others, groups, pd.Series(labels, name=_LABELS)], axis=1)
    return whole.loc[:, ~whole.columns.duplicated()]


def read_batch(
    new: Any, source: Source, options: ReadOptions | None = None, name: str | None = None
) -> Batch:
    """Later rows, read as ``source`` was. ``options.target`` names their labels, if not as in training."""
    options, outline = options or ReadOptions(), outline_of(source)
    name = name or (Path(new).name if isinstance(new, str | Path) else "new rows")
    if isinstance(new, Dataset | Posteriors):
        new, options = _labelled(new), replace(options, target=_LABELS)
    cases, report = as_cases(new, source, options.for_table()), report_of(source)
    used = {
        likeness(str(each))
        for each in (as_frame(outline.X).columns if outline else getattr(report, "match", source.names))
    }
    others = cases.given.loc[:, [likeness(str(each)) not in used for each in cases.given.columns]]
    facts, notes, id_column = pd.DataFrame(index=range(len(others)), columns=FACTS, dtype="str"), [], None
    if not len(others):
        raise ValueError(f"{name} has no rows.")
    table = read_table(others.assign(**{"": 0}))  # The file may have no other column, and a table needs one.

    asked = options.target
    target = table.get(str(target_name(source)) if asked is None else _named(asked, cases.given, others))
    if target is not None:
        facts["label"] = _labels(target, source.names)
    else:
        _ask_about_labels(table, source.names)
    grouped_by = group_name(source)
    if (group := table.get(str(grouped_by))) is not None:
        facts["group"] = spelled(group)
    elif grouped_by is not None:
        notes.append(f"It has no column {grouped_by!r}, so each row counts as independent.")
    free = [column for column in table.columns if column is not target and column is not group]
    if ids := _id_column(table, free, report):
        facts["id"], id_column = spelled(ids), ids.name
    dates = {}
    for column in [column for column in free if column.kind == "date"][:10]:
        try:
            dates[column.name] = days_of(column)
        except ValueError as error:
            notes.append(str(error))
    if dates:
        latest = max(dates, key=lambda name: max(dates[name].dropna(), default=""))
        facts["date"] = dates[latest]
        notes += [f"Periods go by {latest!r}, which has the latest dates."] * (len(dates) > 1)
    answered = cases.remarks.answered
    if not answered.all():
        notes.append(f"Left out {counted(int((~answered).sum()), 'row')} that cannot be answered.")
    X, facts = cases.answerable.reset_index(drop=True), facts[answered].reset_index(drop=True)
    return Batch(name, X, facts, id_column, tuple(notes))


def _named(key: ColumnKey, given: pd.DataFrame, others: pd.DataFrame) -> str:
    """The name of the column of true classes, from its name or its position in the file."""
    names, free = list(map(str, given.columns)), {likeness(str(name)): str(name) for name in others.columns}
    by_position = str(key) not in names and str(key).removeprefix("-").isdecimal()
    name = names[int(key)] if by_position and -len(names) <= int(key) < len(names) else str(key)
    if likeness(name) not in free:
        rest = f"Those that the model does not use are {listing(free.values(), 20) or 'none'}."
        raise OptionError(f"The true classes cannot be in a column {name!r}. {rest}", "target")
    return free[likeness(name)]


def _labels(column: Column, classes: list[str]) -> pd.Series:
    """The true classes. A word that stands for "not known yet" is none, unless a class has that name."""
    labels, known = spelled(column, classes), set(map(likeness, _members(classes)))
    waiting = [word for word in labels.dropna().unique() if word.casefold() in _NOT_YET]
    return labels.mask(labels.isin([word for word in waiting if likeness(word) not in known]))


def _members(classes: list[str]) -> list[str]:
    return [*classes, *(member for name in classes for member in name.split(MERGED))]


def _ask_about_labels(table: Table, classes: list[str]) -> None:
    """Ask, rather than go on without labels, where a column of another name holds the classes."""
    found, known = {}, set(map(likeness, _members(classes)))
    for column in table.columns[:200]:
        if column.kind in ("words", "number") and not _OUR_OWN.fullmatch(column.name):
            levels = set(_labels(column, classes).dropna())
            if len(levels) > 1 and all(likeness(level) in known for level in levels):
                found[column.name] = listing(sorted(levels), 3)
    if found:
        cause = "No column has the name of the true class in training, but one holds such classes."
        raise OptionError(cause, "target", found)


def _id_column(table: Table, free: list[Column], report: Report | None) -> Column | None:
    """The column that seems to name each case."""
    known = {
        name
        for name, reason in (report.columns_left_out if report else {}).items()
        if reason in (IDENTIFIER, IN_FILE_ORDER, TOO_MANY)
    }
    one_class = np.zeros(len(table.lines), dtype=np.intp)
    for column in sorted(free[:200], key=lambda column: column.name not in known):
        if column.kind in ("number", "words", "text") and column.named:
            named = identifier_reason(column, slice(None), one_class, False) == IDENTIFIER
            if (named or column.name in known) and 2 * len(column.words.levels) >= len(table.lines):
                return column
    return None


def days_of(column: Column) -> pd.Series:
    """Dates as 2026-03-01. Day and month are in the one order that every cell allows."""
    if not np.isnan(column.numbers).all() and not len(column.numerals.bad):
        return pd.Series(pd.to_datetime(column.numbers, unit="D", origin="1899-12-30")).dt.strftime(
            "%Y-%m-%d"
        )
    cells = spelled(column)
    parts = cells.str.extract(r"^(\d\d?)([-/.])(\d\d?)[-/.]\d{2,4}").dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    dayfirst = bool((first > 12).any() or (parts[1] == ".").any())
    either = len(parts) and not dayfirst and not (second > 12).any() and (first != second).any()
    if either or cells.str.fullmatch(r"\d\d-\d\d-\d\d").any():
        raise ValueError(
            f"The dates in {column.name!r}, such as {cells[parts.index[0]]}, could be read in two ways. "
            "Write them as 2026-03-01 to see recall over time."
        )
    local = cells.str.replace(r"(?i)(?<=\d)[t ,]+\d\d?:\d\d.*", "", regex=True)
    days = pd.to_datetime(local, format="mixed", errors="coerce")
    if dayfirst:
        days[parts.index] = pd.to_datetime(local[parts.index], format="mixed", dayfirst=True, errors="coerce")
    return days.dt.strftime("%Y-%m-%d")
