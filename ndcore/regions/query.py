"""Asking for labels only in U, against asking at random."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from ndcore.arrays import Ints
from ndcore.data.labels import encode_labels
from ndcore.data.samples import stratified_sample
from ndcore.regions.estimator import UncertaintyRegions
from ndcore.regions.results import QueryEffect, depth_of, region_of
from ndcore.regions.uses import check_labels

_FIRST_LABELS = 20


def next_queries(regions: UncertaintyRegions, X_pool: Any, count: int, seed: int = 0) -> Ints:
    """The positions of ``count`` unlabelled rows to ask about: at random in U, then those nearest to U."""
    scores = regions.side_scores(X_pool)
    draw = np.random.default_rng(seed).random(len(scores))
    return np.argsort(np.where(region_of(scores) == 0, draw - 1, depth_of(scores)), kind="stable")[:count]


def query_effect(
    regions: UncertaintyRegions,
    learner: Any,
    X_train: Any,
    y_train: ArrayLike,
    X_test: Any,
    y_test: ArrayLike,
    *,
    budget: int = 120,
    steps: int = 5,
    seeds: int = 5,
    progress: Callable[[int, int], None] | None = None,
) -> QueryEffect:
    """The learner's held-out error as the training labels are revealed, in U or at random.

    For each seed, both ways start from the same few labels of each class and reach ``budget`` labels (at
    most half of the rows) in ``steps`` batches. Only the settings of ``regions`` are used: it is refitted
    on the labels revealed so far. ``progress(done, total)`` is called after each batch.
    """
    classes, codes = encode_labels(y_train)
    if len(classes) != 2:
        raise ValueError(
            f"Queries need two classes, not {len(classes)}. Choose two, or one against the rest."
        )
    labels, truth = check_labels(classes, X_train, y_train), check_labels(classes, X_test, y_test)
    if steps < 1 or seeds < 1:
        raise ValueError(f"The steps and the seeds must each be at least 1, not {steps} and {seeds}.")
    budget = min(budget, len(labels) // 2)
    if budget < 4:
        raise ValueError("A learning curve needs at least 8 training rows and a budget of 4 labels.")
    sizes = np.unique(np.linspace(min(_FIRST_LABELS, budget // 2), budget, steps + 1).round().astype(int))

    def error(rows: Ints) -> float:
        model = clone(learner).fit(_safe_indexing(X_train, rows), labels[rows])
        return float(np.mean(model.predict(X_test) != truth))

    def revealed(seed: int) -> Iterator[tuple[Ints, Ints]]:
        rng = np.random.default_rng(seed)
        asked = stratified_sample(codes, sizes[0], rng)
        shuffled = np.append(asked, rng.permutation(np.delete(np.arange(len(codes)), asked)))
        yield asked, asked
        for size in sizes[1:]:
            known = clone(regions).fit(_safe_indexing(X_train, asked), labels[asked])
            pool = np.delete(np.arange(len(codes)), asked)
            batch = next_queries(
                known, _safe_indexing(X_train, pool), size - len(asked), int(rng.integers(2**31))
            )
            asked = np.append(asked, pool[batch])
            yield asked, shuffled[:size]

    in_u, at_random = np.empty((2, seeds, len(sizes)))
    for seed in range(seeds):
        for step, (asked, drawn) in enumerate(revealed(seed)):
            in_u[seed, step] = error(asked)
            at_random[seed, step] = error(drawn) if step else in_u[seed, step]
            if progress:
                progress(seed * len(sizes) + step + 1, in_u.size)
    return QueryEffect(sizes, in_u, at_random)
