"""With two classes, when the answer is "both"."""

import numpy as np

from ndcore.arrays import Floats
from ndcore.plots.bands import band_chart, loss_chart
from ndcore.plots.stops import stops_with
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import Readout, Scene, Slider, percent, score_readouts
from ndcore.scoring.sweep import tally
from ndcore.sets.band import binary_band, reject_cost


def _sentence(beta: float, plus: str, both: float, error: float, plain_error: float) -> str:
    low, high = binary_band(beta)
    if low == high:
        return (
            f"At β = 0 there is no band: the model always names one class, and is wrong in {percent(error)} "
            "of cases."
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


def band_scene(post: Posteriors, beta: float, colours: list[str], truth: Floats | None = None) -> Scene:
    stops = stops_with(beta)
    counts = tally(post.proba, post.y, stops)
    both = counts.sizes[:, 2] / len(post.y)
    with np.errstate(invalid="ignore"):
        error = 1 - counts.hits[:, 1] / counts.sizes[:, 1]
    cost = "What “both” costs, if a wrong answer costs 1, in the reject rule that gives these same answers."
    readouts = [
        Readout("both", "“Both”", "The share of answers that name both classes.", [percent(v) for v in both]),
        Readout(
            "error",
            "Single errors",
            "The share of single answers that are wrong.",
            [percent(v) for v in error],
        ),
        Readout("cost", "Reject cost", cost, [f"{reject_cost(b):.3f}" for b in stops]),
        *score_readouts(counts.scores()),
    ]
    sentences = [
        _sentence(b, post.names[1], share, wrong, error[0])
        for b, share, wrong in zip(stops, both, error, strict=True)
    ]
    return Scene(
        [band_chart(post, stops, colours, truth), loss_chart(stops, colours)],
        Slider.over(stops),
        sentences,
        readouts,
    )
