"""Held-out probabilities from the user's own model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.resources import files

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.folds import assign_folds
from ndcore.data.labels import encode_labels
from ndcore.data.order import content_order
from ndcore.data.reading import limits
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import OptionError, listing
from ndcore.data.reading.files import Source
from ndcore.data.reading.options import ColumnKey, ReadOptions
from ndcore.data.reading.report import Report, Role, find_bad_cells, report_column
from ndcore.data.reading.table import Table, read_table
from ndcore.data.reading.target import class_order, read_outcome
from ndcore.data.reading.words import without_gaps
from ndcore.posteriors.reading_columns import find_truth, output_columns, output_values
from ndcore.posteriors.reading_match import Match, check_against_labels, find_match, given_match
from ndcore.posteriors.reading_scale import SCALES, Scale, find_scale, to_probabilities
from ndcore.posteriors.table import Posteriors

FOLDS = 5
NEAR_PERFECT = 0.99
SAMPLE_NAME = "vehicle_probabilities.csv"


@dataclass(frozen=True)
class PosteriorOptions(ReadOptions):
    """The keyword arguments of ``read_posteriors``. ``features`` and ``kinds`` do not apply."""

    match: tuple[tuple[ColumnKey, str], ...] | None = None
    scale: Scale | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.match is not None:
            pairs = tuple((column, str(label)) for column, label in dict(self.match).items())
            object.__setattr__(self, "match", pairs or None)
        if self.scale not in (None, *SCALES):
            raise OptionError(f"There is no scale {self.scale!r}.", "scale", SCALES)


@dataclass(frozen=True, eq=False)
class PosteriorReport(Report):
    """``match`` has each column's class, found by "name", by "position" or by "option".

    ``accuracy`` is the share of rows whose likeliest class is the true one.
    """

    match: Mapping[str, str]
    matched_by: str
    scale: Scale
    accuracy: float

    @property
    def near_perfect(self) -> bool:
        """Whether the scores are so good that the model may have been trained on these rows."""
        return self.accuracy >= NEAR_PERFECT

    def messages(self) -> list[str]:
        pairs = [f"{column!r} for {label!r}" for column, label in self.match.items()]
        how = ", going by position" if self.matched_by == "position" else ""
        sentences = [f"Read {SCALES[self.scale]}{how}: {', '.join(pairs[:6])}{', ...' if pairs[6:] else '.'}"]
        if rowless := [label for label, count in self.class_counts.items() if not count]:
            sentences.append(f"No row has the true class {listing(rowless)}.")
        if self.near_perfect:
            sentences.append(
                f"The likeliest class is right in {self.accuracy:.1%} of rows. "
                "If the model was trained on these rows, it will do worse on new ones."
            )
        return [*sentences, *super().messages()]


@dataclass(frozen=True, eq=False, kw_only=True)
class FilePosteriors(Posteriors):
    """Posteriors from a file, with each row's line there, and a ``report`` of how it was read."""

    name: str
    lines: Ints = field(metadata={"per_row": True})
    report: PosteriorReport


def read_posteriors(
    source: Source,
    target: ColumnKey | None = None,
    *,
    name: str | None = None,
    match: Mapping[ColumnKey, object] | Iterable[tuple[ColumnKey, object]] | None = None,
    scale: Scale | None = None,
    group: ColumnKey | None = None,
    order: Iterable[object] | None = None,
    merge_case: bool | None = None,
    na_is_class: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
) -> FilePosteriors:
    """Read your own model's probabilities: a table with each row's true class and a column for each class.

    The model must not have been trained on these rows. The reader decides whatever is left as None.

    Parameters
    ----------
    source : path, bytes or binary file
        The file, in any format that ``read_dataset`` takes.
    target : str or int, optional
        The column of true classes.
    match : dict, optional
        The class of any column, where its name does not tell.
    scale : {"probability", "percent", "log", "logit"}, optional
        What the numbers are.
    name, group, order, merge_case, na_is_class, separator, decimal, encoding, header, sheet : optional
        As in ``read_dataset``.

    Returns
    -------
    FilePosteriors
        Posteriors whose folds do not depend on the order of the rows, with a ``report`` of the reading.

    Examples
    --------
    >>> post = read_posteriors(b"truth,p(cat),p(dog)\\ncat,90,10\\ndog,25,75\\n")
    >>> post.names, post.proba.tolist(), post.report.scale
    (['cat', 'dog'], [[0.9, 0.1], [0.25, 0.75]], 'percent')
    """
    given = {key: value for key, value in locals().items() if key not in ("source", "name")}
    options = PosteriorOptions(**given)
    return build_posteriors(read_table(source, options, name=name), options)


