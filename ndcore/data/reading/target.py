"""The column of true classes."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ndcore.arrays import Ints
from ndcore.data.labels import encode_labels
from ndcore.data.reading import limits
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import Ambiguity, OptionError, counted, listing
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.report import Role
from ndcore.data.reading.spelling import MAYBE_NO_VALUE, NO_VALUE, likeness, may_be_gap, names_classes, tidy
from ndcore.data.reading.table import Table
from ndcore.data.reading.words import Words, is_region, without_gaps

NO_LABEL = "no label"
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


@dataclass(frozen=True, eq=False)
class Outcome:
    """The ``rows`` of a table that have a label, their labels and groups, and what to report about them."""

    rows: Ints | slice
    labels: Words
    groups: pd.Series | None
    roles: dict[str, Role]
    rows_left_out: dict[str, Ints]
    notes: tuple[str, ...]


def whole(label: str) -> str:
    """A label such as 2.0 as 2: programs add the zero when a column has a gap."""
    return re.sub(r"^([-+]?\d+)(\.0+|,00?)$", r"\1", label)


def read_labels(table: Table, column: Column, options: ReadOptions) -> Words:
    """Each row's label, with a gap where it has none."""
    if column.kind == "number" and len(np.unique(column.numbers[:5000])) > limits.MAX_CLASSES + 1:
        raise wrong_target(table, column, f"holds measurements, with over {limits.MAX_CLASSES:,} values")
    labels = column.words.renamed(lambda label: None if label in NO_VALUE else whole(label))
    if len(labels.levels) > limits.MAX_CLASSES + len(MAYBE_NO_VALUE):
        raise _too_many(table, column, labels)
    labels = _settle_na(table, labels, options.na_is_class)
    if options.merge_case is not False and (groups := labels.lookalikes()):
        if options.merge_case is None:
            pairs = "; ".join(" and ".join(map(repr, group)) for group in groups[:5])
            raise Ambiguity(
                f"Some labels differ only by letter case or a final period: {pairs}.",
                "merge_case",
                {True: "they are the same class", False: "they are different classes"},
            )
        labels = labels.merged(groups)
    if len(labels.levels) > limits.MAX_CLASSES:
        raise _too_many(table, column, labels)
    return labels


def _settle_na(table: Table, labels: Words, is_class: bool | None) -> Words:
    marks = [label for label in labels.levels if may_be_gap(label)]
    if not marks or is_class:
        return labels
    if is_class is None and not all(_NUMBER.fullmatch(label) or label in marks for label in labels.levels):
        # These formats have their own way to say that a value is missing.
        typed = table.dialect.format in ("ARFF", "Parquet")
        if typed or all(is_region(mark, labels.levels) for mark in marks):
            return labels
        first = table.lines[np.argmax(labels.codes == labels.levels.index(marks[0]))]
        raise Ambiguity(
            f"The label {listing(marks)}, first on line {first}, may be a class or may mean no label.",
            "na_is_class",
            {True: "it is a class", False: "leave those rows out"},
        )
    return labels.renamed(lambda label: None if label in marks else label)


def check_classes(table: Table, column: Column, labels: Words, declared: bool) -> None:
    """Refuse a target that does not hold classes. One ``declared`` as categories needs only two of them."""
    classes, rows = len(labels.levels), int(np.count_nonzero(labels.codes >= 0))
    if classes < 2:
        fault = f"has only one class, {listing(labels.levels)}" if classes else "is empty"
        raise wrong_target(table, column, f"{fault}, and it takes at least two classes")
    if declared:
        return
    if column.kind == "number" and _is_measurement(column, classes, rows):
        fault = f"holds measurements ({classes:,} different numbers in {rows:,} rows), not classes"
        raise wrong_target(table, column, fault, " If they are classes, set the column's kind to words.")
    if classes > max(10, 0.8 * rows):
        fault = f"has {classes:,} different values in {rows:,} rows, too many for classes"
        raise wrong_target(table, column, fault)


