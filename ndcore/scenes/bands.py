"""With two classes, when the answer is "both"."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ndcore.analysis.pairs import Pair, pair_posteriors, pair_table
from ndcore.analysis.work import Analysis
from ndcore.data.toys import true_eta
from ndcore.plots.bands import band_chart, loss_chart
from ndcore.plots.stops import stops_of
from ndcore.plots.theme import pair_looks
from ndcore.scenes.scene import Readout, Scene, Slider, score_readouts
from ndcore.scoring.percent import fine_percent, percent
from ndcore.scoring.sweep import tally

_COST = "What “both” loses, where a wrong answer loses 1. With two costs, where the cheaper error does."


def _short(cost: float) -> str:
    return np.format_float_positional(cost, 3, fractional=False, trim="-")


def _sentence(low: float, high: float, plus: str, both: float, error: float, plain_error: float) -> str:
    if low == high:
        return (
            f"There is no band: the model names {plus} above a probability of {fine_percent(low)} and "
            "the other "
            f"class below it, and is wrong in {percent(error)} of cases."
        )
    opening = (
        f"The model says “both” when the probability of {plus} is between "
        f"{fine_percent(low)} and {fine_percent(high)}"
    )
    if both == 1:
        return f"{opening}, which is every case."
    return (
        f"{opening}: {percent(both)} of cases. Its single answers are then wrong {percent(error)} of the "
        f"time, against {percent(plain_error)} with no band."
    )


def say_band(names: Sequence[str]) -> str:
    """What the band is."""
    return (
        f"With two classes there are three answers: “{names[0]}”, “{names[1]}”, or “both” when the model is "
        "unsure. The band is the range of probabilities that gets “both”. It widens with β, which says "
        "how much "
        "a miss matters against a longer answer."
    )


def band_scene(work: Analysis, pair: Pair, truth: bool = False) -> Scene:
    """The band of two of an analysis's classes. A toy can show its ``truth`` too."""
    post, decision = pair_posteriors(work, pair)[1], work.decision.for_pair(pair.minus, pair.plus)
    names, looks, known = list(pair.names), pair_looks(pair.minus, pair.plus), None
    if truth and (toy := work.toy):
        knobs = toy.options["noise"], toy.options["balance"]
        known = true_eta(toy.name, pair_table(work, pair).X, *knobs, pair.minus, pair.plus)
    stops, accuracy = stops_of(decision), post.accuracy
    edges = np.array([replace(decision, value=value).edges() for value in stops])
    counts = tally(post.proba, post.y, decision.rule, stops, decision.floors)
    both = counts.sizes[:, 2] / len(post.y)
    with np.errstate(invalid="ignore"):
        error = 1 - counts.hits[:, 1] / counts.sizes[:, 1]
    readouts = [
        Readout("both", "“Both”", "The share of answers that name both classes.", [percent(v) for v in both]),
        Readout("cost", "Cost of “both”", _COST, [_short(max(low, 1 - high)) for low, high in edges]),
        *score_readouts(counts.scores()),
    ]
    sentences = [
        _sentence(low, high, names[1], share, wrong, 1 - accuracy)
        for (low, high), share, wrong in zip(edges, both, error, strict=True)
    ]
    return Scene(
        [band_chart(post, edges, names, looks, known), loss_chart(edges, names, looks)],
        Slider.over(stops),
        sentences,
        readouts,
    )
