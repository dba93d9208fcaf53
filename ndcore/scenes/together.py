"""Which classes are answered together: a matrix for a few classes, and ranked pairs for many."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools
from ndcore.plots.chart import Chart
from ndcore.plots.matrix import answer_matrix
from ndcore.plots.pairs import pair_list
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.percent import percent
from ndcore.scoring.together import answered_pairs, answered_together, names_pairs
from ndcore.sets.naming import say_set

FEW_CLASSES = 6
Place = tuple[int, int]


@dataclass(frozen=True)
class TogetherView:
    """A chart, how to read it, and for each of its ``parts`` the words and which lines it counts.

    A part is known by its line in the chart and its column, which is 0 in a list.
    """

    chart: Chart
    legend: str
    parts: dict[Place, tuple[str, Bools]]

    def part_at(self, x: float, y: float) -> Place:
        return round(y), round(x) if self.chart.name == "matrix" else 0


def _matrix(post: Posteriors, sets: Bools) -> TogetherView:
    together, names = answered_together(post, sets), post.names
    answers = [*(say_set(members, names) for members in together.sets), "other answers"]
    parts: dict[Place, tuple[str, Bools]] = {
        (i, j): (f"{names[i]}, answered “{answers[j]}”", (post.y == i) & (together.column == j))
        for i, j in np.argwhere(together.counts).tolist()
    }
    legend = "Blue: the answer holds the true class. Orange, with ✗: it misses."
    return TogetherView(answer_matrix(together, names), legend, parts)


def _pairs(post: Posteriors, sets: Bools, found: int | None) -> TogetherView:
    pairs, names, counted = answered_pairs(post, sets, found), post.names, names_pairs(sets)
    parts: dict[Place, tuple[str, Bools]] = {
        (i, 0): (f"{names[a]} and {names[b]} named together", sets[:, a] & sets[:, b] & counted)
        for i, (a, b) in enumerate(pairs.classes.tolist())
    }
    own = np.ones(len(sets), dtype=bool) if found is None else post.y == found
    missed = own & ~sets[np.arange(len(sets)), post.y]
    if missed.any():
        parts[-1, -1] = (
            "the true class is missed" if found is None else f"{names[found]} is missed",
            missed,
        )
    legend = "An answer of three or more classes counts for each of its pairs, unless it names every class."
    return TogetherView(pair_list(pairs, names), legend, parts)


def together_view(post: Posteriors, sets: Bools, found: int | None = None) -> TogetherView:
    """Of many classes, the pairs can be limited to those of a class that the visitor has ``found``."""
    return _matrix(post, sets) if len(post.classes) <= FEW_CLASSES else _pairs(post, sets, found)


def together_chart(post: Posteriors, sets: Bools) -> Chart:
    return together_view(post, sets).chart


def say_several(post: Posteriors, sets: Bools) -> str:
    """How many answers name several classes, and how often a single answer would be wrong on those."""
    several, wrong = sets.sum(axis=1) > 1, post.proba.argmax(axis=1) != post.y
    if not (count := int(several.sum())):
        return (
            "Every answer is a single class."
            if sets.any(axis=1).all()
            else "No answer names several classes."
        )
    others = len(sets) - count
    rest = f", against {percent(wrong[~several].mean())} of the other {others:,}" if others else ""
    return (
        f"{count:,} of {len(sets):,} answers name several classes. On those, the single-answer "
        f"classifier is wrong {percent(wrong[several].mean())} of the time{rest}."
    )
