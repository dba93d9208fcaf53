"""Valid values of β, and the one tolerance that decides every tie."""

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats

TIE = 1e-9
# Entry points are capped here, so that a class of probability 0 enters at β = ∞ and nowhere below.
NEVER = float(np.finfo(np.float64).max)


def check_beta(beta: ArrayLike) -> Floats:
    """``beta`` as an array of numbers from 0 to ∞."""
    try:
        values = np.asarray(beta, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"β must be a number from 0 to inf, not {beta!r}.") from None
    if not (values >= 0).all():
        raise ValueError(f"β must be a number from 0 to inf, not {values[~(values >= 0)].flat[0]:g}.")
    return values


def format_beta(beta: float) -> str:
    """β as people read it.

    >>> [format_beta(beta) for beta in (1.0, 0.35, 2.71828, 12345.6, float("inf"))]
    ['1', '0.35', '2.718', '12346', '∞']
    """
    if np.isinf(beta):
        return "∞"
    return f"{beta:.0f}" if 1000 <= beta < 1e9 else f"{beta:.4g}"
