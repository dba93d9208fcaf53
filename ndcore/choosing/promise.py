"""When a wanted recall is a promise, and the split of the rows that makes it one.

A promise belongs to one model, and rests on independent rows that it never saw.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Ints
from ndcore.choosing.needs import Need, RecallNeed
from ndcore.choosing.recall import rows_needed
from ndcore.data.folds import FOLDS, assign_folds, number_units
from ndcore.data.labels import columns_of, encode_labels, is_ordered
from ndcore.data.order import content_order, take_rows
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.training import aligned_proba, fit_model, known_classes
from ndcore.sets.base import Rule
from ndcore.sets.decision import Decision

SHARE_ASIDE = 0.25


def _independent(units: Ints, y: Ints, need: RecallNeed) -> Ints:
    """The first line of each unit or, with protected classes, of each class within it."""
    return np.unique(units * (y.max() + 1) + y if need.protect else units, return_index=True)[1]


def _enough(units: Ints, y: Ints, names: list[str], need: RecallNeed) -> bool:
    counts = np.bincount(y[_independent(units, y, need)], minlength=len(names))
    fewest = counts[columns_of(need.protect, names)].min() if need.protect else counts.sum()
    return bool(fewest >= rows_needed(need.recall, need.confidence))


def is_promise(post: Posteriors, need: Need | None, guarantee: bool = False) -> bool:
    """Whether meeting ``need`` on these rows is a promise. With groups, it takes ``guarantee``."""
    if not isinstance(need, RecallNeed) or post.held_out != "unseen":
        return False
    return (guarantee or post.groups is None) and _enough(post.units, post.y, post.names, need)


def decide(post: Posteriors, need: Need, rule: Rule, guarantee: bool = False, seed: int = 0) -> Decision:
    """The decision that meets ``need``.

    With groups, a promise rests on one random row of each. That alone would serve the rows of large groups
    worse than people read it, so the decision must also meet the need on all rows.
    """
    decision = need.solve(post, rule)
    if post.groups is None or not (isinstance(need, RecallNeed) and is_promise(post, need, guarantee)):
        return decision
    shuffled = post.shuffled(seed)
    promised = need.solve(shuffled.take(_independent(shuffled.units, shuffled.y, need)), rule)
    floors = (
        tuple(map(max, decision.floors, promised.floors)) if decision.floors and promised.floors else None
    )
    return replace(decision, value=max(decision.value, promised.value), floors=floors)


def keep_aside(
    X: Any, y: ArrayLike, groups: ArrayLike | None, need: RecallNeed, seed: int, share: float = SHARE_ASIDE
) -> Bools | None:
    """Mark a random ``share`` of the rows, or of the groups. None if they are too few for a promise."""
    classes, codes = encode_labels(y)
    units = number_units(content_order(X, y, groups), groups)
    count = int(units.max()) + 1
    aside = (np.random.default_rng(seed).permutation(count) < math.floor(count * share))[units]
    spared = aside.any() and len(np.unique(codes[~aside])) > 1
    return aside if spared and _enough(units[aside], codes[aside], list(map(str, classes)), need) else None


def train_beside(
    learner: Any, X: Any, y: ArrayLike, groups: ArrayLike | None, aside: Bools, seed: int
) -> tuple[Any, Posteriors]:
    """A model of the rows that are not ``aside``, and its probabilities of those that are."""
    train, held = np.flatnonzero(~aside), np.flatnonzero(aside)
    model = fit_model(learner, take_rows(X, train), np.asarray(y)[train], seed)
    classes, codes = known_classes(model, y)
    tested, own_groups = take_rows(X, held), None if groups is None else np.asarray(groups)[held]
    # The folds only serve for spreads, and for tuning on some of these rows and scoring on others.
    fold = assign_folds(
        content_order(tested, codes[held], own_groups), codes[held], FOLDS, 1, own_groups, seed
    )
    return model, Posteriors(
        proba=aligned_proba(model, tested, classes),
        y=codes[held],
        classes=classes,
        row=held,
        fold=fold[0],
        repeat=np.zeros_like(held),
        groups=own_groups,
        untrained=tuple(str(label) for label in classes[~np.isin(classes, model.classes_)]),
        ordered=is_ordered(y),
        held_out="unseen",
    )
