"""The slider's stops: β from 0 to 4 evenly, then a logarithmic tail to ∞."""

import math
from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats
from ndcore.sets.decision import Decision

_TAIL = (4.5, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 50, 70, 100, 200, 300, 500, 1000, 10_000, math.inf)
SLIDER = np.append(np.arange(81) / 20, _TAIL)
TICKS = (0, 1, 2, 3, 4, 10, 100, math.inf)
_PLACES = np.arange(len(SLIDER)) / 20


def stops_of(decision: Decision) -> Floats:
    """The slider's values and the decision's own, or that alone if it is not a β."""
    return np.union1d(SLIDER if decision.rule.takes_beta else [], [decision.value])


def slider_key(decision: Decision) -> Hashable:
    """What a scene with a slider depends on. It holds every stop, so a β among them is no part of that."""
    return decision.rule, decision.floors, decision.value if len(stops_of(decision)) != len(SLIDER) else None


def place(beta: ArrayLike) -> Floats:
    """Where β lies along the slider: at β itself up to 4, and at 5 for ∞."""
    values = np.asarray(beta, dtype=float)
    return np.where(
        values <= 4, values, np.interp(-1 / np.maximum(values, 4), -1 / SLIDER[80:], _PLACES[80:])
    )
