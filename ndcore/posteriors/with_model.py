"""Probabilities that come with their model: a saved one without its table, or the user's trained one."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ndcore.data.dataset import Dataset, Outline
from ndcore.posteriors.table import Posteriors

Grouping: TypeAlias = Literal["none", "used", "off"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ModelPosteriors(Posteriors):
    """Held-out probabilities, with the trained ``model`` and the ``outline`` of its table.

    If the table was left out, ``grouping`` and ``sampled`` say what was done with its groups and rows.
    Otherwise the outline has the rows, on which the model was only tested.
    """

    model: Any
    outline: Dataset
    grouping: Grouping
    sampled: bool

    @property
    def left_out(self) -> bool:
        return isinstance(self.outline, Outline)
