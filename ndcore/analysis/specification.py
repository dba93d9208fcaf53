"""All that is asked of an analysis."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from ndcore.choosing.needs import Need, RecallNeed, check_need
from ndcore.data.folds import FOLDS, REPEATS
from ndcore.data.splitters import is_splitter
from ndcore.posteriors.table import HeldOut
from ndcore.sets.beta import check_beta
from ndcore.sets.rules import find_rule


@dataclass(frozen=True)
class Specification:
    """The arguments of ``analyse``, which describes them, as plain values. Classes are held by name."""

    learner: Any = "logistic"
    need: Need | None = None
    beta: float | None = None
    floors: tuple[tuple[str, float], ...] = ()
    ordinal: bool = False
    rule: str = "fbeta"
    guarantee: bool = False
    folds: Any = FOLDS
    repeats: int = REPEATS
    seed: int = 0
    grouped: bool = True
    sample: int | None = None
    merge: tuple[tuple[str, ...], ...] = ()
    held_out: HeldOut | None = None
    max_size: int | None = None

    def __post_init__(self) -> None:
        merge = self.merge or ()
        floors: Any = self.floors or {}
        if np.ndim(check_beta(1 if self.beta is None else self.beta)) or not (
            isinstance(floors, Mapping) or np.ndim(floors) == 2
        ):
            raise ValueError("β is one number, and floors give a class's least β by name, as {'opel': 3}.")
        nested = all(isinstance(names, list | tuple) for names in merge)
        vars(self).update(
            beta=None if self.beta is None else float(check_beta(self.beta)),
            floors=tuple((str(name), float(check_beta(beta))) for name, beta in dict(floors).items()),
            merge=tuple(tuple(map(str, names)) for names in (merge if nested else [merge])),
        )
        for name, least in (("folds", 2), ("repeats", 1), ("seed", 0), ("sample", 0)):
            value = getattr(self, name)
            if name == "folds" and is_splitter(value):
                continue
            if (name, value) != ("sample", None) and not (
                isinstance(value, int | np.integer) and value >= least
            ):
                raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")
        if self.need is not None:
            check_need(self.need)
        if self.need and (self.beta is not None or self.floors):
            raise ValueError("A need sets β and its floors. Give either the need or those.")
        if not find_rule(self.rule, self.ordinal, self.max_size).takes_beta and not self.need:
            raise ValueError(f"The rule {self.rule!r} has no β. Give a need, which sets its value.")
        if self.guarantee and not isinstance(self.need, RecallNeed):
            raise ValueError("Only a wanted recall can be guaranteed.")
        if self.held_out not in (None, *get_args(HeldOut)):
            raise ValueError(f"held_out is one of {', '.join(get_args(HeldOut))}, not {self.held_out!r}.")
