"""Why a wanted recall cannot be met, and the merge of classes that would help."""

import numpy as np

from ndcore.choosing.needs import Need, RecallNeed
from ndcore.choosing.recall import rows_needed
from ndcore.data.labels import columns_of
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.percent import percent
from ndcore.sets.decision import Decision


def _too_rare(post: Posteriors, need: RecallNeed) -> list[int]:
    """The protected classes with too few rows to support the wanted recall."""
    rows, least = post.counts // post.repeats, rows_needed(need.recall, need.confidence)
    return [c for c in columns_of(need.protect, post.names) if rows[c] < least]


def find_obstacle(post: Posteriors, need: Need | None, decision: Decision) -> str | None:
    """Why a wanted recall takes β = ∞, and what would do; None if it does not."""
    if not isinstance(need, RecallNeed) or np.isfinite(decision.values).all():
        return None
    least = rows_needed(need.recall, need.confidence)
    if need.recall == 1:
        return "No number of rows can promise 100%, short of naming every class. Ask for a little less."
    if rare := _too_rare(post, need):
        counts = ", ".join(f"“{post.classes[c]}” has {post.counts[c] // post.repeats}" for c in rare[:8])
        return (
            f"A class needs {least} rows to support {need.wanted}, and {counts}{', …' * (len(rare) > 8)}. "
            "Such a class joins every answer. Add rows, merge rare classes, or ask for less."
        )
    if post.n_rows < least:
        return f"{post.n_rows} rows are too few for {need.wanted}: {least} rows are the least that could do."
    if not decision.rule.takes_beta:
        return (
            f"The rule “{decision.rule.title}” reaches {need.wanted} only by naming every class. Try another."
        )
    lost = np.isinf(np.broadcast_to(decision.values, len(post.classes)))[post.y]
    zero = np.mean(post.proba[np.arange(len(post.y)), post.y][lost] < 1e-12)
    return (
        f"The model gives the true class a probability of 0 in {percent(zero)} of these cases, and only "
        "β = ∞ "
        "takes such a class in. Ask for less, smooth the probabilities (add a little to each and "
        "renormalise), or use a learner that gives no zeros, such as logistic regression."
    )


def merge_advice(post: Posteriors, need: RecallNeed) -> list[list[int]]:
    """Lists of columns to merge, so that each protected class has enough rows; none if that cannot be done.

    Rare classes are pooled, and then join the classes that they are most taken for. Ordered classes join only
    their neighbours, which keeps the order.
    """
    k, rows, least = len(post.classes), post.counts // post.repeats, rows_needed(need.recall, need.confidence)
    rare, home = _too_rare(post, need), np.arange(k)
    if not post.ordered:
        home[rare] = min(rare, default=0)
    for column in rare:
        while rows[joined := home == home[column]].sum() < least and not joined.all():
            allowed = np.convolve(joined, [1, 1, 1])[1:-1] > 0 if post.ordered else np.ones(k, dtype=bool)
            taken_for = post.proba[joined[post.y]].sum(axis=0)
            home[joined] = home[np.where(allowed & ~joined, taken_for, -1).argmax()]
    merged = [np.flatnonzero(home == shared).tolist() for shared in np.unique(home)]
    return [columns for columns in merged if 1 < len(columns) < k]
