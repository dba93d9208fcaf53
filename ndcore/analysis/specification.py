"""All that is asked of an analysis."""

from dataclasses import dataclass
from typing import Any, get_args

from ndcore.choosing.needs import Need, RecallNeed
from ndcore.data.folds import FOLDS, REPEATS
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
    folds: int = FOLDS
    repeats: int = REPEATS
    seed: int = 0
    grouped: bool = True
    sample: int | None = None
    merge: tuple[tuple[str, ...], ...] = ()
    held_out: HeldOut | None = None

    def __post_init__(self) -> None:
        nested = all(isinstance(names, list | tuple) for names in self.merge)
        vars(self).update(
            beta=None if self.beta is None else float(check_beta(self.beta)),
            floors=tuple((str(name), float(check_beta(b))) for name, b in dict(self.floors).items()),
            merge=tuple(tuple(map(str, names)) for names in (self.merge if nested else [self.merge])),
        )
        if not isinstance(self.need, Need | None):
            raise ValueError(f"The need must be one such as RecallNeed(0.95), not {self.need!r}.")
        if self.need and (self.beta is not None or self.floors):
            raise ValueError("A need sets β and its floors. Give either the need or those.")
        if not find_rule(self.rule, self.ordinal).takes_beta and not self.need:
            raise ValueError(f"The rule {self.rule!r} has no β. Give a need, which sets its value.")
        if self.guarantee and not isinstance(self.need, RecallNeed):
            raise ValueError("Only a wanted recall can be guaranteed.")
        if self.held_out not in (None, *get_args(HeldOut)):
            raise ValueError(f"held_out is one of {', '.join(get_args(HeldOut))}, not {self.held_out!r}.")
