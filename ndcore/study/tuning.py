"""Choosing a rule's value on some rows, to use it on others."""

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.posteriors.checks import check_proba, check_truth
from ndcore.scoring.sweep import sweep_nested
from ndcore.sets.beta import NEVER, TIE
from ndcore.sets.rules import rule_entries


def tune_lambda(proba: Floats, y: Ints) -> float:
    """The paper's λ: the best for F1 of six even steps from the accuracy to 0.99."""
    steps = np.linspace(np.mean(proba.argmax(axis=1) == y), 0.99, 6)
    return float(steps[sweep_nested(rule_entries(proba, "lambda"), y, steps)["f1"].argmax()])


def conformal_scores(proba: ArrayLike, y: ArrayLike, rule: str) -> Floats:
    """For each row, its score under "lac" or "aps": a value at which its set holds the true class."""
    if rule not in ("lac", "aps"):
        raise ValueError(f"The conformal rules are 'lac' and 'aps', not {rule!r}.")
    table = check_proba(proba)
    true = np.arange(len(table)), check_truth(y, table.shape)
    entry = rule_entries(table, rule)[true]
    if rule == "lac":
        return np.where(entry < NEVER, entry + TIE, np.inf)
    # The running sum up to and including the true class, which must pass its entry point even if p is 0.
    return np.maximum(entry - TIE, 0) + np.maximum(table[true], 2 * TIE)
