"""A choice of β in words, and on the curve of recall against size."""

import numpy as np
import pandas as pd

from ndcore.data.reading.errors import counted
from ndcore.plots.curves import class_recall
from ndcore.plots.stops import stops_with
from ndcore.plots.tradeoff import choice_chart
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import Scene, Slider, percent, score_readouts
from ndcore.scoring.choice import Choice
from ndcore.scoring.needs import ScoreNeed, TwoCostNeed
from ndcore.scoring.overview import overview
from ndcore.sets.band import cost_band
from ndcore.sets.beta import format_beta
from ndcore.sets.decision import Decision


def _with_range(choice: Choice, column: int) -> str:
    beta = np.broadcast_to(choice.decision.betas, len(choice.low))[column]
    low, high = (format_beta(float(f"{end[column]:.3g}")) for end in (choice.low, choice.high))
    return format_beta(beta) + f" (with other rows, {low} to {high})" * (low != high)


def say_decision(decision: Decision, names: list[str]) -> str:
    """β, with any floors, as a phrase."""
    if decision.band:
        return f"the edges {decision.band[0]:.4g} and {decision.band[1]:.4g} on the probability of {names[1]}"
    floors = [
        f"{format_beta(b)} for {n}"
        for n, b in zip(names, decision.floors or (), strict=False)
        if b > decision.beta
    ]
    raised = f", raised to {', '.join(floors[:8])}{', …' * (len(floors) > 8)}" if floors else ""
    return f"β = {format_beta(decision.beta)}{raised}"


def say_choice(choice: Choice, post: Posteriors) -> str:
    """What the need comes to, and what to expect from it."""
    decision, recall, size = choice.decision, choice.recall, choice.size
    if choice.obstacle:
        opening = f"This need cannot be met, except with {say_decision(decision, post.names)}."
    elif decision.band:
        opening = "No β expresses these costs, so the two band edges are used directly."
    elif not np.any(decision.betas):
        opening = "Single answers already suffice: β = 0."
    elif decision.floors:
        raised = np.flatnonzero(decision.floors)
        own = [f"{post.names[c]} {_with_range(choice, c)}" for c in raised[:3]]
        opening = f"This takes a β for each class: {', '.join(own)}{', …' if len(raised) > 3 else '.'}"
    else:
        opening = f"This takes β = {_with_range(choice, 0)}."
    accuracy = float(np.mean(post.proba.argmax(axis=1) == post.y))
    return (
        f"{opening} Expect the true class in {percent(recall.value)} of answers ({percent(recall.low)} to "
        f"{percent(recall.high)}), against {percent(accuracy)} with single answers, and {size.value:.2f} "
        f"classes an answer ({size.low:.2f} to {size.high:.2f})."
    )


def say_details(choice: Choice, post: Posteriors) -> str | None:
    """What is particular to the need: the searched score, or the errors and edges of two costs."""
    need = choice.need
    if isinstance(need, ScoreNeed):
        return (
            f"On rows not used for the search, {need.score.replace('f', 'F')} is "
            f"{percent(choice.scores[need.score])}, give or take {100 * choice.deviation[need.score]:.1f} "
            "points from fold to fold."
        )
    if not isinstance(need, TwoCostNeed):
        return None
    plus, wrong = post.names.index(str(need.positive)), np.bincount(post.y, minlength=2) - choice.class_hits
    low, high = cost_band(need.miss, need.false_alarm, need.referral)
    referred = int(choice.class_several.sum())
    cost = (wrong[plus] * need.miss + wrong[1 - plus] * need.false_alarm + referred * need.referral) / len(
        post.y
    )
    edges = f"is between {percent(low)} and {percent(high)}, the answer is “both”"
    edges = edges if low < high else f"is above {percent(low)}, that is the answer, and referring never pays"
    return (
        f"When the probability of {need.positive} {edges}. In {len(post.y):,} tests that gives "
        f"{wrong[plus]:,} missed, {counted(wrong[1 - plus], 'false alarm')} and {referred:,} referred, "
        f"at a cost of {cost:,.2f} a case."
    )


def class_table(choice: Choice, post: Posteriors) -> pd.DataFrame:
    """The classes from the worst served, with β chosen on other rows."""
    counts = np.bincount(post.y, minlength=len(post.classes))
    present = np.flatnonzero(counts)
    order = present[np.argsort(choice.class_hits[present] / counts[present], kind="stable")]
    return pd.DataFrame(
        {
            "Class": [post.names[c] for c in order],
            "Rows": counts[order] // post.repeats,
            "Recall": [percent(choice.class_hits[c] / counts[c]) for c in order],
            "Found": [f"{choice.class_hits[c]:,} of {counts[c]:,} tests" for c in order],
            "β": ["–" if choice.decision.band else _with_range(choice, c) for c in order],
        }
    )


def choice_scene(post: Posteriors, decision: Decision, choice: Choice | None) -> Scene:
    stops = stops_with(decision.beta)
    view = overview(post, stops, decision)
    charts = [
        choice_chart(view.scores, view.accuracy, choice),
        class_recall(post.names, view.tally.class_hits, view.counts, view.single),
    ]
    charts[1].figure["layout"]["height"] = charts[0].figure["layout"]["height"]
    return Scene(charts, Slider.over(stops), (), score_readouts(view.scores))
