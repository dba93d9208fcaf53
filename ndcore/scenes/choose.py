"""A choice of β in words, and on the curve of recall against size."""

import numpy as np
import pandas as pd

from ndcore.analysis.claims import say_in_use, say_provenance
from ndcore.analysis.work import Analysis
from ndcore.arrays import Floats, Ints
from ndcore.choosing.choice import Choice
from ndcore.choosing.cost_needs import MissCostNeed, TwoCostNeed
from ndcore.choosing.needs import RecallNeed, ScoreNeed, say_target
from ndcore.data.reading.errors import counted
from ndcore.plots.curves import class_recall
from ndcore.plots.stops import SLIDER, stops_of
from ndcore.plots.tradeoff import choice_chart
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import Scene, Slider, score_readouts
from ndcore.scoring.overview import overview
from ndcore.scoring.percent import fine_percent, percent
from ndcore.scoring.scores import row_outcomes
from ndcore.sets.band import cost_band
from ndcore.sets.beta import format_beta
from ndcore.sets.decision import Decision
from ndcore.sets.fbeta import beta_rule
from ndcore.sets.intervals import IntervalLadder


def _with_range(decision: Decision, choice: Choice | None, column: int) -> str:
    beta = format_beta(max(decision.beta, decision.floors[column] if decision.floors else 0))
    if choice is None:
        return beta
    low, high = (format_beta(float(f"{end[column]:.3g}")) for end in (choice.low, choice.high))
    span = f"{low} or far more" if choice.high[column] > 100 else f"{low} to {high}"
    return beta + f" (with other rows, {span})" * bool(low != high and choice.low[column] <= 100)


def _class_recalls(hits: Ints, post: Posteriors) -> Floats:
    with np.errstate(invalid="ignore"):
        return hits / post.counts


def _say_named(choice: Choice, post: Posteriors) -> str:
    """The recall of each class that the need names, and what serving them costs the others."""
    need, recalls = choice.need, _class_recalls(choice.class_hits, post)
    if not need.named or isinstance(need, TwoCostNeed):
        return ""
    named = [post.names.index(name) for name in need.named]
    said = f"It finds {need.in_a_list([f'{percent(recalls[c])} of “{post.names[c]}”' for c in named])}. "
    if isinstance(need, RecallNeed):
        rule, basis = choice.decision.rule, f"{say_target(need.recall)} overall alone"
        plain = RecallNeed(need.recall, need.confidence).solve(post, rule).sets(post.proba)
    else:
        plain, basis = Decision(0).sets(post.proba), "single answers"
    before = _class_recalls(
        np.bincount(post.y[row_outcomes(plain, post.y)[1] == 1], minlength=len(recalls)), post
    )
    lost = np.nan_to_num(before - recalls)
    falls = [
        f"“{post.names[c]}” from {percent(before[c])} to {percent(recalls[c])}"
        for c in np.argsort(-lost, kind="stable")[:3]
        if lost[c] > 0.005
    ]
    cost = f"recall falls for {need.in_a_list(falls)}" if falls else "no class loses recall"
    return f"{said}Against {basis} ({plain.sum(axis=1).mean():.2f} classes), {cost}. "


def say_choice(choice: Choice, post: Posteriors) -> str:
    """What to expect from the need, and then the setting that it comes to."""
    decision, recall, size = choice.decision, choice.recall, choice.size
    if choice.obstacle:
        setting = f"This need cannot be met, except with {decision}."
        setting = (
            f"This need cannot be met. The nearest is {decision}." if decision.rule.max_size else setting
        )
    elif decision.band:
        setting = f"No β expresses these costs, so answers use {decision}."
    elif not decision.rule.takes_beta:
        setting = f"This takes {decision}."
    elif not np.any(decision.values):
        setting = "Single answers already suffice: β = 0."
    elif decision.floors:
        raised = np.flatnonzero(decision.floors)
        own = [f"“{post.names[c]}” {_with_range(decision, None, c)}" for c in raised[:3].tolist()]
        others = f", and {format_beta(decision.beta)} for the others" * (
            decision.beta > 0 and len(raised) < len(post.names)
        )
        setting = f"This takes a β for each class: {', '.join(own)}{', …' * (len(raised) > 3)}{others}."
    else:
        setting = f"This takes β = {_with_range(decision, choice, 0)}."
    return (
        f"Expect the true class in {percent(recall.value)} of answers ({percent(recall.low)} to "
        f"{percent(recall.high)}), against {percent(post.accuracy)} with single answers, and "
        f"{size.value:.2f} classes per answer ({size.low:.2f} to {size.high:.2f}). "
        f"{_say_named(choice, post)}{setting}"
    )