def _is_measurement(column: Column, classes: int, rows: int) -> bool:
    if column.fractional:
        return classes > min(12, rows / 2)
    if classes > max(rows / 2, 5):
        return True
    values = column.numbers[~np.isnan(column.numbers)]
    numbered = len(values) > 0 and values.min() in (0, 1) and np.ptp(values) < 1.1 * classes
    return classes > 20 and not (numbered or names_classes(column.name))


def _too_many(table: Table, column: Column, labels: Words) -> OptionError:
    fault = f"has {len(labels.levels):,} different values, and the limit is {limits.MAX_CLASSES:,} classes"
    return wrong_target(table, column, fault)


def target_candidates(table: Table) -> dict[str, str]:
    """The columns that could hold the classes, the likeliest first, each with a few of its values."""
    edges = table.columns if len(table.columns) <= 200 else table.columns[:100] + table.columns[-100:]
    found = {}
    for column in sorted(edges, key=lambda c: (names_classes(c.name), c.kind == "words"))[::-1]:
        if column.kind == "words" or (column.kind == "number" and len(np.unique(column.numbers[:500])) <= 20):
            levels = column.words.levels
            if 2 <= len(levels) <= max(2, min(len(table.lines) / 2, limits.MAX_CLASSES)):
                found[column.name] = listing(levels, 3)
    return found


def wrong_target(table: Table, column: Column, fault: str, advice: str = "") -> OptionError:
    """The error for a target with this fault, which offers the columns that would do."""
    others = {name: values for name, values in target_candidates(table).items() if name != column.name}
    cause = f"The target column {column.name!r} {fault}. Choose the column that holds the classes.{advice}"
    return OptionError(cause, "target", others)


def class_order(classes: list[str], order: tuple[str, ...]) -> list[str]:
    """The classes in the user's order, which must name each of them once."""
    alike = {likeness(label): label for label in classes}
    given = [whole(tidy(label)) for label in order]
    ordered = [label if label in classes else alike.get(likeness(label)) for label in given]
    if absent := [label for label in classes if ordered.count(label) != 1]:
        raise OptionError(
            f"The order must name each class once, and does not for {listing(absent)}. "
            f"The classes are {listing(classes, 20)}.",
            "order",
        )
    return [label for label in ordered if label is not None]


def as_series(labels: Words, name: str, order: tuple[str, ...] | None) -> pd.Series:
    """Labels without gaps as a categorical, which is ordered if the classes are."""
    if order:
        return pd.Series(labels.categorical(class_order(labels.levels, order)), name=name)
    return pd.Series(labels.categorical().reorder_categories(encode_labels(labels.levels)[0]), name=name)


def read_outcome(table: Table, target: Column, options: ReadOptions, declared: bool) -> Outcome:
    """The labels and groups. ``declared`` is as in ``check_classes``."""
    labels = read_labels(table, target, options)
    check_classes(table, target, labels, declared)
    unlabelled = labels.codes < 0
    rows = np.flatnonzero(~unlabelled) if unlabelled.any() else slice(None)
    left_out = {**table.skipped, **({NO_LABEL: table.lines[unlabelled]} if unlabelled.any() else {})}
    outcome = Outcome(rows, labels.take(rows), None, {target.name: "target"}, left_out, table.notes)
    if options.group is None:
        return outcome
    column = table.find(options.group, "group")
    if column is target:
        raise OptionError(f"The column {target.name!r} cannot be both target and group.", "group")
    groups = without_gaps(column.words).renamed(whole).take(rows)
    alone = np.flatnonzero(groups.codes < 0)
    codes = groups.codes.copy()
    codes[alone] = len(groups.levels) + np.arange(len(alone))
    groups = Words(groups.levels + [f"(line {line})" for line in table.lines[rows][alone]], codes)
    if len(groups.levels) < 2:
        raise OptionError(
            f"Every row has the same {column.name!r}, and it takes at least two groups.", "group"
        )
    note = f"{counted(len(alone), 'row')} had no {column.name!r}; each is a group of its own."
    return replace(
        outcome,
        groups=pd.Series(groups.categorical(), name=column.name),
        roles={**outcome.roles, column.name: "group"},
        notes=(*table.notes, note) if len(alone) else table.notes,
    )