def sample_probabilities() -> bytes:
    """A sample file: a random forest's held-out probabilities for the bundled set ``vehicle``."""
    return (files("ndcore.posteriors") / SAMPLE_NAME).read_bytes()


def build_posteriors(table: Table, options: PosteriorOptions | None = None) -> FilePosteriors:
    """The second stage of ``read_posteriors``."""
    options = options or PosteriorOptions()
    group = None if options.group is None else table.find(options.group, "group")
    target = find_truth(table, group) if options.target is None else table.find(options.target, "target")
    outcome = read_outcome(table, target, options, declared=True)
    labels, lines = outcome.labels, table.lines[outcome.rows]
    match = _match(table, options, labels.levels, output_columns(table, target, group))
    classes = list(encode_labels(list({*labels.levels, *match.classes.values()}))[0])
    if len(classes) > limits.MAX_CLASSES:
        raise OptionError(
            f"{len(classes):,} columns look like classes; the limit is {limits.MAX_CLASSES:,}.", "match"
        )
    if order := options.order or (target.order if set(classes) <= set(target.order) else None):
        classes = class_order(classes, order)
    columns = [table.find(column, "match") for column in match.classes]
    if target in columns:
        raise OptionError(f"The column {target.name!r} cannot hold both labels and probabilities.", "match")
    values = np.column_stack(
        [output_values(c, table.numbers_checked(c).numbers)[outcome.rows] for c in columns]
    )
    scale = options.scale or find_scale(values, match.affix)
    proba = arrange(values, match.classes, classes, scale, lines)
    y = pd.Index(classes).get_indexer(pd.Index(labels.levels))[labels.codes]
    check_against_labels(match, classes, proba, y)

    roles: dict[str, Role] = dict.fromkeys(match.classes, "probability")
    roles.update(outcome.roles)
    reasons = {name: "not a class's probability" for name in table.names if name not in roles}
    report = PosteriorReport(
        dialect=table.dialect,
        columns=tuple(report_column(column, roles, reasons) for column in table.columns),
        class_counts=dict(zip(classes, np.bincount(y, minlength=len(classes)).tolist(), strict=True)),
        rows_left_out=outcome.rows_left_out,
        bad_cells=find_bad_cells((), table.lines),
        notes=outcome.notes,
        match=match.classes,
        matched_by=match.by,
        scale=scale,
        accuracy=float(np.mean(proba.argmax(axis=1) == y)),
    )
    groups = None if outcome.groups is None else outcome.groups.to_numpy(dtype=object)
    # A row with no group is named after its line, which must not decide between equal rows.
    given = None if group is None else without_gaps(group.words).take(outcome.rows).categorical()
    return FilePosteriors(
        proba=proba,
        y=y,
        classes=np.array(classes, dtype=object),
        row=np.arange(len(y)),
        fold=assign_folds(content_order(proba, y, given), y, FOLDS, 1, groups, 0)[0],
        repeat=np.zeros(len(y), dtype=np.intp),
        groups=groups,
        name=table.stem,
        lines=lines,
        report=report,
        ordered=bool(order),
    )


def _match(table: Table, options: PosteriorOptions, labels: list[str], outputs: list[Column]) -> Match:
    if options.match:
        pairs = {table.find(key, "match").name: label for key, label in options.match}
        return given_match(pairs, find_match(outputs, labels, partly=True), labels)
    if found := find_match(outputs, labels):
        return found
    names = listing(column.name for column in outputs)
    has = f"The columns of numbers are {names}" if outputs else "No column holds numbers"
    raise OptionError(
        f"It takes one column of probabilities for each of the classes {listing(labels)}. {has}. "
        "Name each column after its class, or say which is which.",
        "match",
    )


def arrange(
    values: Floats, match: Mapping[str, str], classes: list[str], scale: Scale, lines: Ints
) -> Floats:
    """Probabilities in the order of ``classes``, from values in the order of ``match``."""
    # Sums round differently in another order, so the file's order of columns is dropped first.
    columns = sorted(match, key=match.__getitem__)
    proba = to_probabilities(values[:, pd.Index(list(match)).get_indexer(columns)], scale, lines, columns)
    given = list(dict.fromkeys([*sorted(match.values()), *classes]))
    return np.ascontiguousarray(proba[:, pd.Index(given).get_indexer(pd.Index(classes))])
