"""Everything that turns probabilities into answers, as one value."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools, Floats
from ndcore.posteriors.checks import check_proba
from ndcore.sets.beta import TIE
from ndcore.sets.fbeta import predict_sets


@dataclass(frozen=True)
class Decision:
    """One β, with ``floors`` (a least β for each class) or as intervals (``ordinal``).

    With two classes and costs that no β expresses, ``band`` gives the two edges on P(second class) instead.
    """

    beta: float = 1.0
    floors: tuple[float, ...] | None = None
    ordinal: bool = False
    band: tuple[float, float] | None = None

    @property
    def betas(self) -> float | Floats:
        """β as ``predict_sets`` takes it."""
        return self.beta if self.floors is None else np.maximum(self.beta, self.floors)

    def sets(self, proba: Floats) -> Bools:
        if self.band is None:
            return predict_sets(proba, self.betas, self.ordinal)
        eta = check_proba(proba)[:, 1]
        plus = eta > self.band[0] + TIE
        return np.column_stack([~plus | (eta < self.band[1] - TIE), plus])
