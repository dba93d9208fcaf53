"""What an expert may ask for. Each need says itself in words, and finds its decision on held-out rows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ndcore.arrays import Bools, Floats
from ndcore.choosing.budget import value_for_share, value_for_size
from ndcore.choosing.recall import class_values, conformal_value, rows_needed
from ndcore.choosing.search import value_for_score
from ndcore.data.labels import columns_of
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.percent import percent
from ndcore.scoring.scores import row_outcomes, worth
from ndcore.sets.base import Rule
from ndcore.sets.decision import Decision


class Need(ABC):
    """``tuned`` says whether the decision depends on the held-out rows.

    Of two decisions that meet a need, the better has the higher ``aim``, unless ``lower_is_better``.
    """

    tuned, aim, lower_is_better = True, "recall", False

    @abstractmethod
    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        """The decision with this rule that meets the need on these rows."""

    def measure(self, post: Posteriors, sets: Bools) -> Floats:
        """Each line's part in the ``aim``."""
        return row_outcomes(sets, post.y)[1].astype(float)

    def say_gain(self, new: float, old: float) -> str:
        """What a model does whose ``aim`` is better than another's, as the end of a sentence."""
        return f"meets your need with the true class in {percent(new)} of answers instead of {percent(old)}"

    @property
    def named(self) -> list[str]:
        """The classes that it speaks of."""
        return []

    @staticmethod
    def in_a_list(phrases: list[str]) -> str:
        shown = phrases if len(phrases) <= 9 else [*phrases[:8], f"so on for {len(phrases) - 8} more"]
        return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]])) if shown else ""


def by_name(values: Any, what: str, example: str) -> tuple[tuple[str, float], ...]:
    """A number for each of some classes, as pairs that can be a key."""
    try:
        return tuple({str(name): float(value) for name, value in dict(values or ()).items()}.items())
    except (TypeError, ValueError):
        raise ValueError(f"{what} are numbers by class, such as {example}, not {values!r}.") from None


def say_target(recall: float) -> str:
    return f"{100 * recall:g}%"


@dataclass(frozen=True)
class RecallNeed(Need):
    """The true class must be in the answer this often.

    Parameters
    ----------
    recall : float
        The wanted recall of all cases together.
    confidence : float, optional
        The share of samples in which each target must be reached. Without it, it is reached on average.
    protect : tuple, optional
        Classes that must each reach ``recall`` on their own rows, in place of all cases together.
    classes : dict, optional
        Classes with a target of their own, by name, beside that of all cases.

    Examples
    --------
    >>> print(RecallNeed(0.95, protect=["opel"]))
    The true class must be in the answer at least 95% of the time for opel, on average.
    >>> RecallNeed(0.95, classes={"pathologic": 0.98, "suspect": 0.9}).wanted
    '98% recall for pathologic, 90% for suspect and 95% overall'
    """

    recall: float = 0.95
    confidence: float | None = None
    protect: tuple[object, ...] = ()
    classes: Mapping[Any, float] | tuple[tuple[str, float], ...] = ()
    aim, lower_is_better = "mean number of classes", True

    def __post_init__(self) -> None:
        names = () if self.protect is None else np.ravel(np.array(self.protect, dtype=object))
        classes = by_name(self.classes, "The targets", "{'ill': 0.98}")
        vars(self).update(protect=tuple(dict.fromkeys(map(str, names))), classes=classes)
        for target in (self.recall, *self.targets.values()):
            rows_needed(target, self.confidence)

    def __str__(self) -> str:
        return f"The true class must be in the answer at least {self._say('of the time')}, {self.surely}."

    @property
    def targets(self) -> dict[str, float]:
        """The target of each protected class."""
        return dict.fromkeys(map(str, self.protect), self.recall) | dict(self.classes)

    @property
    def overall(self) -> float | None:
        """The target of all cases together, if there is one."""
        return None if self.protect and not self.classes else self.recall

    @property
    def named(self) -> list[str]:
        return list(self.targets)

    def _say(self, unit: str) -> str:
        if not self.classes:
            cases = f" for {'each of ' * (len(self.protect) > 1)}{', '.join(self.targets)}" * bool(
                self.protect
            )
            return f"{say_target(self.recall)} {unit}{cases}"
        each = [f"{say_target(target)} for {name}" for name, target in self.targets.items()]
        each[0] = each[0].replace(" ", f" {unit} ", 1)
        return f"{', '.join(each)} and {say_target(self.recall)} overall"

    @property
    def wanted(self) -> str:
        """Every target, as a phrase."""
        return self._say("recall")

    @property
    def surely(self) -> str:
        return f"with {say_target(self.confidence)} confidence" if self.confidence else "on average"

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        """Each protected class gets the floor that its rows need. The common value then meets the rest."""
        targets = dict(zip(columns_of(self.targets, post.names), self.targets.values(), strict=True))
        covering, floors = rule.covering(post.proba, post.y), None
        if targets and rule.takes_floors:
            # A floor puts its class ahead of the others, so the limit on the size does not stand in its way.
            free = replace(rule, max_size=None).covering(post.proba, post.y) if rule.max_size else covering
            own = class_values(free, post.y, targets, post.repeat, self.confidence)
            floors, values = np.array([own.get(column, 0.0) for column in range(len(post.classes))]), [0.0]
            # A promise must not count the very row that set a floor as one that the floor covers.
            covering = rule.covering(post.proba, post.y, floors * (1 - 1e-6 * (post.held_out == "unseen")))
        else:
            values = list(class_values(covering, post.y, targets, post.repeat, self.confidence).values())
        if self.overall:
            values.append(conformal_value(covering, self.overall, post.repeat, self.confidence))
        listed = None if floors is None else floors.tolist()
        return Decision(floors=listed, rule=rule, value=max(values), classes=post.names)

    def measure(self, post: Posteriors, sets: Bools) -> Floats:
        return sets.sum(axis=1, dtype=float)

    def say_gain(self, new: float, old: float) -> str:
        return f"meets your need with {new:.2f} classes per answer instead of {old:.2f}"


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
    aim = "score"

    def __str__(self) -> str:
        return f"Give the best {self.score.replace('f', 'F')}."

    def solve(self, post: Posteriors, rule: Rule) -> Decision:
        value = value_for_score(post.proba, post.y, self.score, rule)
        return Decision(rule=rule, value=value, classes=post.names)

    def measure(self, post: Posteriors, sets: Bools) -> Floats:
        size, hit = row_outcomes(sets, post.y)
        return hit * worth(size)[self.score]

    def say_gain(self, new: float, old: float) -> str:
        return f"scores {percent(new)} on {self.score.replace('f', 'F')} instead of {percent(old)}"


def check_need(need: object) -> None:
    if not isinstance(need, Need):
        raise ValueError(f"The need must be one such as RecallNeed(0.95), not {need!r}.")
