"""Why a wanted recall cannot be met, and the merge of classes that would help."""

import numpy as np

from ndcore.arrays import Floats
from ndcore.choosing.needs import Need, RecallNeed, say_target
from ndcore.choosing.recall import rows_needed
from ndcore.data.labels import columns_of
from ndcore.data.reading.errors import counted
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.percent import percent
from ndcore.sets.decision import Decision


def _rows_wanted(post: Posteriors, need: RecallNeed) -> Floats:
    """How many rows each class needs to support its target; 0 if it has none."""
    least = np.zeros(len(post.classes))
    least[columns_of(need.targets, post.names)] = [
        rows_needed(q, need.confidence) for q in need.targets.values()
    ]
    return least


def _too_rare(post: Posteriors, need: RecallNeed) -> list[int]:
    return np.flatnonzero(post.counts // post.repeats < _rows_wanted(post, need)).tolist()


def _short_of(post: Posteriors, need: RecallNeed, decision: Decision) -> str | None:
    """The targets that a limit on the size keeps out of reach."""
    hit = decision.sets(post.proba)[np.arange(len(post.y)), post.y]
    parts = [(f"for “{name}”", q, post.y == post.names.index(name)) for name, q in need.targets.items()]
    parts += [("overall", need.recall, post.y >= 0)] * bool(need.overall)
    if missed := [
        f"{percent(hit[own].mean())} {what}" for what, q, own in parts if hit[own].mean() < q - 0.002
    ]:
        return f"recall reaches only {need.in_a_list(missed)}"
    return None if np.isfinite(decision.values).all() else f"these rows cannot support {need.wanted}"


def find_obstacle(post: Posteriors, need: Need | None, decision: Decision) -> str | None:
    """Why a wanted recall takes β = ∞ or is out of reach, and what would do; None if it is met."""
    most = decision.rule.max_size
    if not isinstance(need, RecallNeed) or (np.isfinite(decision.values).all() and not most):
        return None
    least, rows = rows_needed(need.recall, need.confidence), post.counts // post.repeats
    if 1 in (need.overall, *need.targets.values()):
        return "No number of rows can promise 100%, short of naming every class. Ask for a little less."
    if rare := _too_rare(post, need):
        wanted = _rows_wanted(post, need)
        counts = " ".join(
            f"“{post.names[c]}” has {rows[c]} of the {wanted[c]:g} rows that "
            f"{say_target(need.targets[post.names[c]])} "
            f"needs, so it takes {wanted[c] - rows[c]:g} more."
            for c in rare[:8]
        )
        return (
            f"{counts}{' Other classes are short too.' * (len(rare) > 8)} Such a class joins every answer"
            f"{' that has room' * bool(most)}. Add rows, merge rare classes, or ask for less."
        )
    if need.overall and post.n_rows < least:
        return (
            f"{post.n_rows} rows are too few for {say_target(need.recall)}: {least} rows are the least that "
            f"could do, which is {least - post.n_rows} more."
        )
    if most:
        short = _short_of(post, need, decision)
        limit = f"With at most {counted(most, 'class')} in an answer"
        whose = " for the named classes" * bool(need.classes)
        return short and f"{limit}, {short}. Allow more, or ask for less{whose}."
    if not decision.rule.takes_beta:
        return (
            f"The rule “{decision.rule.title}” reaches {need.wanted} only by naming every class. Try another."
        )
    lost = np.isinf(np.broadcast_to(decision.values, len(post.classes)))[post.y]
    zero = np.mean(post.proba[np.arange(len(post.y)), post.y][lost] < 1e-12)
    return (
        f"The model gives the true class a probability of 0 in {percent(zero)} of these cases, and only "
        "β = ∞ takes such a class in. Ask for less, smooth the probabilities (add a little to each and "
        "renormalise), or use a learner that gives no zeros, such as logistic regression."
    )


def merge_advice(post: Posteriors, need: RecallNeed) -> list[list[int]]:
    """Lists of columns to merge, so that each protected class has enough rows; none if that cannot be done.

    Rare classes are pooled, and then join the classes that they are most taken for. Ordered classes join only
    their neighbours, which keeps the order.
    """
    k, rows, least = len(post.classes), post.counts // post.repeats, _rows_wanted(post, need)
    rare, home = _too_rare(post, need), np.arange(k)
    if not post.ordered:
        home[rare] = min(rare, default=0)
    for column in rare:
        while rows[joined := home == home[column]].sum() < least[joined].max() and not joined.all():
            allowed = np.convolve(joined, [1, 1, 1])[1:-1] > 0 if post.ordered else np.ones(k, dtype=bool)
            taken_for = post.proba[joined[post.y]].sum(axis=0)
            home[joined] = home[np.where(allowed & ~joined, taken_for, -1).argmax()]
    merged = [np.flatnonzero(home == shared).tolist() for shared in np.unique(home)]
    return [columns for columns in merged if 1 < len(columns) < k]
