"""Everything that turns probabilities into answers, as one value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats
from ndcore.data.reading.errors import counted
from ndcore.posteriors.checks import as_table, column_names
from ndcore.sets.band import binary_band
from ndcore.sets.base import Rule
from ndcore.sets.beta import format_beta
from ndcore.sets.costs import Costs
from ndcore.sets.fbeta import FBeta, beta_rule, check_floors
from ndcore.sets.rules import find_rule


@dataclass(frozen=True, init=False, repr=False)
class Decision:
    """A rule and its value, which together turn probabilities into answers.

    Parameters
    ----------
    beta : float
        The value of the Fβ rule; 1 by default.
    floors : tuple of float, optional
        A least β for each class.
    ordinal : bool
        Whether the answers are intervals of ordered classes.
    band : tuple of float, optional
        For two classes, the edges on the probability of the second, in place of a β.
    rule, value : str and float, optional
        Any rule by name, and its value, in place of ``beta``, ``ordinal`` and ``band``.
    classes : list, optional
        The class of each column. With them, a DataFrame whose columns are in another order is refused.

    Examples
    --------
    >>> decision = Decision(0.5, floors=(0, 3), classes=["well", "ill"])
    >>> print(decision, decision.sets([[0.8, 0.2]]))
    β = 3 for ill, and 0.5 for the other classes [[ True  True]]
    """

    rule: Rule
    value: float
    floors: tuple[float, ...] | None
    classes: tuple[str, ...] | None

    def __init__(
        self,
        beta: float | None = None,
        floors: Sequence[float] | None = None,
        ordinal: bool = False,
        band: tuple[float, float] | None = None,
        *,
        rule: Rule | str | None = None,
        value: float = 1.0,
        classes: Sequence[object] | None = None,
    ) -> None:
        if band or ordinal or not isinstance(rule, Rule):
            rule = (
                Costs.of_band(*band)
                if band
                else find_rule(rule if isinstance(rule, str) else FBeta.name, ordinal)
            )
        value = 0.0 if isinstance(rule, Costs) else value if beta is None else beta
        if np.isnan(rule.limit(value)) or (band and not 0 <= band[0] <= band[1] <= 1):
            raise ValueError("A rule's value must be a number, and a band's edges must rise from 0 to 1.")
        check_floors(floors, rule, len(floors) if floors is not None else 0)
        vars(self).update(
            rule=rule,
            value=float(value),
            floors=None if floors is None else tuple(map(float, floors)),
            classes=None if classes is None else tuple(map(str, classes)),
        )

    @property
    def raised(self) -> dict[int, float]:
        """The floors that are above β, by their class's column."""
        return {column: floor for column, floor in enumerate(self.floors or ()) if floor > self.value}

    def __repr__(self) -> str:
        return f"Decision({self})"

    def __str__(self) -> str:
        most = self.rule.max_size
        return self._setting() + (f", with at most {counted(most, 'class')}" if most else "")

    def _setting(self) -> str:
        names = self.classes or [f"column {j}" for j in range(len(self.floors or (0, 0)))]
        if self.band:
            return f"{self.rule.say(self.value)} on the probability of {names[1]}"
        raised = [f"{format_beta(floor)} for {names[column]}" for column, floor in self.raised.items()]
        if np.isinf(self.value) and self.rule.max_size:
            first = [names[column] for column, floor in enumerate(self.floors or ()) if floor]
            return "the longest answers" + f", in which {', '.join(first[:8])} can go first" * bool(first)
        if not raised:
            return self.rule.say(self.value) + f" ({self.rule.title})" * (not self.has_edges)
        own = f"β = {', '.join(raised[:8])}{', …' * (len(raised) > 8)}"
        return (
            own
            if len(raised) == len(names)
            else f"{own}, and {format_beta(self.value)} for the other classes"
        )

    @property
    def beta(self) -> float:
        """The value of a rule that takes a β, and 0 for any other."""
        return self.value if self.rule.takes_beta else 0.0

    @property
    def values(self) -> float | Floats:
        """The value, or with floors the value of each class."""
        return self.value if self.floors is None else np.maximum(self.value, self.floors)

    @property
    def ordinal(self) -> bool:
        return self.rule.in_order

    @property
    def band(self) -> tuple[float, float] | None:
        return self.rule.band if isinstance(self.rule, Costs) and len(self.rule.thresholds) == 2 else None

    @property
    def has_edges(self) -> bool:
        """Whether, between any two classes, the answer is "both" in a band and a single class outside it."""
        return self.rule.takes_beta or isinstance(self.rule, Costs)

    def edges(self) -> tuple[float, float]:
        """With two classes, the probabilities of the second between which the answer is "both"."""
        if self.rule.max_size == 1:
            first, second = self.rule.thresholds if isinstance(self.rule, Costs) else (1, 1)
            return (second / (first + second) if first + second else 0.5,) * 2
        first, second = np.broadcast_to(self.values, 2).tolist()
        return self.band or (binary_band(second)[0], binary_band(first)[1])

    def for_pair(self, minus: int | None, plus: int) -> "Decision":
        """The same decision between two of its columns, or for ``plus`` against all the rest."""
        rule = replace(self.rule, max_size=1 if self.rule.max_size == 1 else None)
        if isinstance(rule, Costs):
            rest = float(np.delete(rule.thresholds, plus).mean()) if minus is None else rule.thresholds[minus]
            return Decision(rule=replace(rule, thresholds=(rest, rule.thresholds[plus])))
        floors = self.floors and (0.0 if minus is None else self.floors[minus], self.floors[plus])
        return replace(
            self, rule=beta_rule(False, rule.max_size) if self.ordinal else rule, floors=floors, classes=None
        )

    def sets(self, proba: ArrayLike) -> Bools:
        """One row for each of ``proba``'s and one column a class: true where the class is in the answer."""
        table, names = as_table(proba), column_names(proba)
        if self.classes and len(self.classes) != table.shape[1]:
            raise ValueError(f"This decision is for {len(self.classes)} classes, not {table.shape[1]}.")
        if self.classes and names and tuple(names) != self.classes:
            numbered = names == list(map(str, range(len(names))))
            if set(names) == set(self.classes) or (
                not numbered and (self.floors or self.ordinal or isinstance(self.rule, Costs))
            ):
                raise ValueError(
                    f"The columns must be the classes in this order: {', '.join(self.classes[:20])}. "
                    "Pass proba[list(decision.classes)]."
                )
        check_floors(self.floors, self.rule, table.shape[1])
        return self.rule.sets(table, self.value, self.floors)
