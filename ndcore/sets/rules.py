"""The rules by name."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools
from ndcore.posteriors.checks import as_table, check_proba
from ndcore.sets.base import Rule
from ndcore.sets.chow import Chow
from ndcore.sets.fbeta import FBeta, beta_rule
from ndcore.sets.lac import LAC
from ndcore.sets.randomised import RAPS, SAPS, RandomisedAPS
from ndcore.sets.running_sum import APS, Lambda
from ndcore.sets.top import Deterministic, Top

RULES: dict[str, Rule] = {
    rule.name: rule
    for rule in (
        FBeta(),
        Deterministic(),
        Top(),
        Lambda(),
        Chow(),
        LAC(),
        APS(),
        RandomisedAPS(),
        RAPS(),
        SAPS(),
    )
}


def find_rule(name: str, ordinal: bool = False, max_size: int | None = None) -> Rule:
    """The rule of this name, or with ``ordinal`` its form for intervals of ordered classes."""
    if name not in RULES:
        raise ValueError(f"There is no rule named {name!r}. Choose from: {', '.join(RULES)}.")
    if ordinal and name != FBeta.name:
        raise ValueError(f"Only the rule {FBeta.name!r} answers with intervals, and {name!r} does not.")
    if max_size is not None and not (isinstance(max_size, int | np.integer) and max_size >= 1):
        raise ValueError(f"max_size must be a whole number of classes from 1 up, not {max_size!r}.")
    return replace(beta_rule(ordinal) if ordinal else RULES[name], max_size=max_size and int(max_size))


def rule_sets(proba: ArrayLike, rule: str, value: ArrayLike = 0.0) -> Bools:
    """The sets of ``rule`` at one value, or at one value a row. ``inf`` gives every class.

    The value is β for "fbeta", r for "top", the total to reach for "lambda" and the APS family, the least top
    probability 1 − d for "chow", and −log of the probability to exceed for "lac".

    >>> rule_sets([[0.2, 0.5, 0.3]], "lambda", 0.8).astype(int)
    array([[0, 1, 1]])
    """
    chosen, table = find_rule(rule), as_table(proba)
    limits = chosen.limit(value)
    if limits.shape not in ((), table.shape[:1]) or np.isnan(limits).any():
        raise ValueError(f"The rule's value must be one number, or one for each of the {len(table)} rows.")
    return chosen.entries(check_proba(table)) < limits[..., None]
