"""Held-out probabilities by repeated, stratified cross-validation."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats, Ints, Labels
from ndcore.data.columns import fit_columns
from ndcore.data.folds import FOLDS, REPEATS, assign_folds
from ndcore.data.labels import is_ordered
from ndcore.data.order import content_order, numeric_columns, take_rows
from ndcore.data.splitters import is_splitter, splits_of
from ndcore.learners.registry import name_of
from ndcore.learners.weights import check_weights, weights_of
from ndcore.posteriors import training
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.training import (
    aligned_proba,
    check_learner,
    is_trained,
    known_classes,
    rows_for,
    seeded_learner,
)

Progress = Callable[[int, int], None]


class Cancelled(Exception):
    """The caller's ``cancel`` asked to stop."""


@dataclass(frozen=True)
class _FoldResult:
    proba: Floats
    discriminant: Floats | float
    seconds: float


def _hold_out(
    learner: Any, X: Any, codes: Ints, classes: Labels, learned: Ints, held: Ints, weights: Floats | None
) -> _FoldResult:
    start = time.perf_counter()
    seen = np.unique(codes[learned])
    if len(seen) == 1:
        return _FoldResult(np.tile(np.arange(len(classes)) == seen[0], (len(held), 1)) * 1.0, np.nan, 0.0)
    model = training.train(
        seeded_learner(learner), take_rows(X, learned), classes[codes[learned]], weights_of(weights, learned)
    )
    test = take_rows(X, held)
    discriminant: Floats | float = np.nan
    if len(classes) == 2 and hasattr(model, "decision_function"):
        sign = 1 if model.classes_[1] == classes[1] else -1
        discriminant = sign * np.ravel(model.decision_function(rows_for(model, test)))
    return _FoldResult(aligned_proba(model, test, classes), discriminant, time.perf_counter() - start)


def _splits(
    X: Any, y: ArrayLike, order: Ints, folds: Any, repeats: int, groups: ArrayLike | None, seed: int
) -> list[tuple[int, int, Bools, Bools]]:
    """Each split's repeat and fold, and which rows it trains on and tests."""
    if is_splitter(folds):
        if repeats != 1:
            raise ValueError("A splitter makes its own repeats. Leave repeats at 1.")
        rows = np.arange(len(order))
        return [(r, f, np.isin(rows, a), np.isin(rows, b)) for r, f, a, b in splits_of(folds, X, y, groups)]
    fold_of = assign_folds(order, y, folds, repeats, groups, seed)
    if not fold_of.any():
        raise ValueError("Every row is in one group, so none can be held out. It takes at least 2 groups.")
    return [(r, int(f), own != f, own == f) for r, own in enumerate(fold_of) for f in np.unique(own)]


def cross_val_posteriors(
    learner: Any,
    X: Any,
    y: ArrayLike,
    folds: Any = FOLDS,
    repeats: int = REPEATS,
    groups: ArrayLike | None = None,
    seed: int = 0,
    *,
    sample_weight: ArrayLike | None = None,
    n_jobs: int = -1,
    progress: Progress | None = None,
    cancel: Callable[[], bool] | None = None,
) -> Posteriors:
    """Give each row the probabilities of a model that was trained without it.

    Parameters
    ----------
    learner : str or classifier
        A learner's name, or any scikit-learn classifier with ``predict_proba``.
    X, y : table and array
        The features and the labels. The order of the rows does not change the result.
    folds, repeats : int
        The rows are dealt into this many stratified folds, this many times. ``folds`` may also be a
        scikit-learn splitter, which then decides alone. Rows that it never tests have no line.
    groups : array, optional
        Each row's group. A group stays in one fold, and with few groups each is a fold.
    seed : int
        Decides the folds, and every random state that the learner leaves unset.
    sample_weight : array, optional
        Each row's weight in training. Every row is tested, and counts once.
    n_jobs : int
        Folds run side by side on this many joblib threads, or on the backend that the caller has set.
    progress, cancel : callable, optional
        After each fold, ``progress(done, total)`` is called, and a true ``cancel()`` raises ``Cancelled``.

    Returns
    -------
    Posteriors
        One line for each row and repeat.

    Examples
    --------
    >>> from ndcore import load_dataset
    >>> iris = load_dataset("iris")
    >>> cross_val_posteriors("logistic", iris.X, iris.y, folds=5, repeats=2).proba.shape
    (300, 3)
    """
    from joblib import Parallel, delayed

    learner = seeded_learner(check_learner(learner), seed)
    classes, codes = known_classes(learner, y)
    order = content_order(X, y, groups)
    weights = None if sample_weight is None else check_weights(sample_weight, len(codes))
    if len(classes) < 2:
        raise ValueError("There must be at least two classes to tell apart.")
    splits = _splits(X, y, order, folds, repeats, groups, seed)

    if name_of(learner) and isinstance(X, pd.DataFrame) and X.shape[1] and numeric_columns(X).all():
        X = fit_columns(X).read(X)  # What each fold would make of its rows, made once.

    fold_of = np.full((splits[-1][0] + 1, len(codes)), -1)
    proba, discriminant = np.empty((*fold_of.shape, len(classes))), np.zeros(fold_of.shape)
    seconds, untrained = 0.0, np.zeros(len(classes), dtype=bool)
    with Parallel(n_jobs, prefer="threads", return_as="generator", pre_dispatch="n_jobs") as parallel:
        results = parallel(
            delayed(_hold_out)(learner, X, codes, classes, order[train[order]], order[held[order]], weights)
            for _, _, train, held in splits
        )
        for done, ((repeat, fold, train, held), result) in enumerate(
            zip(splits, results, strict=True), start=1
        ):
            place = repeat, order[held[order]]
            fold_of[place], proba[place], discriminant[place] = fold, result.proba, result.discriminant
            seconds += result.seconds
            untrained |= np.bincount(codes[train], minlength=len(classes)) == 0
            if progress:
                progress(done, len(splits))
            if cancel and cancel():
                results.throw(Cancelled())

    repeats, tested = len(fold_of), fold_of.ravel() >= 0
    frozen = is_trained(learner)  # Such a model was not trained here, and may have seen any row.
    post = Posteriors(
        proba=proba.reshape(-1, len(classes)),
        y=np.tile(codes, repeats),
        classes=classes,
        row=np.tile(np.arange(len(codes)), repeats),
        fold=fold_of.ravel(),
        repeat=np.repeat(np.arange(repeats), len(codes)),
        groups=None if groups is None else np.tile(np.asarray(groups), repeats),
        discriminant=None if np.isnan(discriminant).any() else discriminant.ravel(),
        untrained=tuple(str(label) for label in classes[untrained & (not frozen)]),
        seconds=seconds / len(splits),
        ordered=is_ordered(y),
        held_out=None if frozen else "folds",
    )
    return post if tested.all() else post.take(tested)
