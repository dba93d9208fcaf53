"""Rules side by side, on one table of held-out probabilities."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ndcore.arrays import Bools
from ndcore.choosing.recall import conformal_value
from ndcore.choosing.search import value_for_score
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import score_sets
from ndcore.scoring.sweep import tally
from ndcore.sets.base import Rule
from ndcore.sets.rules import RULES, find_rule, rule_sets
from ndcore.sets.running_sum import Lambda

CREDAL_TITLE = "Naive credal classifier"


def rule_curve(post: Posteriors, rule: str | Rule, points: int = 80) -> pd.DataFrame:
    """Every score of ``rule``, from its smallest sets to its largest, in order of rising ``size``.

    No value is chosen here, so nothing is tuned. The single answer's curve is one point.
    """
    chosen = rule if isinstance(rule, Rule) else find_rule(rule)
    values = chosen.values(post.proba, points)
    counts = tally(post.proba, post.y, chosen, np.append(values, np.inf) if len(values) > 1 else values)
    return pd.DataFrame(counts.scores()).drop_duplicates("size", ignore_index=True)


def held_out_sets(
    post: Posteriors, rule: str, beta: float = 1.0, recall: float = 0.9, top: int = 2
) -> tuple[Bools, str]:
    """The sets of ``rule``, and its setting in words. A value not given comes from the other folds."""
    chosen = find_rule(rule)
    if (value := chosen.given(beta, top)) is not None:
        return chosen.sets(post.proba, value), chosen.say(value)
    values = np.empty(len(post.y))
    if chosen.tuned_for == "recall":
        covering, setting = chosen.covering(post.proba, post.y), f"wanted recall {100 * recall:.4g}%"
        for others, own in post.other_folds():
            values[own] = conformal_value(covering[others], recall)
    else:
        for others, own in post.other_folds():
            rows = post.proba[others], post.y[others]
            steps = chosen.papers_steps(*rows) if isinstance(chosen, Lambda) else None
            values[own] = value_for_score(*rows, chosen.tuned_for, chosen, steps)
        setting = f"{chosen.say(float(np.median(values)))}, tuned for {chosen.tuned_for.upper()}"
    return rule_sets(post.proba, rule, values), setting


def rule_table(
    post: Posteriors,
    rules: Iterable[str] | None = None,
    beta: float = 1.0,
    recall: float = 0.9,
    top: int = 2,
    credal: Bools | None = None,
) -> pd.DataFrame:
    """One line for each of ``rules``, by default all: its title, setting and the scores of ``held_out_sets``.

    ``credal``, the result of ``study.credal.credal_sets``, adds a line of that name.
    """
    lines: dict[str, dict[str, str | float]] = {}
    for rule in RULES if rules is None else rules:
        sets, setting = held_out_sets(post, rule, beta, recall, top)
        lines[rule] = {"title": RULES[rule].title, "setting": setting, **score_sets(sets, post.y)}
    if credal is not None:
        lines["credal"] = {"title": CREDAL_TITLE, "setting": "", **score_sets(credal, post.y)}
    return pd.DataFrame.from_dict(lines, orient="index")
