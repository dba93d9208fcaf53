"""When a wanted recall is a promise, and the split of the rows that makes it one.

A promise belongs to one model, and rests on independent rows that it never saw.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats, Ints
from ndcore.choosing.needs import Need, RecallNeed
from ndcore.choosing.recall import rows_needed
from ndcore.data.folds import FOLDS, assign_folds, number_units
from ndcore.data.labels import columns_of, encode_labels, is_ordered
from ndcore.data.order import content_order, take_rows
from ndcore.learners.weights import weights_of
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.training import aligned_proba, fit_model, known_classes
from ndcore.sets.base import Rule
from ndcore.sets.decision import Decision

SHARE_ASIDE = 0.25
_SHARE_TO_TUNE, _LEAST_TO_TUNE = 0.2, 50


def _independent(units: Ints, y: Ints, by_class: bool) -> Ints:
    """The first line of each unit, or of each class within it."""
    return np.unique(units * (y.max() + 1) + y if by_class else units, return_index=True)[1]


def _enough(units: Ints, y: Ints, names: list[str], need: RecallNeed) -> bool:
    counts = np.bincount(y[_independent(units, y, True)], minlength=len(names))
    have = [*counts[columns_of(need.targets, names)], len(np.unique(units))]
    wanted = [*need.targets.values(), need.overall]
    return all(not q or rows >= rows_needed(q, need.confidence) for rows, q in zip(have, wanted, strict=True))


def is_promise(post: Posteriors, need: Need | None, guarantee: bool = False) -> bool:
    """Whether meeting ``need`` on these rows is a promise. With groups, it takes ``guarantee``."""
    if not isinstance(need, RecallNeed) or post.held_out != "unseen":
        return False
    return (guarantee or post.groups is None) and _enough(post.units, post.y, post.names, need)


def tune(post: Posteriors, need: Need, rule: Rule, seed: int) -> tuple[Rule, Posteriors]:
    """The rule's settings with the shortest answers on a fifth of the rows, and the other rows.

    Rows that are too few to spare all set the value, and the rule keeps its usual settings.
    """
    variants = rule.variants(seed)
    if len(variants) == 1:
        return variants[0], post
    shuffled, wanted = post.shuffled(seed), need if isinstance(need, RecallNeed) else RecallNeed(0.9)
    spared = shuffled.units < _SHARE_TO_TUNE * (shuffled.units.max() + 1)
    tuning, rest = shuffled.take(spared), shuffled.take(~spared)
    if (
        not len(rest.y)
        or tuning.n_rows < _LEAST_TO_TUNE
        or not _enough(rest.units, rest.y, rest.names, wanted)
    ):
        return variants[0], post
    overall = RecallNeed(min(wanted.recall, 1 - 1 / tuning.n_rows))
    return min(variants, key=lambda each: overall.solve(tuning, each).sets(tuning.proba).sum()), rest


def decide(post: Posteriors, need: Need, rule: Rule, guarantee: bool = False, seed: int = 0) -> Decision:
    """The decision that meets ``need``.

    A promise rests on rows that tuned nothing and, with groups, on one random row of each. That alone could
    serve the rows as a whole worse than people read it, so the decision must also meet the need on all rows.
    """
    rule, rest = tune(post, need, rule, seed)
    decision = need.solve(post, rule)
    if not isinstance(need, RecallNeed):
        return decision
    further = [] if rest is post else [need.solve(rest, rule)]
    if post.groups is not None and is_promise(post, need, guarantee):
        shuffled = rest.shuffled(seed)
        parts = [(need, True)] * bool(need.targets)
        parts += [(RecallNeed(need.recall, need.confidence), False)] * bool(need.overall)
        for part, by_class in parts:
            further.append(
                part.solve(shuffled.take(_independent(shuffled.units, shuffled.y, by_class)), rule)
            )
    for other in further:
        floors = decision.floors and tuple(map(max, decision.floors, other.floors or decision.floors))
        decision = replace(decision, value=max(decision.value, other.value), floors=floors)
    return decision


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
    learner: Any,
    X: Any,
    y: ArrayLike,
    groups: ArrayLike | None,
    aside: Bools,
    seed: int,
    weights: Floats | None = None,
) -> tuple[Any, Posteriors]:
    """A model of the rows that are not ``aside``, and its probabilities of those that are."""
    train, held = np.flatnonzero(~aside), np.flatnonzero(aside)
    model = fit_model(learner, take_rows(X, train), np.asarray(y)[train], seed, weights_of(weights, train))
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
