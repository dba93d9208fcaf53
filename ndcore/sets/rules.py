"""The rules that turn probabilities into sets, under one registry.

Each is nested in one value: class j is in row i's set when that value is strictly above the entry point
``entries(proba)[i, j]``. So one sweep scores them all.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats
from ndcore.posteriors.checks import check_proba
from ndcore.sets.beta import NEVER, TIE
from ndcore.sets.fbeta import column_entries


@dataclass(frozen=True)
class Rule:
    """A rule's name on a page, one sentence about it, and the entry points of checked probabilities."""

    title: str
    description: str
    entries: Callable[[Floats], Floats]


def _by_rank(proba: Floats, entries_of: Callable[[Floats], Floats]) -> Floats:
    """Entry points by column, given those of the falling probabilities. The top class is always in."""
    order = np.argsort(-proba, axis=1, kind="stable")
    entries = np.empty(proba.shape)
    np.put_along_axis(entries, order, entries_of(np.take_along_axis(proba, order, axis=1)), axis=1)
    np.put_along_axis(entries, order[:, :1], -np.inf, axis=1)
    return entries


def _all_others_at(proba: Floats, entry: Floats | float) -> Floats:
    return np.where(np.arange(proba.shape[1]) == proba.argmax(axis=1)[:, None], -np.inf, entry)


def _top_class(proba: Floats) -> Floats:
    return _all_others_at(proba, NEVER)


def _top_probability(proba: Floats) -> Floats:
    return _all_others_at(proba, proba.max(axis=1, keepdims=True) + TIE)


def _rank(proba: Floats) -> Floats:
    return _by_rank(proba, lambda ranked: np.arange(float(ranked.shape[1])))


def _mass_before(proba: Floats) -> Floats:
    return _by_rank(proba, lambda ranked: np.cumsum(ranked, axis=1) - ranked + TIE)


def _surprise(proba: Floats) -> Floats:
    # −log p ranks classes as 1 − p does, but keeps 1e-17 apart from 0.
    with np.errstate(divide="ignore"):
        return np.minimum(-np.log(proba), NEVER)


RULES = {
    "fbeta": Rule("Fβ", "The set with the best expected Fβ.", column_entries),
    "deterministic": Rule("Single answer", "The most probable class alone.", _top_class),
    "top": Rule("Top r", "The same number of the most probable classes for every row.", _rank),
    "lambda": Rule(
        "λ threshold", "The most probable classes, until their probabilities add up to λ.", _mass_before
    ),
    "chow": Rule(
        "Chow's reject rule",
        "The top class if it is probable enough, and else every class.",
        _top_probability,
    ),
    "lac": Rule(
        "Conformal LAC",
        "Every class above one probability, which is set to reach a wanted recall. The set may be empty.",
        _surprise,
    ),
    "aps": Rule(
        "Conformal APS",
        "The most probable classes, until they add up to a total that is set to reach a wanted recall. It "
        "keeps the class that crosses the total, so it often overshoots.",
        _mass_before,
    ),
}


def rule_entries(proba: ArrayLike, rule: str) -> Floats:
    """For each row and class, the value above which ``rule`` puts the class in the set."""
    if rule not in RULES:
        raise ValueError(f"There is no rule named {rule!r}. Choose from: {', '.join(RULES)}.")
    return RULES[rule].entries(check_proba(proba))


def rule_sets(proba: ArrayLike, rule: str, value: ArrayLike = 0.0) -> Bools:
    """The sets of ``rule`` at one value, or at one value a row. ``inf`` gives every class.

    The value is r for "top", the total to reach for "lambda" and "aps", the least top probability 1 − d for
    "chow", −log of the probability to exceed for "lac", and ``sets.beta.reach(β)`` for "fbeta".

    >>> rule_sets([[0.2, 0.5, 0.3]], "lambda", 0.8).astype(int)
    array([[0, 1, 1]])
    """
    entries, values = rule_entries(proba, rule), np.asarray(value, dtype=np.float64)
    if values.shape not in ((), entries.shape[:1]) or np.isnan(values).any():
        raise ValueError(f"The rule's value must be one number, or one for each of the {len(entries)} rows.")
    return entries < values[..., None]
