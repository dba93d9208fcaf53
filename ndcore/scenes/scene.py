"""The description that the live chart draws. The browser only looks values up in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.plots.chart import Chart
from ndcore.plots.stops import SLIDER, TICKS, place
from ndcore.scoring.percent import percent
from ndcore.sets.beta import format_beta

SCORES = {
    "recall": ("Recall", "How often the true class is in the answer."),
    "precision": (
        "Precision",
        "The share of the named classes that are true: 50% for a right answer of two.",
    ),
    "f1": ("F1", "Recall and precision, weighed equally. A right answer of two classes scores 67%."),
    "f2": ("F2", "Like F1, but recall weighs more. A right answer of two classes scores 83%."),
    "size": ("Classes per answer", "How many classes an answer names, on average."),
    "u65": ("u65", "A score for cautious classifiers. A right answer of two classes scores 65%."),
    "u80": ("u80", "A score for cautious classifiers. A right answer of two classes scores 80%."),
    "brier": (
        "Brier score",
        "The error of the probabilities, from 0 (perfect) to 1: half the usual score, as in the paper.",
    ),
    "single": ("Single answers", "The share of answers that name exactly one class."),
    "empty": ("Empty answers", "The share of answers that name no class. They count as misses."),
}


@dataclass(frozen=True)
class Readout:
    """A figure beside the slider, with its text and any range at each stop."""

    name: str
    label: str
    meaning: str
    values: Sequence[str]
    ranges: Sequence[str] = ()


def score_readouts(scores: dict[str, Floats]) -> list[Readout]:
    return [
        Readout(name, *SCORES[name], [f"{v:.2f}" if name == "size" else percent(v) for v in scores[name]])
        for name in ("recall", "precision", "f1", "size")
    ]


@dataclass(frozen=True)
class Slider:
    """Each stop's value, name and place along the slider, and the stop that each notch of the slider picks.

    It is the slider of β, unless the other fields say otherwise. ``ticks`` has places with their names.
    """

    values: list[str]
    names: list[str]
    places: Floats
    notches: list[int]
    ticks: Sequence[tuple[float, str]] = tuple(
        zip(place(TICKS).round(2), map(format_beta, TICKS), strict=True)
    )
    setting: str = "beta"
    label: str = "β"
    meaning: str = "Small β: short answers, more misses. Large β: longer answers, fewer misses."
    typed: bool = True

    @classmethod
    def over(cls, stops: Floats) -> "Slider | None":
        """The slider for these values of β. A decision that is not a β has one stop, and no slider."""
        if len(stops) == 1:
            return None
        exact = [repr(float(beta)) for beta in stops]
        return cls(
            exact, [format_beta(b) for b in stops], place(stops), np.searchsorted(stops, SLIDER).tolist()
        )


@dataclass(frozen=True)
class Case:
    """Every place to which a case can be dragged, with its ``shares`` in percent.

    As (sizes, places): the stop at which its answer ``enters`` each size, that answer's position in ``words``
    and ``fills``, and the percentage that it has ``held``. ``sentence`` has braces for these.
    """

    x: Floats
    y: Floats
    start: int
    shares: Ints
    enters: Ints
    answers: Ints
    held: Ints
    words: list[str]
    fills: list[list[str]]
    sentence: str


@dataclass(frozen=True)
class QuizCase:
    """A held-out point, with its true class, the model's answer, and its probabilities in words."""

    x: float
    y: float
    asked: str
    truth: int
    model: int
    belief: str


@dataclass(frozen=True)
class Quiz:
    """Rounds of ``size`` cases.

    Each possible answer has its ``words``, and ``scores`` for each true class.
    """

    cases: list[QuizCase]
    size: int
    names: list[str]
    words: list[str]
    scores: list[list[float]]


@dataclass(frozen=True)
class Scene:
    """Charts in a row, under or ``beside`` a slider, readouts and, for each stop, a lead and a sentence.

    With ``adds``, the first chart's points can be edited, and those classes added.
    """

    charts: Sequence[Chart]
    slider: Slider | None = None
    sentences: Sequence[str] = ()
    readouts: Sequence[Readout] = ()
    leads: Sequence[str] = ()
    beside: bool = False
    adds: Sequence[str] | None = None
    case: Case | None = None
    quiz: Quiz | None = None
