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
from ndcore.data.reading.match import Match, check_against_labels, match_guesses
from ndcore.data.reading.options import SCALES, ColumnKey, ReadOptions, Role, Scale
from ndcore.data.reading.outputs import find_match, find_truth
from ndcore.data.reading.report import Report, describe
from ndcore.data.reading.roles import find_roles
from ndcore.data.reading.scale import find_scale, output_values, to_probabilities
from ndcore.data.reading.spelling import likeness
from ndcore.data.reading.table import Source, Table, read_table
from ndcore.data.reading.target import check_classes, class_order, read_outcome, whole
from ndcore.data.reading.words import without_gaps
from ndcore.posteriors.checks import as_written
from ndcore.posteriors.table import Posteriors

FOLDS = 5
NEAR_PERFECT = 0.99
_BLOCK_CELLS = 1_000_000
SAMPLE_NAME = "vehicle_probabilities.csv"


@dataclass(frozen=True, eq=False)
class PosteriorReport(Report):
    """``match`` has each column's class, found by "name", "position", "guess" or "option".

    With a ``guess``, the one column is the probability of the class in that column, and ``guesses`` has
    the class that each of its values stands for.
    ``accuracy`` is the share of rows whose likeliest class is the true one.
    """

    match: Mapping[str, str]
    matched_by: str
    scale: Scale
    accuracy: float
    guess: str | None = None
    guesses: Mapping[str, str] = field(default_factory=dict)

    @property
    def near_perfect(self) -> bool:
        """Whether the scores are so good that the model may have been trained on these rows."""
        return self.accuracy >= NEAR_PERFECT

    def messages(self, most: int = 8) -> list[str]:
        pairs = [f"{column!r} for {label!r}" for column, label in self.match.items()]
        how = ", going by position" if self.matched_by == "position" else ""
        sentences = [
            f"Read {SCALES[self.scale]}{how}: {', '.join(pairs[:most])}{', ...' if pairs[most:] else '.'}"
        ]
        if self.guess:
            (score,) = self.match
            sentences = [f"Read {SCALES[self.scale]}: {score!r} is that of the class in {self.guess!r}."]
            if coded := [f"{word!r} for {label!r}" for word, label in self.guesses.items() if word != label]:
                sentences.append(f"Those guesses are {' and '.join(coded)}.")
        if rowless := [label for label, count in self.class_counts.items() if not count]:
            sentences.append(f"No row has the true class {listing(rowless)}.")
        if self.near_perfect:
            sentences.append(
                f"The likeliest class is right in {self.accuracy:.1%} of rows. "
                "If the model was trained on these rows, it will do worse on new ones."
            )
        return [*sentences, *super().messages(most)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FilePosteriors(Posteriors):
    """Posteriors from a file, with each row's line there, and a ``report`` of how it was read.

    ``carried`` has the file's other columns, such as IDs. ``row`` is each line's position in it.
    """

    name: str
    lines: Ints = field(metadata={"per_row": True})
    report: PosteriorReport
    carried: pd.DataFrame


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
    percent: bool | None = None,
    roles: Mapping[ColumnKey, Role] | Iterable[tuple[ColumnKey, Role]] | None = None,
    guess: ColumnKey | None = None,
) -> FilePosteriors:
    """Read your own model's probabilities: a table with each row's true class and a column for each class.

    The model must not have been trained on these rows. The reader decides whatever is left as None.

    Parameters
    ----------
    source : path, bytes, binary file or DataFrame
        The file, in any format that ``read_dataset`` takes.
    target : str or int, optional
        The column of true classes.
    match : dict, optional
        The class of any column, where its name does not tell.
    scale : {"probability", "percent", "log", "logit", "weight"}, optional
        What the numbers are. Weights, such as votes, are divided by their sum.
    guess : str or int, optional
        With two classes, the column of predicted classes, where the one score is that of the predicted class.
    name, group, order, merge_case, na_is_class, separator, decimal, encoding, header, sheet, percent, roles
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
    options = ReadOptions(**given)
    return build_posteriors(read_table(source, options, name=name), options)


def sample_probabilities() -> bytes:
    """A sample file: a random forest's held-out probabilities for the bundled set ``vehicle``."""
    return (files("ndcore.posteriors") / SAMPLE_NAME).read_bytes()


