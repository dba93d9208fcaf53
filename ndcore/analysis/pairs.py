"""Two of an analysis's classes, which bands and regions tell apart."""

from dataclasses import dataclass

import pandas as pd

from ndcore.analysis.steps import Step
from ndcore.analysis.work import Analysis
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.views import closest_classes, two_classes
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.two_classes import two_class_posteriors

REST = -1


@dataclass(frozen=True)
class Pair:
    """The columns of the two classes, with None for "all the rest"; and their names, in the same order."""

    minus: int | None
    plus: int
    names: tuple[str, str]


def _closest(data: Dataset | Posteriors) -> tuple[int, int]:
    if isinstance(data, Dataset):
        return closest_classes(data.X, encode_labels(data.y)[1])
    return closest_classes(pd.DataFrame(data.proba), data.y)


def choose_pair(work: Analysis, plus: int | None = None, minus: int | None = None) -> Pair:
    """The classes in these columns, or else two that look alike. ``minus`` may be ``REST``."""
    names = work.names
    first, second = 0, 1
    if len(names) > 2:
        # Texts have no distances of their own, so their probabilities tell which classes look alike.
        key, rows = (work.post_key, work.post) if work.only_text else (work.data_key, work.data)
        first, second = work.run(Step("pair", key, _closest, (rows,)))
    if plus is not None and plus < len(names):
        first, second = second if plus == first else first, plus
    if len(names) > 2 and minus is not None and minus < len(names) and minus != second:
        first = minus
    if first == REST:
        return Pair(None, second, (f"not {names[second]}", names[second]))
    return Pair(first, second, (names[first], names[second]))


def pair_table(work: Analysis, pair: Pair) -> Dataset:
    """The rows of the two classes, labelled in the pair's order."""
    classes = (pair.names[1], None if pair.minus is None else pair.names[0])
    return work.run(Step("pair table", (work.data_key, pair), two_classes, (work.table, *classes)))


def pair_posteriors(work: Analysis, pair: Pair) -> tuple[Analysis, Posteriors]:
    """The two classes' held-out probabilities, and the analysis that they come from.

    That is ``work`` itself, unless a model can be trained on the two alone.
    """
    if len(work.names) == 2 or not work.trains:
        arguments = (work.post, pair.plus, pair.minus)
        return work, work.run(Step("pair post", (work.post_key, pair), two_class_posteriors, arguments))
    plain = {"beta": None, "floors": (), "sample": None, "merge": ()}
    alone = work.about(pair_table(work, pair), (work.data_key, pair), "pair-", **plain)
    return alone, alone.post
