"""What an expert may ask for. Each need says itself in words, and finds its decision on held-out rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ndcore.choosing.budget import value_for_share, value_for_size
from ndcore.choosing.recall import class_values, conformal_value, rows_needed
from ndcore.choosing.search import value_for_score
from ndcore.data.labels import columns_of
from ndcore.posteriors.table import Posteriors
from ndcore.sets.band import beta_for_cost, cost_band
from ndcore.sets.base import Rule
from ndcore.sets.decision import Decision


class Need(ABC):
    """``tuned`` says whether the decision depends on the held-out rows."""

    tuned = True

    @abstractmethod
    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        """The decision with this rule that meets the need on these rows."""


@dataclass(frozen=True)
class RecallNeed(Need):
    """The true class must be in the answer this often.

    Parameters
    ----------
    recall : float
        The wanted recall.
    confidence : float, optional
        The share of samples in which it must be reached. Without it, it is reached on average.
    protect : tuple, optional
        Classes that must each reach it on their own rows. Without them, all cases count together.

    Examples
    --------
    >>> print(RecallNeed(0.95, protect=["opel"]))
    The true class must be in the answer at least 95% of the time for opel, on average.
    """

    recall: float = 0.95
    confidence: float | None = None
    protect: tuple[object, ...] = ()

    def __post_init__(self) -> None:
        names = () if self.protect is None else np.ravel(np.array(self.protect, dtype=object))
        object.__setattr__(self, "protect", tuple(dict.fromkeys(map(str, names))))
        rows_needed(self.recall, self.confidence)

    def __str__(self) -> str:
        return f"The true class must be in the answer at least {self.wanted} of the time{self.scope}."

    @property
    def wanted(self) -> str:
        return f"{100 * self.recall:g}%"

    @property
    def cases(self) -> str:
        each = "each of " * (len(self.protect) > 1)
        return f" for {each}{', '.join(map(str, self.protect))}" if self.protect else ""

    @property
    def scope(self) -> str:
        """For which cases and how surely, as the end of a sentence."""
        return self.cases + (
            f", with {100 * self.confidence:g}% confidence" if self.confidence else ", on average"
        )

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        covering, wanted = rule.covering(post.proba, post.y), (self.recall, post.repeat, self.confidence)
        if not self.protect:
            return Decision(rule=rule, value=conformal_value(covering, *wanted), classes=post.names)
        own = class_values(covering, post.y, *wanted, columns_of(self.protect, post.names))
        if not rule.takes_floors:
            return Decision(rule=rule, value=max(own.values()), classes=post.names)
        floors = [own.get(column, 0.0) for column in range(len(post.classes))]
        return Decision(0.0, floors, rule=rule, classes=post.names)


@dataclass(frozen=True)
class SizeNeed(Need):
    """Answers may name at most this many classes on average.

    Parameters
    ----------
    size : float
        The largest mean size.

    Examples
    --------
    >>> print(SizeNeed(1.5))
    We can follow up 1.5 classes a case on average.
    """

    size: float = 1.5

    def __str__(self) -> str:
        return f"We can follow up {self.size:g} classes a case on average."

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        return Decision(rule=rule, value=value_for_size(post.proba, self.size, rule), classes=post.names)


@dataclass(frozen=True)
class ShareNeed(Need):
    """At most this share of the answers may name several classes.

    Parameters
    ----------
    several : float
        The share, from 0 to 1.

    Examples
    --------
    >>> print(ShareNeed(0.2))
    At most 20% of cases may get several classes.
    """

    several: float = 0.2

    def __str__(self) -> str:
        return f"At most {100 * self.several:g}% of cases may get several classes."

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        return Decision(rule=rule, value=value_for_share(post.proba, self.several, rule), classes=post.names)


@dataclass(frozen=True)
class CostNeed(Need):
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
    tuned = False

    def __str__(self) -> str:
        return (
            f"A wrong answer costs {self.wrong:g}, and a two-class answer with the truth in it {self.pair:g}."
        )

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        _check_beta_rule(rule)
        return Decision(beta_for_cost(self.wrong, self.pair), rule=rule, classes=post.names)


@dataclass(frozen=True)
class TwoCostNeed(Need):
    """Answers should cost the least, with two classes whose errors cost differently.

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
    tuned = False

    def __str__(self) -> str:
        return (
            f"Missing {self.positive} costs {self.miss:g}, a false alarm {self.false_alarm:g}, "
            f"and referring a case as “both” {self.referral:g}."
        )

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        _check_beta_rule(rule)
        if len(post.classes) != 2:
            raise ValueError(f"Misses and false alarms need two classes, and there are {len(post.classes)}.")
        positive_second = columns_of([self.positive], post.names) == [1]
        first, second = (self.false_alarm, self.miss) if positive_second else (self.miss, self.false_alarm)
        betas = beta_for_cost(first, self.referral), beta_for_cost(second, self.referral)
        if first != second and 2 * self.referral > min(first, second):
            return Decision(0.0, band=cost_band(second, first, self.referral), classes=post.names)
        return Decision(min(betas), None if first == second else betas, classes=post.names)


@dataclass(frozen=True)
class ScoreNeed(Need):
    """Answers should have the best score.

    Parameters
    ----------
    score : {"f1", "f2", "u65", "u80"}
        The score to search by.

    Examples
    --------
    >>> print(ScoreNeed("f2"))
    Give the best F2.
    """

    score: str = "f1"

    def __str__(self) -> str:
        return f"Give the best {self.score.replace('f', 'F')}."

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        value = value_for_score(post.proba, post.y, self.score, rule)
        return Decision(rule=rule, value=value, classes=post.names)


def check_need(need: object) -> None:
    if not isinstance(need, Need):
        raise ValueError(f"The need must be one such as RecallNeed(0.95), not {need!r}.")


def _check_beta_rule(rule: Rule) -> None:
    if not rule.takes_beta:
        raise ValueError(f"Costs set β, which the rule {rule.name!r} does not have. State another need.")
