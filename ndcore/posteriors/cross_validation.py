"""Held-out probabilities by repeated, stratified cross-validation."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.folds import stratified_folds
from ndcore.data.labels import encode_labels
from ndcore.learners.registry import make_learner
from ndcore.posteriors.table import Posteriors


class Cancelled(Exception):
    """The caller's ``cancel`` asked to stop."""


@dataclass(frozen=True)
class _FoldResult:
    proba: Floats
    discriminant: Floats | None
    seconds: float


def assign_folds(codes: Ints, folds: int, repeats: int, groups: Labels | None, seed: int) -> Ints:
    """Each row's fold in each repeat, as a (repeats, rows) array."""
    units = len(codes) if groups is None else len(pd.unique(groups))
    if not 2 <= folds <= units:
        kind = "rows" if groups is None else "groups"
        raise ValueError(f"The number of folds must be from 2 to the {units} {kind}, not {folds}.")
    if repeats < 1:
        raise ValueError(f"The number of repeats must be at least 1, not {repeats}.")
    if seed < 0:
        raise ValueError(f"The seed must be 0 or more, not {seed}.")
    rng = np.random.default_rng(seed)
    if groups is None:
        return np.array([stratified_folds(codes, folds, rng) for _ in range(repeats)])
    assigned = np.empty((repeats, len(codes)), dtype=np.intp)
    for fold_of in assigned:
        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=int(rng.integers(2**31)))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")
            for fold, (_, test) in enumerate(splitter.split(codes, codes, pd.factorize(groups)[0])):
                fold_of[test] = fold
    return assigned


def take_rows(X: Any, rows: Ints) -> Any:
    """Rows by position, whatever a frame's index is."""
    return X.iloc[rows] if isinstance(X, pd.DataFrame | pd.Series) else X[rows]


def aligned_proba(model: Any, X: Any, classes: Labels) -> Floats:
    """A fitted model's probabilities with one column for each of ``classes``; 0 for those it never saw."""
    own = model.predict_proba(X)
    proba = np.zeros((len(own), len(classes)))
    proba[:, pd.Index(classes).get_indexer(model.classes_)] = own
    return proba


def _hold_out(learner: Any, X: Any, codes: Ints, classes: Labels, held: Ints) -> _FoldResult:
    start = time.perf_counter()
    train = np.delete(np.arange(len(codes)), held)
    seen = np.unique(codes[train])
    if len(seen) == 1:
        return _FoldResult(np.tile(np.arange(len(classes)) == seen[0], (len(held), 1)) * 1.0, None, 0.0)
    model = clone(learner).fit(take_rows(X, train), classes[codes[train]])
    test = take_rows(X, held)
    discriminant = None
    if len(classes) == 2 and hasattr(model, "decision_function"):
        sign = 1 if model.classes_[1] == classes[1] else -1
        discriminant = sign * np.ravel(model.decision_function(test))
    return _FoldResult(aligned_proba(model, test, classes), discriminant, time.perf_counter() - start)


def cross_val_posteriors(
    learner: Any,
    X: Any,
    y: ArrayLike,
    folds: int = 5,
    repeats: int = 2,
    groups: ArrayLike | None = None,
    seed: int = 0,
    *,
    n_jobs: int = -1,
    progress: Callable[[int, int], None] | None = None,
    cancel: Callable[[], bool] | None = None,
) -> Posteriors:
    """Each row's probabilities from a clone of ``learner`` (or the one of that name), fitted without it.

    Folds are stratified, keep each of ``groups`` together, and run in parallel on joblib threads (or on the
    backend set with ``joblib.parallel_config``). The result does not depend on ``n_jobs``. After each fold,
    ``progress(done, total)`` is called, and ``Cancelled`` is raised if ``cancel()`` is true.
    """
    learner = seeded_learner(learner, seed)
    if not hasattr(learner, "predict_proba"):
        raise ValueError(
            "The learner must be a classifier with predict_proba, such as make_learner('logistic')."
        )
    classes, codes = encode_labels(y)
    X = X if hasattr(X, "shape") else np.asarray(X)
    units = None if groups is None else np.asarray(groups)
    for name, values in (("X", X), ("groups", units)):
        if values is not None and values.shape[0] != len(codes):
            raise ValueError(f"{name} has {values.shape[0]} rows, but y has {len(codes)}.")
    if units is not None and pd.isna(units).any():
        raise ValueError(f"Row {int(np.argmax(pd.isna(units)))} has no group.")
    if len(classes) < 2:
        raise ValueError("There must be at least two classes to tell apart.")
    fold_of = assign_folds(codes, folds, repeats, units, seed)
    splits = [(r, np.flatnonzero(fold_of[r] == f)) for r in range(repeats) for f in np.unique(fold_of[r])]

    proba = np.empty((repeats, len(codes), len(classes)))
    discriminant = np.full((repeats, len(codes)), np.nan)
    seconds = 0.0
    with Parallel(n_jobs, prefer="threads", return_as="generator", pre_dispatch="n_jobs") as parallel:
        results = parallel(delayed(_hold_out)(learner, X, codes, classes, held) for _, held in splits)
        for done, ((repeat, held), result) in enumerate(zip(splits, results, strict=True), start=1):
            proba[repeat, held] = result.proba
            if result.discriminant is not None:
                discriminant[repeat, held] = result.discriminant
            seconds += result.seconds
            if progress:
                progress(done, len(splits))
            if cancel and cancel():
                results.throw(Cancelled())

    counts = np.bincount(codes)
    untrained = np.any(
        [np.bincount(codes[held], minlength=len(classes)) == counts for _, held in splits], axis=0
    )
    return Posteriors(
        proba=proba.reshape(-1, len(classes)),
        y=np.tile(codes, repeats),
        classes=classes,
        row=np.tile(np.arange(len(codes)), repeats),
        fold=fold_of.ravel(),
        repeat=np.repeat(np.arange(repeats), len(codes)),
        groups=None if units is None else np.tile(units, repeats),
        discriminant=None if np.isnan(discriminant).any() else discriminant.ravel(),
        untrained=tuple(str(label) for label in classes[untrained]),
        seconds=seconds / len(splits),
    )


def seeded_learner(learner: Any, seed: int) -> Any:
    """A new learner, from a name or as a clone, whose unset random states are ``seed``."""
    learner = make_learner(learner) if isinstance(learner, str) else learner
    unset = [
        name
        for name, value in learner.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return clone(learner).set_params(**dict.fromkeys(unset, seed))
