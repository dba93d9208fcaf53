"""With two classes, when the answer is "both"."""

from dataclasses import replace

import numpy as np

from ndcore.arrays import Floats
from ndcore.plots.bands import band_chart, loss_chart
from ndcore.plots.stops import stops_of
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import Readout, Scene, Slider, percent, score_readouts
from ndcore.scoring.sweep import tally
from ndcore.sets.decision import Decision


def _sentence(low: float, high: float, plus: str, both: float, error: float, plain_error: float) -> str:
    if low == high:
        return (
            f"There is no band: the model names {plus} above a probability of {percent(low)} and the other "
            f"class below it, and is wrong in {percent(error)} of cases."
        )
    opening = (
        f"The model says “both” when the probability of {plus} is between {percent(low)} and {percent(high)}"
    )
    if both == 1:
        return f"{opening}, which is every case."
    return (
        f"{opening}: {percent(both)} of cases. Its single answers are then wrong {percent(error)} of the "
        f"time, against {percent(plain_error)} with no band."
    )


def band_scene(
    post: Posteriors, decision: Decision, colours: list[str], truth: Floats | None = None
) -> Scene:
    stops, accuracy = stops_of(decision), post.accuracy
    edges = np.array([replace(decision, value=value).edges() for value in stops])
    counts = tally(post.proba, post.y, decision.rule, stops, decision.floors)
    both = counts.sizes[:, 2] / len(post.y)
    with np.errstate(invalid="ignore"):
        error = 1 - counts.hits[:, 1] / counts.sizes[:, 1]
    cost = "What “both” costs, if the cheaper error costs 1, in the reject rule with these same answers."
    readouts = [
        Readout("both", "“Both”", "The share of answers that name both classes.", [percent(v) for v in both]),
        Readout(
            "error",
            "Single errors",
            "The share of single answers that are wrong.",
            [percent(v) for v in error],
        ),
        Readout("cost", "Reject cost", cost, [f"{max(low, 1 - high):.3f}" for low, high in edges]),
        *score_readouts(counts.scores()),
    ]
    sentences = [
        _sentence(low, high, post.names[1], share, wrong, 1 - accuracy)
        for (low, high), share, wrong in zip(edges, both, error, strict=True)
    ]
    return Scene(
        [band_chart(post, edges, colours, truth), loss_chart(edges, colours)],
        Slider.over(stops),
        sentences,
        readouts,
    )
