"""From a need to a decision, with what to expect from it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats, Ints
from ndcore.choosing.needs import Need, ScoreNeed, check_need
from ndcore.choosing.obstacles import find_obstacle
from ndcore.choosing.promise import decide
from ndcore.choosing.uncertainty import Estimate, expected_recall_and_size
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.percent import percent
from ndcore.scoring.scores import row_outcomes, score_sets
from ndcore.sets.decision import Decision
from ndcore.sets.rules import find_rule


@dataclass(frozen=True, repr=False)
class Choice:
    """The ``decision`` that meets a ``need``, and what it gives on the held-out rows.

    ``recall`` and ``size`` have 95% intervals, and ``scores`` a ``deviation`` over the folds. The score that
    a ``ScoreNeed`` searches by is checked fold by fold, with a value from the other folds. ``low`` and
    ``high`` are each class's range of β over 95% of resamples. ``obstacle`` says why the need cannot be met,
    if so.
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

    def __repr__(self) -> str:
        recall, size = self.recall, self.size
        said = [
            f"{self.need} Answers use {self.decision}.",
            f"Expected recall: {percent(recall.value)} ({percent(recall.low)} to {percent(recall.high)}).",
            f"Classes per answer: {size.value:.2f} ({size.low:.2f} to {size.high:.2f}).",
        ]
        return "\n".join([*said, *filter(None, [self.obstacle])])


def resampled_lines(post: Posteriors, seed: int) -> Iterator[Ints]:
    """Bootstrap samples of the rows, or of the groups: fewer of a large table.

    A row's repeats stay together.
    """
    rng, lines = np.random.default_rng(seed), post.shuffled_lines(seed)
    count = int((units := pd.factorize(post.units[lines])[0]).max()) + 1
    for _ in range(int(np.clip(2e7 / post.proba.size, 20, 200))):
        times = np.bincount(rng.integers(count, size=count), minlength=count)
        yield np.repeat(lines, times[units])


def _scores(post: Posteriors, sets: Bools) -> tuple[dict[str, float], dict[str, float]]:
    """The scores of ``sets``, and their standard deviation over the folds."""
    split = post.split
    by_fold = pd.DataFrame(score_sets(sets[split == n], post.y[split == n]) for n in np.unique(split))
    return score_sets(sets, post.y), by_fold.std(ddof=0).to_dict()


def choose(
    post: Posteriors,
    need: Need,
    ordinal: bool = False,
    seed: int = 0,
    rule: str = "fbeta",
    guarantee: bool = False,
    max_size: int | None = None,
) -> Choice:
    """Find the decision that meets a need on held-out probabilities, and what to expect from it.

    Parameters
    ----------
    post : Posteriors
        The held-out probabilities.
    need, ordinal, seed, rule, guarantee, max_size
        As in ``analyse``, which also trains the model that answers.

    Returns
    -------
    Choice
        The ``decision``, its ``recall`` and ``size`` with 95% intervals, its ``scores`` and any ``obstacle``.

    Examples
    --------
    >>> import ndcore as nd
    >>> post = nd.analyse(nd.load_dataset("glass")).post
    >>> round(choose(post, nd.SizeNeed(1.5)).size.value, 2)
    1.5
    """
    check_need(need)
    chosen, k = find_rule(rule, ordinal, max_size), len(post.classes)
    decision = decide(post, need, chosen, guarantee, seed)
    samples = resampled_lines(post, seed) if need.tuned and chosen.takes_beta else ()
    others = [decide(post.take(lines), need, chosen, guarantee, seed) for lines in samples]
    values = np.array([np.broadcast_to(other.values, k) for other in (decision, *others)])
    low, high = np.quantile(values, [0.025, 0.975], axis=0, method="nearest")
    sets = decision.sets(post.proba)
    (size, hit), (scores, deviation) = row_outcomes(sets, post.y), _scores(post, sets)
    if isinstance(need, ScoreNeed):
        checked = np.empty_like(sets)
        for rest, own in post.other_folds():
            checked[own] = decide(post.take(rest), need, chosen, seed=seed).sets(post.proba[own])
        scores[need.score], deviation[need.score] = (found[need.score] for found in _scores(post, checked))
    recall, mean_size = expected_recall_and_size(post, sets, searched=isinstance(need, ScoreNeed))
    mean_size = replace(mean_size, high=min(mean_size.high, float(max_size or k)))
    if np.isinf(decision.values).all() and not max_size:  # Every class, whatever the rows.
        recall, mean_size = Estimate(1.0, 1.0, 1.0), Estimate(float(k), float(k), float(k))
    return Choice(
        need,
        decision,
        np.minimum(low, values[0]),
        np.maximum(high, values[0]),
        recall,
        mean_size,
        scores=scores,
        deviation=deviation,
        class_hits=np.bincount(post.y[hit == 1], minlength=k),
        class_several=np.bincount(post.y[size > 1], minlength=k),
        obstacle=find_obstacle(post, need, decision),
    )
