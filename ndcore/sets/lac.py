"""Least ambiguous set-valued classifiers (Sadinle, Lei and Wasserman 2019)."""

import numpy as np

from ndcore.arrays import Floats
from ndcore.sets.base import Rule
from ndcore.sets.beta import NEVER


class LAC(Rule):
    """The value is −log of the probability to exceed. That ranks as 1 − p does, but keeps 1e-17 from 0."""

    name, title = "lac", "Conformal LAC"
    description = (
        "Every class above one probability, which is set to reach a wanted recall. The set may be empty."
    )

    def entries(self, proba: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.minimum(-np.log(proba), NEVER)

    def say(self, value: float) -> str:
        return f"every class above a probability of {np.exp(-value):.4g}"
