"""Rules side by side, on one table of held-out probabilities."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.recall import conformal_value
from ndcore.scoring.resampling import other_folds
from ndcore.scoring.scores import score_sets
from ndcore.scoring.sweep import sweep_nested
from ndcore.sets.band import reject_cost
from ndcore.sets.beta import NEVER, format_beta
from ndcore.sets.fbeta import predict_sets
from ndcore.sets.rules import RULES, rule_entries, rule_sets
from ndcore.study.tuning import conformal_scores, tune_lambda

CREDAL_TITLE = "Naive credal classifier"
_SAMPLE_CELLS = 300_000


def rule_curve(post: Posteriors, rule: str, points: int = 80) -> pd.DataFrame:
    """Every score of ``rule``, from its smallest sets to its largest, in order of rising ``size``.

    No value is chosen here, so nothing is tuned. The single answer's curve is one point.
    """
    entries = rule_entries(post.proba, rule)
    sample = entries[:: 1 + entries.size // _SAMPLE_CELLS]
    passed = np.sort(sample[(sample > -np.inf) & (sample < NEVER)])
    # Each entry point passed adds the same to the mean size. Steps are finest where sets are small.
    steps = np.geomspace(len(sample), len(sample) + len(passed), points) - len(sample)
    values = passed[np.minimum(steps.round().astype(np.intp), len(passed) - 1)] if len(passed) else passed
    ends = [-NEVER] if rule == "deterministic" else [-NEVER, np.inf]
    curve = sweep_nested(entries, post.y, np.unique(np.append(np.nextafter(values, np.inf), ends)))
    return curve.drop_duplicates("size", ignore_index=True)


def held_out_sets(
    post: Posteriors, rule: str, beta: float = 1.0, recall: float = 0.9, top: int = 2
) -> tuple[Bools, str]:
    """The sets of ``rule``, and its setting in words.

    Fβ takes ``beta``, and Chow's rule the cost of "not sure" that matches it. λ is tuned for F1, and the
    conformal rules are calibrated to ``recall``, each time on the other folds.
    """
    if rule == "fbeta":
        return predict_sets(post.proba, beta), f"β = {format_beta(beta)}"
    if rule == "chow":
        cost = reject_cost(beta)
        return rule_sets(post.proba, rule, 1 - cost if cost else np.inf), f"d = {cost:.3g}"
    if rule == "top":
        if top < 1 or top % 1:
            raise ValueError(f"The top rule takes a whole number of classes from 1, not {top}.")
        return rule_sets(post.proba, rule, top), f"r = {top}"
    if rule not in ("lambda", "lac", "aps"):
        return rule_sets(post.proba, rule), ""
    values: Floats = np.empty(len(post.y))
    if rule == "lambda":
        for others, own in other_folds(post):
            values[own] = tune_lambda(post.proba[others], post.y[others])
        return rule_sets(post.proba, rule, values), f"λ = {np.median(values):.2f}, tuned for F1"
    scores = conformal_scores(post.proba, post.y, rule)
    for others, own in other_folds(post):
        values[own] = conformal_value(scores[others], recall)
    return rule_sets(post.proba, rule, values), f"wanted recall {100 * recall:.4g}%"


def rule_table(
    post: Posteriors,
    rules: Iterable[str] = tuple(RULES),
    beta: float = 1.0,
    recall: float = 0.9,
    top: int = 2,
    credal: Bools | None = None,
) -> pd.DataFrame:
    """One line for each of ``rules``, by name: its title, its setting and the scores of ``held_out_sets``.

    ``credal``, the result of ``study.credal.credal_sets``, adds a line of that name.
    """
    lines: dict[str, dict[str, str | float]] = {}
    for rule in rules:
        sets, setting = held_out_sets(post, rule, beta, recall, top)
        lines[rule] = {"title": RULES[rule].title, "setting": setting, **score_sets(sets, post.y)}
    if credal is not None:
        lines["credal"] = {"title": CREDAL_TITLE, "setting": "", **score_sets(credal, post.y)}
    return pd.DataFrame.from_dict(lines, orient="index")
