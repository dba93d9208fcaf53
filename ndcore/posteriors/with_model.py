"""What is left of an analysis when its table is left out."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ndcore.data.dataset import Outline
from ndcore.posteriors.table import Posteriors

Grouping: TypeAlias = Literal["none", "used", "off"]


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelPosteriors(Posteriors):
    """Held-out probabilities, with the trained ``model`` and the ``outline`` of its training table.

    ``grouping`` and ``sampled`` say what was done with that table's groups and rows.
    """

    model: Any
    outline: Outline
    grouping: Grouping
    sampled: bool
