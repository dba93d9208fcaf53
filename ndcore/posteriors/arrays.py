"""Held-out probabilities from arrays in memory, or from a model that is trained already."""

from collections.abc import Hashable, Sequence
from dataclasses import fields
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.data.folds import assign_folds
from ndcore.data.labels import is_ordered
from ndcore.data.order import as_frame, content_order, is_frame
from ndcore.data.reading.errors import listing
from ndcore.data.reading.grid import Dialect
from ndcore.data.reading.limits import MAX_CLASSES
from ndcore.data.reading.options import SCALES, Scale
from ndcore.data.reading.report import ColumnReport, find_bad_cells
from ndcore.data.reading.scale import adding_up, to_probabilities
from ndcore.posteriors.checks import as_table, as_written, check_truth, named_columns
from ndcore.posteriors.reading import FOLDS, FilePosteriors, PosteriorReport
from ndcore.posteriors.table import HeldOut, Posteriors
from ndcore.posteriors.training import rows_for

ARRAYS = "arrays"


def plain_fields(post: Posteriors) -> dict[str, Any]:
    """The fields that every kind of ``Posteriors`` has."""
    return {field.name: getattr(post, field.name) for field in fields(Posteriors)}


def as_file(
    post: Posteriors,
    outputs: Sequence[object],
    carried: pd.DataFrame,
    lines: Ints,
    name: str,
    target: Hashable = None,
    group: Hashable = None,
    scale: Scale = "probability",
) -> FilePosteriors:
    """The probabilities as if they came from a file, so that new rows are read and saved in the same way.

    ``outputs`` has the classes in the order of the model's own columns.
    """
    match = {str(label): str(label) for label in outputs}
    columns = [ColumnReport(column, "number", "probability", 0) for column in match]
    columns.append(ColumnReport("true_class" if target is None else str(target), "words", "target", 0))
    columns += [ColumnReport(str(group), "words", "group", 0)] * (group is not None)
    counts = dict(zip(post.names, (post.counts // post.repeats).tolist(), strict=True))
    report = PosteriorReport(
        *(Dialect(ARRAYS), tuple(columns), counts, {}, find_bad_cells((), lines), ()),
        match=match,
        matched_by="name",
        scale=scale,
        accuracy=post.accuracy,
    )
    return FilePosteriors(**plain_fields(post), name=name, lines=lines, report=report, carried=carried)


def _scale_of(values: Floats) -> Scale:
    """Numbers that do not add up to 1 are logits only if some are negative: a column could be missing."""
    if scale := adding_up(values):
        return scale
    if np.mean((values < 0).any(axis=1)) > 0.02:
        return "logit"
    raise ValueError(
        "The rows do not sum to 1. If a class's column is missing, add it. If they are logits, say "
        "scale='logit', and for votes scale='weight'."
    )


def _beside(given: Any, rows: int, what: str) -> Any:
    if given is not None and len(given) != rows:
        raise ValueError(f"There are {rows:,} rows of probabilities, but {what} has {len(given):,}.")
    return given


def _truth(y: ArrayLike, proba: Any, classes: Sequence[object] | None) -> Ints:
    if classes is None and not is_frame(proba) and np.asarray(y).dtype.kind in "OU":
        raise ValueError(
            "y holds labels, so give the class of each column too, such as classes=model.classes_."
        )
    if classes is not None and np.ndim(y) == 1 and named_columns(np.asarray(y), classes) is None:
        unknown = sorted(set(map(str, np.asarray(y))) - set(map(str, classes)))
        raise ValueError(
            f"y has {listing(unknown, 3)}, but the classes are {listing(classes, 5)}. Spell the labels "
            "as the classes are, or leave those rows out: the model misses them all."
        )
    return check_truth(y, proba, classes)


def from_arrays(
    proba: Any,
    y: ArrayLike,
    classes: Sequence[object] | None = None,
    groups: ArrayLike | None = None,
    columns: Any = None,
    scale: Scale | None = None,
    held_out: HeldOut | None = None,
) -> FilePosteriors:
    """See ``Posteriors.from_arrays``."""
    if held_out not in (None, *get_args(HeldOut)) or scale not in (None, *SCALES):
        raise ValueError(
            f"held_out is one of {listing(get_args(HeldOut))}, and scale one of {listing(SCALES)}."
        )
    proba = as_frame(proba) if is_frame(proba) else as_table(proba)
    values: Floats = np.asarray(as_written(as_table(proba)), dtype=np.float64)
    n, k = values.shape
    classes = None if classes is None else np.asarray(classes, dtype=object).tolist()
    truth = _truth(y, proba, classes)
    headed = list(proba.columns) if is_frame(proba) else []
    if classes is not None and set(map(str, headed)) == set(map(str, classes)):
        classes = sorted(classes, key=lambda label: list(map(str, headed)).index(str(label)))
    outputs = pd.Index(classes or headed or range(k)).to_numpy()
    if not 2 <= k == len(set(map(str, outputs))) <= MAX_CLASSES:
        raise ValueError(
            f"It takes from 2 to {MAX_CLASSES:,} classes, each with one column and its own name."
        )
    scale = scale or _scale_of(values)
    values, faults = to_probabilities(values, scale, list(map(str, outputs)))
    if faults:
        raise ValueError(f"Row {min(faults)} of the probabilities {faults[min(faults)]}.")
    order = np.arange(k)
    if is_ordered(y) and (rank := named_columns(outputs, list(pd.Series(y).cat.categories))) is not None:
        order = np.argsort(rank)
    values, truth = np.ascontiguousarray(values[:, order]), np.argsort(order)[truth]
    members = None if _beside(groups, n, "groups") is None else np.asarray(groups)
    post = Posteriors(
        proba=values,
        y=truth,
        classes=outputs[order],
        row=np.arange(n),
        fold=assign_folds(content_order(values, truth, members), truth, FOLDS, 1, members, 0)[0],
        repeat=np.zeros(n, dtype=np.intp),
        groups=members,
        ordered=is_ordered(y) and rank is not None,
        held_out=held_out,
    )
    carried = pd.DataFrame(index=range(n)) if columns is None else as_frame(_beside(columns, n, "columns"))
    target, group = (getattr(each, "name", None) or None for each in (y, groups))
    carried = carried.reset_index(drop=True)
    return as_file(post, list(outputs), carried, post.row + 1, "your probabilities", target, group, scale)


def of_trained(model: Any, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Posteriors:
    """A trained model's probabilities for these rows. Nothing tells whether it learned from them."""
    proba = model.predict_proba(rows_for(model, X))
    post = from_arrays(proba, y, model.classes_, groups, scale="probability")
    return Posteriors(**plain_fields(post))