def build_posteriors(table: Table, options: ReadOptions | None = None) -> FilePosteriors:
    """The second stage of ``read_posteriors``."""
    options = options or ReadOptions()
    target, found = find_truth(table, options)
    outcome = read_outcome(table, target, options)
    check_classes(table, outcome, declared=True)
    labels, rows = outcome.labels, outcome.rows
    match = find_match(table, options, target, labels.levels, found)
    classes, ordered = _classes(match, labels.levels, options.order, target)
    columns = {name: table.find(name, "match") for name in [*match.classes, *filter(None, [match.guess])]}
    if target in columns.values():
        raise OptionError(
            f"The column {target.name!r} cannot hold both labels and a model's output.", "match"
        )
    values = _outputs(table, [columns[name] for name in match.classes])
    judged = np.arange(len(values))[rows][:: values.size // _BLOCK_CELLS + 1]
    scale = options.scale or find_scale(values[judged].astype(np.float64), match.affix)
    guess, guesses = columns.get(match.guess or ""), {}
    if guess:
        guesses = match_guesses(guess.words.renamed(whole).take(rows), labels, classes, guess.name)
    if guess or values.size <= _BLOCK_CELLS:
        proba, faults = arrange(values, match.classes, classes, scale, guess, guesses)
    else:
        proba, faults = _arrange_large(values, match.classes, classes, scale)
    del values
    if faults := {row: faults[row] for row in np.intersect1d(np.arange(len(proba))[rows], list(faults))}:
        row = min(faults)
        raise ValueError(
            f"Line {table.lines[row]} {faults[row]}. Correct or remove it, or choose another scale."
        )
    proba, y = proba[rows], pd.Index(classes).get_indexer(pd.Index(labels.levels))[labels.codes]
    check_against_labels(match, classes, proba, y)

    roles = find_roles(table, outcome, options, taken=columns)
    used: dict[str, Role] = {name: "guess" if name == match.guess else "probability" for name in columns}
    reasons = dict.fromkeys(roles.reasons, "not a class's probability")
    counts = dict(zip(classes, np.bincount(y, minlength=len(classes)).tolist(), strict=True))
    report = PosteriorReport(
        **vars(describe(table, outcome, used | roles.named(target), reasons, counts, roles.notes)),
        match=match.classes,
        matched_by=match.by,
        scale=scale,
        accuracy=float(np.mean(proba.argmax(axis=1) == y)),
        guess=match.guess,
        guesses=guesses,
    )
    groups = None if roles.groups is None else roles.groups.to_numpy(dtype=object)
    # A row with no group is named after its line, which must not decide between equal rows.
    group = None if roles.groups is None else table.find(str(roles.groups.name), "group")
    given = None if group is None else without_gaps(group.words).take(rows).categorical()
    others = [c for c in table.columns if c is not target and c.name not in match.classes]
    return FilePosteriors(
        proba=proba,
        y=y,
        classes=np.array(classes, dtype=object),
        row=np.arange(len(y)),
        fold=assign_folds(content_order(proba, y, given), y, FOLDS, 1, groups, 0)[0],
        repeat=np.zeros(len(y), dtype=np.intp),
        groups=groups,
        name=table.stem,
        lines=table.lines[rows],
        report=report,
        carried=table.as_given(others).iloc[rows].reset_index(drop=True),
        ordered=ordered,
    )


def _outputs(table: Table, columns: list[Column]) -> Floats:
    """The model's values, in single precision if that is how they are all stored."""
    values = np.empty((len(table.lines), len(columns)), np.result_type(*{c.numbers.dtype for c in columns}))
    for position, column in enumerate(columns):
        values[:, position] = output_values(column, table.numbers(column))
    return values


def _classes(
    match: Match, labels: list[str], order: tuple[str, ...] | None, target: Column
) -> tuple[list[str], bool]:
    """The classes that have a row or a column, and whether they have an order."""
    if match.guess and len(labels) > 2:
        raise ValueError(
            f"The file has only the probability of each row's guessed class, {listing(match.classes)}. With "
            f"{len(labels)} classes that is not enough: export one column of probabilities for each class."
        )
    classes = list(encode_labels(list({*labels, *(() if match.guess else match.classes.values())}))[0])
    if len(classes) > limits.MAX_CLASSES:
        raise OptionError(
            f"{len(classes):,} columns look like classes; the limit is {limits.MAX_CLASSES:,}.", "match"
        )
    order = order or (target.order if set(classes) <= set(target.order) else None)
    return class_order(classes, order) if order else classes, bool(order)


def _arrange_large(
    values: Floats, match: Mapping[str, str], classes: list[str], scale: Scale
) -> tuple[Floats, dict[int, str]]:
    """As ``arrange``, a block of rows at a time, and over ``values`` if it can.

    Probabilities in single precision stay as they were given. Scaled to sum to 1 and rounded again, they
    would no longer tie with the same probabilities in new rows.
    """
    kept = values.dtype == np.float32 and scale == "probability" and values.shape[1] == len(classes)
    in_place = kept or (values.dtype == np.float64 and values.shape[1] == len(classes))
    proba = values if in_place else np.empty((len(values), len(classes)))
    faults: dict[int, str] = {}
    for start in range(0, len(values), step := _BLOCK_CELLS // values.shape[1]):
        block = as_written(values[start : start + step]).astype(np.float64, copy=False)
        own, found = arrange(block, match, classes, scale, None, {})
        proba[start : start + step] = own * block.sum(axis=1, keepdims=True) if kept else own
        faults |= {start + row: fault for row, fault in found.items()}
    return proba, faults


def arrange(
    values: Floats,
    match: Mapping[str, str],
    classes: list[str],
    scale: Scale,
    guess: Column | None,
    guesses: Mapping[str, str],
) -> tuple[Floats, dict[int, str]]:
    """Probabilities in the order of ``classes`` from values in that of ``match``, and the faults."""
    # Sums round differently in another order, so the file's order of columns is dropped first.
    columns, values = sorted(match, key=match.__getitem__), as_written(values).astype(np.float64, copy=False)
    proba, faults = to_probabilities(values[:, pd.Index(list(match)).get_indexer(columns)], scale, columns)
    if guess is None:
        given = list(dict.fromkeys([*sorted(match.values()), *classes]))
        return np.ascontiguousarray(proba[:, pd.Index(given).get_indexer(pd.Index(classes))]), faults
    position = {likeness(word): classes.index(label) for word, label in guesses.items()}
    position |= {word: classes.index(label) for word, label in guesses.items()}
    words = guess.words.renamed(whole)
    known = [position.get(word, position.get(likeness(word), -1)) for word in words.levels]
    guessed = np.array([*known, -1])[words.codes]
    below = f"has less than a half in {columns[0]!r}, which the guessed one of two classes cannot have"
    faults = dict.fromkeys(np.flatnonzero(proba[:, 0] < 0.495).tolist(), below) | faults
    faults |= dict.fromkeys(np.flatnonzero(guessed < 0).tolist(), f"has no known class in {guess.name!r}")
    return np.where(guessed[:, None] == 0, proba, proba[:, ::-1]), faults
