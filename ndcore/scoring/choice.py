"""From a need to β, with what it costs on rows that had no part in choosing it."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.needs import CostNeed, Need, RecallNeed, TwoCostNeed, columns_of
from ndcore.scoring.recall import rows_needed
from ndcore.scoring.resampling import (
    Estimate,
    mean_with_interval,
    other_folds,
    resampled_lines,
    share_with_interval,
)
from ndcore.scoring.scores import row_outcomes, score_sets
from ndcore.sets.decision import Decision


@dataclass(frozen=True)
class Choice:
    """The ``decision`` that meets a need on all rows, and how that way of choosing does on other rows.

    ``low`` and ``high`` are each class's range of β over 95% of resamples. Everything after them is checked
    fold by fold with a β chosen on the other folds; ``deviation`` is the scores' spread over those folds.
    ``obstacle`` says why the need cannot be met and what would do.
    """

    need: Need
    decision: Decision
    low: Floats
    high: Floats
    recall: Estimate
    size: Estimate
    scores: dict[str, float]
    deviation: dict[str, float]
    class_hits: Ints
    class_several: Ints
    obstacle: str | None


def _checked_sets(post: Posteriors, need: Need, ordinal: bool) -> tuple[Bools, list[dict[str, float]]]:
    sets, by_fold = np.empty(post.proba.shape, dtype=bool), []
    for others, held in other_folds(post):
        sets[held] = need.solve(post.take(others), ordinal).sets(post.proba[held])
        by_fold.append(score_sets(sets[held], post.y[held]))
    return sets, by_fold


def choose(post: Posteriors, need: Need, ordinal: bool = False, seed: int = 0) -> Choice:
    """Find the β that meets ``need``, its range, and the recall and set size to expect from it."""
    decision, units, k = need.solve(post, ordinal), post.units, len(post.classes)
    decisions = [decision]
    if not isinstance(need, CostNeed | TwoCostNeed):
        draws = int(np.clip(2e7 / post.proba.size, 20, 200))
        decisions += [need.solve(post.take(lines), ordinal) for lines in resampled_lines(units, draws, seed)]
    betas = np.array([np.broadcast_to(other.betas, k) for other in decisions])
    low, high = np.quantile(betas, [0.025, 0.975], axis=0, method="nearest")
    sets, by_fold = _checked_sets(post, need, ordinal)
    size, hit = row_outcomes(sets, post.y)
    return Choice(
        need=need,
        decision=decision,
        low=np.minimum(low, betas[0]),
        high=np.maximum(high, betas[0]),
        recall=share_with_interval(hit, units, seed),
        size=mean_with_interval(size, units, seed),
        scores=score_sets(sets, post.y),
        deviation={name: float(np.std([scores[name] for scores in by_fold])) for name in by_fold[0]},
        class_hits=np.bincount(post.y[hit == 1], minlength=k),
        class_several=np.bincount(post.y[size > 1], minlength=k),
        obstacle=recall_obstacle(post, need, decision) if isinstance(need, RecallNeed) else None,
    )


def too_rare(post: Posteriors, need: RecallNeed) -> list[int]:
    """The protected classes with too few rows to support the wanted recall."""
    rows = np.bincount(post.y, minlength=len(post.classes)) // post.repeats
    least = rows_needed(need.recall, need.confidence)
    return [c for c in columns_of(need.protect, post.names) if rows[c] < least]


def recall_obstacle(post: Posteriors, need: RecallNeed, decision: Decision) -> str | None:
    """Why a wanted recall takes β = ∞, and what would do; None if it does not."""
    if np.isfinite(decision.betas).all():
        return None
    wanted, least = f"{100 * need.recall:g}%", rows_needed(need.recall, need.confidence)
    if need.recall == 1:
        return "No number of rows can promise 100%, short of naming every class. Ask for a little less."
    if rare := too_rare(post, need):
        counts = ", ".join(f"{post.classes[c]} has {np.sum(post.y == c) // post.repeats}" for c in rare[:8])
        return (
            f"A class needs {least} rows to support {wanted}, and {counts}{', …' * (len(rare) > 8)}. Such a "
            "class joins every answer. Add rows, merge rare classes, or ask for less."
        )
    if post.n_rows < least:
        return f"{post.n_rows} rows are too few for {wanted}: {least} rows are the least that could do."
    lost = np.isinf(np.broadcast_to(decision.betas, len(post.classes)))[post.y]
    zero = np.mean(post.proba[np.arange(len(post.y)), post.y][lost] < 1e-12)
    return (
        f"The model gives the true class a probability of 0 in {zero:.1%} of these cases, and only β = ∞ "
        "takes such a class in. Ask for less, smooth the probabilities (add a little to each and "
        "renormalise), or use a learner that gives no zeros, such as logistic regression."
    )


def merge_advice(post: Posteriors, need: RecallNeed) -> list[int]:
    """Columns to merge so that the too rare ones get enough rows, with the classes they are taken for."""
    joined, least = too_rare(post, need), rows_needed(need.recall, need.confidence)
    while (
        joined and np.isin(post.y, joined).sum() // post.repeats < least and len(joined) < len(post.classes)
    ):
        mass = post.proba[np.isin(post.y, joined)].sum(axis=0)
        mass[joined] = -1
        joined.append(int(mass.argmax()))
    return sorted(joined) if len(joined) < len(post.classes) else []


def changed_lines(post: Posteriors, sets: Bools) -> tuple[Ints, int]:
    """The lines whose answer is not the single one, those that it rescues first; and how many it rescues."""
    top, lines = post.proba.argmax(axis=1), np.arange(len(post.y))
    changed = (sets.sum(axis=1) > 1) | ~sets[lines, top]
    rescued = sets[lines, post.y] & (top != post.y)
    return np.concatenate([lines[rescued], lines[changed & ~rescued]]), int(rescued.sum())
