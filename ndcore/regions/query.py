"""Asking for labels only in U, against asking at random."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from ndcore.arrays import Ints
from ndcore.data.labels import encode_labels
from ndcore.data.order import take_rows
from ndcore.data.samples import first_of_each, shuffled_rows
from ndcore.posteriors.training import fit_model
from ndcore.regions.estimator import UncertaintyRegions
from ndcore.regions.results import QueryEffect, depth_of, region_of
from ndcore.regions.uses import check_labels

_FIRST_LABELS = 20


def next_queries(regions: UncertaintyRegions, X_pool: Any, count: int, seed: int = 0) -> Ints:
    """The positions of ``count`` unlabelled rows to ask about: at random in U, then those nearest to U."""
    order = shuffled_rows(X_pool, seed=seed)
    scores = regions.side_scores(X_pool)[order]
    return order[np.argsort(np.where(region_of(scores) == 0, -1, depth_of(scores)), kind="stable")[:count]]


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
        model = fit_model(learner, take_rows(X_train, rows), labels[rows])
        return float(np.mean(model.predict(X_test) != truth))

    def revealed(seed: int) -> Iterator[tuple[Ints, Ints]]:
        order = shuffled_rows(X_train, codes, seed)
        asked = order[first_of_each(codes[order], sizes[0])]
        shuffled = np.append(asked, order[~np.isin(order, asked)])
        yield asked, asked
        for size in sizes[1:]:
            known = clone(regions).fit(take_rows(X_train, asked), labels[asked])
            pool = order[~np.isin(order, asked)]
            batch = next_queries(known, take_rows(X_train, pool), size - len(asked), seed * budget + size)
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
