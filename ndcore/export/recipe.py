"""Everything needed to arrive at the same held-out probabilities again."""

from dataclasses import dataclass
from typing import Any

from ndcore.learners.registry import LEARNERS


@dataclass(frozen=True)
class Recipe:
    """``loader`` is the public function that gives the data, called with ``source`` and ``options``."""

    loader: str
    source: str
    options: tuple[tuple[str, Any], ...] = ()
    sample: int = 0
    merge: tuple[str, ...] = ()
    grouped: bool = False
    learner: str = "logistic"
    folds: int = 5
    repeats: int = 2
    seed: int = 0

    @property
    def trains(self) -> bool:
        return self.loader != "read_posteriors"

    @property
    def model(self) -> str:
        return LEARNERS[self.learner].title if self.trains else "Your own model"

    @property
    def method(self) -> str:
        """How the rows were kept from the model, in words."""
        if not self.trains:
            return "probabilities from a file"
        times = {1: "", 2: " done twice"}.get(self.repeats, f" done {self.repeats} times")
        return f"{self.folds}-fold cross-validation{' by group' * self.grouped}{times}"
