"""The description that the live chart draws. The browser only looks values up in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ndcore.arrays import Floats
from ndcore.plots.chart import Chart
from ndcore.plots.stops import SLIDER, place
from ndcore.sets.beta import format_beta

SCORES = {
    "recall": ("Recall", "How often the true class is in the answer."),
    "precision": (
        "Precision",
        "The share of the named classes that are true: 50% for a right answer of two.",
    ),
    "f1": ("F1", "Recall and precision, weighed equally. A right answer of two classes scores 67%."),
    "f2": ("F2", "Like F1, but recall weighs more. A right answer of two classes scores 83%."),
    "size": ("Classes an answer", "How many classes an answer names, on average."),
    "u65": ("u65", "A score for cautious classifiers. A right answer of two classes scores 65%."),
    "u80": ("u80", "A score for cautious classifiers. A right answer of two classes scores 80%."),
    "brier": (
        "Brier score",
        "The error of the probabilities, from 0 (perfect) to 1: half the usual score, as in the paper.",
    ),
    "single": ("Single answers", "The share of answers that name exactly one class."),
    "empty": ("Empty answers", "The share of answers that name no class. They count as misses."),
}


def percent(share: float) -> str:
    """A fraction with one decimal. It reads 0 or 100 only when it is exactly that.

    >>> percent(0.8234), percent(0.99999), percent(1), percent(float("nan"))
    ('82.3%', '99.9%', '100.0%', '–')
    """
    if np.isnan(share):
        return "–"
    return f"{min(max(share, 0.001), 0.999) if 1e-12 < share < 1 - 1e-12 else share:.1%}"


@dataclass(frozen=True)
class Readout:
    """A figure beside the slider, with its text at each stop."""

    name: str
    label: str
    meaning: str
    values: Sequence[str]


def score_readouts(scores: dict[str, Floats]) -> list[Readout]:
    return [
        Readout(name, *SCORES[name], [f"{v:.2f}" if name == "size" else percent(v) for v in scores[name]])
        for name in ("recall", "precision", "f1", "size")
    ]


@dataclass(frozen=True)
class Slider:
    """Each stop's β, name and place along the slider, and the stop that each notch of the slider picks."""

    betas: list[str]
    names: list[str]
    places: Floats
    notches: list[int]

    @classmethod
    def over(cls, stops: Floats) -> "Slider | None":
        """The slider for these stops. A decision that is not a β has one stop, and no slider."""
        if len(stops) == 1:
            return None
        exact = [repr(float(beta)) for beta in stops]
        return cls(
            exact, [format_beta(b) for b in stops], place(stops), np.searchsorted(stops, SLIDER).tolist()
        )


@dataclass(frozen=True)
class Scene:
    """Charts in a row. With a ``slider``, a sentence for each stop and some readouts stand above them."""

    charts: Sequence[Chart]
    slider: Slider | None = None
    sentences: Sequence[str] = ()
    readouts: Sequence[Readout] = field(default_factory=list)
