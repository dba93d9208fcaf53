"""What β does on a table of held-out probabilities."""

from dataclasses import replace

import numpy as np

from ndcore.analysis.work import Analysis
from ndcore.plots.curves import class_recall, score_curves, set_sizes
from ndcore.plots.stops import stops_of
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import Scene, Slider, score_readouts
from ndcore.scoring.overview import Overview, overview
from ndcore.scoring.percent import percent, short_percent
from ndcore.sets.beta import format_beta
from ndcore.sets.decision import Decision
from ndcore.sets.intervals import IntervalLadder
from ndcore.sets.naming import say_set


def headline(view: Overview, stop: int, names: list[str], tests: str) -> str:
    """What one β gives, against single answers, and the class that it serves worst."""
    recall, size = view.scores["recall"][stop], view.scores["size"][stop]
    gives = f"In {percent(recall)} of cases the true class is in the answer"
    if view.scores["single"][stop] == 1:
        gives += ", which names just one class, as an ordinary classifier does"
    else:
        gives += (
            f", against {percent(view.accuracy)} with single answers only. Answers name {size:.2f} "
            "classes on average"
        )
    hits, counts = view.tally.class_hits[stop], view.counts
    if recall == 1:
        return f"{gives}; no class is ever missed."
    worst = int(np.argmin(np.where(counts > 0, hits / np.maximum(counts, 1), np.inf)))
    return (
        f"{gives}; the worst-served class is {names[worst]}, "
        f"found in {hits[worst]:,} of its {counts[worst]:,} {tests}."
    )


def _telling_line(post: Posteriors) -> int:
    """A held-out line that shows what a set is for: wrong as a single answer, and saved by a second class."""
    lines = np.arange(min(post.n_rows, 5000))
    proba = post.proba[lines]
    first, second = np.sort(proba, axis=1)[:, :-3:-1].T
    saved = (proba[lines, post.y[lines]] == second) & (second < first)
    # Well inside the band at β = 1, and not so close that the two read as the same percentage.
    return int(np.argmax(2 * saved - np.abs(first - 0.55) - np.abs(second - 0.42)))


def introductions(work: Analysis) -> list[str]:
    """What a set answer is, with one real case and its answer at each stop."""
    post, decision, names = work.post, work.decision, work.names
    line = _telling_line(post)
    p, truth = post.proba[line], post.y[line]
    first, second = np.argsort(-p, kind="stable")[:2]
    opening = (
        "A classifier that is unsure can answer with a set of classes instead of guessing one. Take this "
        f"“{names[truth]}” (row {work.lines[line]:,}): the model gives “{names[first]}” "
        f"{short_percent(p[first])} and "
        f"“{names[second]}” {short_percent(p[second])}."
    )
    effect = " β says how much a miss matters against a longer answer: raise it, and answers grow."
    texts = []
    for value in stops_of(decision):
        members = replace(decision, value=value).sets(p[None])[0]
        said = (
            f"“{say_set(members, names, most=4)}”, which {'holds' if members[truth] else 'misses'} the truth."
        )
        texts.append(
            f"{opening} At β = {format_beta(value)} it answers {said}{effect}"
            if decision.rule.takes_beta
            else f"{opening} It answers {said}"
        )
    return texts


def explore_scene(
    post: Posteriors, decision: Decision, found: int | None = None, ladder: IntervalLadder | None = None
) -> Scene:
    stops = stops_of(decision)
    view = overview(post, decision, stops, ladder)
    charts = [
        *([score_curves(stops, view.scores, view.deviation)] if len(stops) > 1 else []),
        set_sizes(view.tally.sizes),
        class_recall(post.names, view.tally.class_hits, view.counts, view.single, found),
    ]
    names, tests = post.names, post.line_word
    sentences = [headline(view, stop, names, tests) for stop in range(len(stops))]
    return Scene(charts, Slider.over(stops), sentences, score_readouts(view.scores))