def say_offer(choice: Choice) -> str:
    """What a need that is not in force would come to."""
    return (
        f"Your need would put the true class in {percent(choice.recall.value)} of answers, with "
        f"{choice.size.value:.2f} classes per answer. That takes {choice.decision}."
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
    if isinstance(need, MissCostNeed):
        ours, single = (
            need.measure(post, each.sets(post.proba)).mean() for each in (choice.decision, Decision(0))
        )
        return f"That costs {ours:,.2f} a case, against {single:,.2f} with the likeliest class alone."
    if not isinstance(need, TwoCostNeed):
        return None
    plus, wrong = post.names.index(str(need.positive)), post.counts - choice.class_hits
    low, high = cost_band(need.miss, need.false_alarm, need.referral)
    referred = int(choice.class_several.sum())
    cost = (wrong[plus] * need.miss + wrong[1 - plus] * need.false_alarm + referred * need.referral) / len(
        post.y
    )
    edges = f"is between {fine_percent(low)} and {fine_percent(high)}, the answer is “both”"
    edges = (
        edges if low < high else f"is above {fine_percent(low)}, that is the answer, and referring never pays"
    )
    return (
        f"When the probability of {need.positive} {edges}. In {len(post.y):,} {post.line_word} that gives "
        f"{wrong[plus]:,} missed, {counted(wrong[1 - plus], 'false alarm')} and {referred:,} referred, "
        f"at a cost of {cost:,.2f} a case."
    )


def class_table(work: Analysis, found: int | None = None) -> pd.DataFrame:
    """The classes from the worst served by the decision in force, after any that was ``found``."""
    post, decision, counts = work.post, work.decision, work.post.counts
    hits = np.bincount(post.y[row_outcomes(work.sets, post.y)[1] == 1], minlength=len(counts))
    present, tests = np.flatnonzero(counts), post.line_word
    order = present[np.lexsort((hits[present] / counts[present], present != found))]
    columns = {
        "Class": np.array(post.names)[order],
        "Recall": [percent(hits[c] / counts[c]) for c in order],
        "Found": [f"{hits[c]:,} of {counts[c]:,} {tests}" for c in order],
    }
    if decision.floors:
        columns["β"] = [_with_range(decision, work.choice, c) for c in order]
    return pd.DataFrame(columns)


def trade_table(work: Analysis) -> pd.DataFrame:
    """What the decision buys and costs against single answers, on the held-out rows."""
    post, scores = work.post, work.scores
    several = float(np.mean(work.sets.sum(axis=1) > 1))
    lines = [
        ("The true class is in the answer", percent(post.accuracy), percent(scores["recall"])),
        ("The true class is missed", percent(1 - post.accuracy), percent(1 - scores["recall"])),
        ("The answer names several classes", percent(0), percent(several)),
        ("Classes to follow up, for each case", "1.00", f"{scores['size']:.2f}"),
    ]
    need = work.specification.need
    for name in need.named[:3] if isinstance(need, RecallNeed | MissCostNeed) else ():
        if (own := post.y == (column := post.names.index(str(name)))).any():
            single = np.mean(post.proba[own].argmax(axis=1) == column)
            lines.insert(1, (f"“{name}” is found", percent(single), percent(work.sets[own, column].mean())))
    return pd.DataFrame(lines, columns=["What it buys and costs", "Single answers", "This decision"])


def describe(work: Analysis) -> str:
    """The need, the decision and what it gives, as plain text."""
    post, choice = work.post, work.choice
    chosen = (
        [choice.need, say_choice(choice, post), say_details(choice, post), choice.obstacle] if choice else []
    )
    scores = score_readouts({name: np.array([value]) for name, value in work.scores.items()})
    parts = [
        "\n".join(map(str, filter(None, [*chosen, say_in_use(work), say_provenance(work)]))),
        "\n".join(f"{score.label}: {score.values[0]}" for score in scores),
        class_table(work).to_string(index=False),
    ]
    return "\n\n".join(parts)


def changed_lines(work: Analysis) -> tuple[str, Ints]:
    """The lines whose answer is not just the likeliest class, and a sentence about them.

    Those in which the change brings in the true class come first.
    """
    post, sets = work.post, work.sets
    top, lines = post.proba.argmax(axis=1), np.arange(len(post.y))
    changed = (sets.sum(axis=1) > 1) | ~sets[lines, top]
    rescued = sets[lines, post.y] & (top != post.y)
    sentence = (
        f"{changed.sum():,} of {len(lines):,} answers differ from the single answer. In {rescued.sum():,} of "
        "them, listed first, the change brings in the true class."
    )
    return sentence, np.concatenate([lines[rescued], lines[changed & ~rescued]])


def choice_scene(
    post: Posteriors, decision: Decision, choice: Choice | None, ladder: IntervalLadder | None = None
) -> Scene:
    stops = stops_of(decision)
    view = overview(post, decision, stops, ladder)
    curve = (
        view
        if len(stops) > 1
        else overview(post, Decision(rule=beta_rule(False, decision.rule.max_size)), SLIDER)
    )
    charts = [
        choice_chart(curve.scores, view.scores, view.accuracy, choice),
        class_recall(post.names, view.tally.class_hits, view.counts, view.single),
    ]
    charts[1].figure["layout"]["height"] = charts[0].figure["layout"]["height"]
    return Scene(charts, Slider.over(stops), (), score_readouts(view.scores))
