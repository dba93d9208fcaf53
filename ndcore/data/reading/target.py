"""The column of true classes."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndcore.arrays import Ints
from ndcore.data.labels import encode_labels
from ndcore.data.reading import limits
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import Ambiguity, OptionError, listing
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.spelling import (
    MAYBE_NO_VALUE,
    NO_VALUE,
    likeness,
    may_be_gap,
    names_classes,
    says_guess,
    tidy,
)
from ndcore.data.reading.stray_rows import headers_and_summaries
from ndcore.data.reading.table import Table
from ndcore.data.reading.text_formats import LIBSVM_TARGET
from ndcore.data.reading.words import Words, is_region

NO_LABEL = "no label"
NOT_A_CASE = "a header or summary"
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


@dataclass(frozen=True, eq=False)
class Outcome:
    """The ``rows`` of a table that have a label in its ``target``, their labels, and the lines left out."""

    target: Column
    rows: Ints | slice
    labels: Words
    rows_left_out: dict[str, Ints]


def whole(label: str) -> str:
    """A label such as 2.0 or 2.0e+00 as 2: programs write that for a column that has a gap, or is floats."""
    if re.fullmatch(r"-?\d\.\d+[eE]\+0\d", label) and float(label).is_integer():
        return str(int(float(label)))
    return re.sub(r"^([-+]?\d+)(\.0+|,00?)$", r"\1", label)


def default_target(table: Table) -> str:
    """The last column that is not empty, or a libsvm file's labels."""
    if table.dialect.format == "libsvm":
        return LIBSVM_TARGET
    filled = (column for column in reversed(table.columns) if column.kind != "empty")
    return next(filled, table.columns[-1]).name


def check_default_target(table: Table, last: Column) -> None:
    """Ask, rather than take the last column, where another one is as likely to hold the classes."""
    plain, first = ("class", "label", "target"), table.columns[0]
    if last.name.lower() in plain:
        return
    named = [column for column in table.columns if column.name.lower() in plain and column.kind != "text"]
    rival = named[0] if named and len(np.unique(named[0].numbers[:500])) <= 50 else None
    if rival is None and not names_classes(last.name):
        counts = (
            last.kind == "number" and not last.fractional and 5 <= len(np.unique(last.numbers[:500])) <= 20
        )
        rival = first if counts and first.kind == "words" and 2 <= len(first.words.levels) < 5 else None
        if 2 * last.missing > len(table.lines) and len(choices := target_candidates(table)) > 1:
            choices[last.name] = choices.pop(last.name, "mostly empty")
            raise Ambiguity(f"The last column, {last.name!r}, is mostly empty.", "target", choices)
    if says_guess(last.name) and len(choices := target_candidates(table)) > 1:
        choices[last.name] = choices.pop(last.name, "it is the true class")
        raise Ambiguity(f"The last column, {last.name!r}, looks like a model's guess.", "target", choices)
    if rival:
        raise Ambiguity(
            f"The classes may be in the column {rival.name!r} or in the last column, {last.name!r}.",
            "target",
            {column.name: listing(column.words.levels, 3) for column in (rival, last)},
        )


def read_outcome(table: Table, column: Column, options: ReadOptions) -> Outcome:
    """The rows that are cases, and their labels."""
    labels = _read_labels(table, column, options)
    left_out = dict(table.skipped)
    stray: Ints = np.empty(0, dtype=np.intp)
    if table.dialect.header is not None:
        stray = headers_and_summaries([other for other in table.columns if other is not column], labels)
        # The user's word counts: that the first line is a case, or that a label is a class.
        named = np.isin(np.array(labels.levels, dtype=object)[labels.codes[stray]], options.order or ())
        stray = stray[~named & ((stray > 0) | (options.header != 0))]
    for reason, rows in ((NOT_A_CASE, stray), (NO_LABEL, np.flatnonzero(labels.codes < 0))):
        left_out |= {reason: table.lines[rows]} if len(rows) else {}
    kept = (
        np.setdiff1d(np.flatnonzero(labels.codes >= 0), stray)
        if len(left_out) > len(table.skipped)
        else slice(None)
    )
    return Outcome(column, kept, labels.take(kept), left_out)


def _read_labels(table: Table, column: Column, options: ReadOptions) -> Words:
    """Each row's label, with a gap where it has none."""
    if column.kind == "number" and len(np.unique(column.numbers[:5000])) > limits.MAX_CLASSES + 1:
        raise wrong_target(table, column, f"holds measurements, with over {limits.MAX_CLASSES:,} values")
    labels = column.words.renamed(lambda label: None if label in NO_VALUE else whole(label))
    if len(labels.levels) > limits.MAX_CLASSES + len(MAYBE_NO_VALUE):
        raise _too_many(table, column, labels)
    signed = {
        label for label in labels.levels if re.fullmatch(r"\+\d+", label) and label[1:] in labels.levels
    }
    labels = labels.merged([label, label[1:]] for label in signed)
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
        typed = table.dialect.format in ("ARFF", "Parquet", "data frame")
        if typed or all(is_region(mark, labels.levels) for mark in marks):
            return labels
        first = table.lines[np.argmax(labels.codes == labels.levels.index(marks[0]))]
        raise Ambiguity(
            f"The label {listing(marks)}, first on line {first}, may be a class or may mean no label.",
            "na_is_class",
            {True: "it is a class", False: "leave those rows out"},
        )
    return labels.renamed(lambda label: None if label in marks else label)


def check_classes(table: Table, outcome: Outcome, declared: bool) -> None:
    """Refuse a target that does not hold classes. One ``declared`` as categories needs only two of them."""
    column, labels = outcome.target, outcome.labels
    classes, rows = len(labels.levels), len(labels.codes)
    if classes < 2:
        fault = f"has only one class, {listing(labels.levels)}" if classes else "is empty"
        raise wrong_target(table, column, f"{fault}, and it takes at least two classes")
    if declared:
        return
    if column.kind == "number" and _is_measurement(column, classes, rows):
        fault = f"holds measurements ({classes:,} different numbers in {rows:,} rows), not classes"
        raise wrong_target(
            table, column, fault, " If they are classes, set the column's kind to words (categories)."
        )
    if classes > max(10, 0.8 * rows):
        fault = f"has {classes:,} different values in {rows:,} rows, too many for classes"
        raise wrong_target(table, column, fault)
    if classes == rows:
        raise wrong_target(table, column, "differs in every row, so no class has two rows to learn from")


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
