"""Needs that are stated as costs. They fix their decision without a look at the held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ndcore.arrays import Bools, Floats
from ndcore.choosing.needs import Need, by_name
from ndcore.data.labels import columns_of
from ndcore.data.reading.errors import listing
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import row_outcomes
from ndcore.sets.band import beta_for_cost
from ndcore.sets.base import Rule
from ndcore.sets.costs import Costs
from ndcore.sets.decision import Decision


class PricedNeed(Need):
    tuned, aim, lower_is_better = False, "cost per case", True

    def say_gain(self, new: float, old: float) -> str:
        digits = 2 if old - new >= 0.01 else 4
        return f"costs {new:,.{digits}f} a case instead of {old:,.{digits}f}"


def _check_beta_rule(rule: Rule) -> None:
    if not rule.takes_beta:
        raise ValueError(f"Costs set β, which the rule {rule.name!r} does not have. State another need.")


@dataclass(frozen=True)
class CostNeed(PricedNeed):
    """Answers should cost the least, with any number of classes.

    Parameters
    ----------
    wrong, pair : float
        The costs of a wrong answer, and of a right answer of two classes.

    Examples
    --------
    >>> print(CostNeed(200, 30))
    A wrong answer costs 200, and a two-class answer with the truth in it 30.
    """

    wrong: float = 200
    pair: float = 30

    def __str__(self) -> str:
        return (
            f"A wrong answer costs {self.wrong:g}, and a two-class answer with the truth in it {self.pair:g}."
        )

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        _check_beta_rule(rule)
        return Decision(beta_for_cost(self.wrong, self.pair), rule=rule, classes=post.names)

    def measure(self, post: Posteriors, sets: Bools) -> Floats:
        """As Fβ prices them, r classes with the truth lose (r − 1) / (β² + r) of a wrong one."""
        size, hit = row_outcomes(sets, post.y)
        extra = np.maximum(size - 1, 0) * self.pair
        return self.wrong * np.where(
            hit, extra / np.maximum(self.wrong - self.pair + extra, extra + 1e-300), 1
        )


@dataclass(frozen=True)
class MissCostNeed(PricedNeed):
    """Answers should cost the least, when missing each class has a cost of its own.

    Parameters
    ----------
    costs : dict
        For every class, by name, the cost of an answer that lacks it when it is the true one.
    extra : float
        The cost of each class in an answer beyond the first.

    Examples
    --------
    >>> print(MissCostNeed({"pathologic": 1000, "suspect": 200, "normal": 50}, extra=30))
    A miss costs 1000 for pathologic, 200 for suspect and 50 for normal. Each extra class costs 30.
    """

    costs: Mapping[Any, float] | tuple[tuple[str, float], ...]
    extra: float

    def __post_init__(self) -> None:
        vars(self).update(costs=by_name(self.costs, "The costs", "{'ill': 1000, 'well': 50}"))
        Costs.of(list(dict(self.costs).values()), self.extra)

    def __str__(self) -> str:
        each = [f"{cost:g} for {name}" for name, cost in dict(self.costs).items()]
        return f"A miss costs {self.in_a_list(each)}. Each extra class costs {self.extra:g}."

    @property
    def named(self) -> list[str]:
        return list(dict(self.costs))

    def misses(self, names: list[str]) -> list[float]:
        """The costs in the order of these classes."""
        columns_of(costs := dict(self.costs), names)
        if absent := [name for name in names if name not in costs]:
            raise ValueError(f"Every class needs a cost, and there is none for {listing(absent)}.")
        return [costs[name] for name in names]

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        _check_beta_rule(rule)
        misses = self.misses(post.names)
        if (
            len(misses) == 2
            and not rule.max_size
            and (misses[0] == misses[1] or 2 * self.extra <= min(misses))
        ):
            # One β for each class gives the same answers, and keeps the slider.
            betas = [beta_for_cost(miss, self.extra) for miss in misses]
            return Decision(min(betas), None if misses[0] == misses[1] else betas, classes=post.names)
        if rule.in_order:
            raise ValueError("A cost for each class may skip a class, so it does not go with intervals.")
        least_cost = replace(Costs.of(misses, self.extra), max_size=rule.max_size)
        return Decision(rule=least_cost, value=0.0, classes=post.names)

    def measure(self, post: Posteriors, sets: Bools) -> Floats:
        size, hit = row_outcomes(sets, post.y)
        return np.array(self.misses(post.names))[post.y] * (1 - hit) + self.extra * np.maximum(size - 1, 0)


@dataclass(frozen=True)
class TwoCostNeed(PricedNeed):
    """Answers should cost the least, with two classes whose errors cost differently.

    It is a ``MissCostNeed`` in the words of a test for one class.

    Parameters
    ----------
    positive : str
        The class to detect.
    miss, false_alarm, referral : float
        The costs of missing it, of naming it wrongly, and of answering "both".

    Examples
    --------
    >>> print(TwoCostNeed("malignant", 1000, 50, 30))
    Missing malignant costs 1000, a false alarm 50, and referring a case as “both” 30.
    """

    positive: object
    miss: float = 200
    false_alarm: float = 200
    referral: float = 30

    def __str__(self) -> str:
        return (
            f"Missing {self.positive} costs {self.miss:g}, a false alarm {self.false_alarm:g}, "
            f"and referring a case as “both” {self.referral:g}."
        )

    @property
    def named(self) -> list[str]:
        return [str(self.positive)]

    def _by_class(self, names: list[str]) -> MissCostNeed:
        if len(names) != 2:
            raise ValueError(f"Misses and false alarms need two classes, and there are {len(names)}.")
        (plus,) = columns_of([self.positive], names)
        return MissCostNeed({names[plus]: self.miss, names[1 - plus]: self.false_alarm}, self.referral)

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        return self._by_class(post.names).solve(post, rule)

    def measure(self, post: Posteriors, sets: Bools) -> Floats:
        return self._by_class(post.names).measure(post, sets)
