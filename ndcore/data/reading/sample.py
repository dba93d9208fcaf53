"""Some rows of a table, and those of its columns whose numbers look like a model's."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.reading.columns import Column
from ndcore.data.reading.match import Match, by_names, says_probability, says_score, spells_probability
from ndcore.data.reading.scale import output_values, says_logit, sum_tolerance
from ndcore.data.reading.spelling import mentions, name_words

_UNNAMED_SCORES = 8


class Sample:
    """The ``labels`` of each column that has few, and the other columns of ``numbers``, in these ``rows``.

    ``wordy`` counts the table's columns of categories.
    """

    def __init__(self, rows: Ints, numbers: list[Column], labels: dict[Column, Labels], wordy: int) -> None:
        # A tree's probabilities can all be 0 or 1, and then look like labels.
        self.numbers = [c for c in numbers if c not in labels or says_probability(c.name)]
        self.labels, self.wordy = labels, wordy
        self._values = {c.name: output_values(c, c.numbers)[rows] for c in self.numbers}
        self._named: dict[frozenset[str], list[Match]] = {}
        self._summing: dict[int, list[list[str]]] = {}

    def values(self, names: Iterable[str]) -> Floats:
        return np.column_stack([self._values[name] for name in names])

    def named_for(self, classes: list[str]) -> list[Match]:
        if (key := frozenset(classes)) not in self._named:
            self._named[key] = by_names(self.numbers, classes)
        return self._named[key]

    @cached_property
    def called(self) -> dict[str, list[str]]:
        """The columns whose names speak of a probability, of any score, and of a logit."""
        tests = {"probability": says_probability, "score": says_score, "logit": says_logit}
        return {word: list(filter(says, self._values)) for word, says in tests.items()}

    @cached_property
    def scores(self) -> list[str]:
        """The columns that could be one probability, those that say so first."""
        found = []
        for name, values in self._values.items():
            share = np.mean((values >= 0) & (values <= 1)) > 0.9 and (values % 1 > 0).any()
            percent = spells_probability(name) or mentions(name, ["confidence"])
            percent &= bool(np.mean((values >= 0) & (values <= 100)) > 0.9 and (values > 50).any())
            if share or percent or says_logit(name) or name_words(name) == ["y", "score"]:
                found.append(name)
        found.sort(key=lambda name: (not says_probability(name), not says_score(name)))
        return found if len(found) <= _UNNAMED_SCORES else list(filter(says_score, found))[:_UNNAMED_SCORES]

    def summing(self, k: int) -> list[list[str]]:
        """Each run of k columns of shares that sum to the whole as nearly as rounding allows."""
        if k not in self._summing:
            self._summing[k] = []
            for names, totals, slack in self._running_totals if k <= len(self.numbers) else ():
                allowed = np.minimum(slack[k:] - slack[:-k], sum_tolerance(k))
                near = np.abs(totals[:, k:] - totals[:, :-k] - 1) <= allowed
                self._summing[k] += [names[i : i + k] for i in np.flatnonzero(near.mean(axis=0) > 0.9)]
        return self._summing[k]

    @cached_property
    def _running_totals(self) -> list[tuple[list[str], Floats, Floats]]:
        return list(_running_totals(list(self._values), self.values(self._values)))


def _running_totals(names: list[str], values: Floats) -> Iterator[tuple[list[str], Floats, Floats]]:
    """As shares, percentages and logarithms: the columns that fit, their running totals and rounding."""
    values = values[:: len(values) // 500 + 1]
    rounding = np.full(len(names), 1e-5)
    with np.errstate(over="ignore", invalid="ignore"):
        for digits in range(4, -1, -1):
            rounding[~(np.abs(values - values.round(digits)) > 1e-9).any(axis=0)] = 0.51 * 10.0**-digits
    for full, shares in ((1, values), (100, values / 100), (1, np.exp(np.minimum(values, 1)))):
        between = (shares > 0) & (shares < 1) & (shares != shares[0])
        fits = np.mean((shares >= 0) & (shares <= 1.01), axis=0) > 0.9
        inside = np.flatnonzero(between.any(axis=0) & fits)
        totals = np.pad(np.nan_to_num(shares[:, inside]).clip(0, 2).cumsum(axis=1), ((0, 0), (1, 0)))
        yield [names[j] for j in inside], totals, np.pad(rounding[inside].cumsum() / full, (1, 0))
