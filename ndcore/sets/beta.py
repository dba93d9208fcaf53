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


def reach(beta: ArrayLike) -> Floats:
    """β², less the tie tolerance. A class is in the set exactly when its entry point is below this."""
    values = check_beta(beta)
    with np.errstate(over="ignore"):
        finite = np.minimum(values**2 * (1 - TIE) - TIE, NEVER)
    return np.where(np.isinf(values), np.inf, finite)


def beta_beyond(entry: ArrayLike) -> Floats:
    """A β just large enough to take in a class with this entry point, clear of the tie tolerance."""
    points = np.asarray(entry, dtype=np.float64)
    with np.errstate(over="ignore"):
        return np.sqrt(np.maximum((points + 4 * TIE) * (1 + 4 * TIE), 0))


def format_beta(beta: float) -> str:
    """β as people read it.

    >>> [format_beta(beta) for beta in (1.0, 0.35, 2.71828, 12345.6, float("inf"))]
    ['1', '0.35', '2.718', '12346', '∞']
    """
    if np.isinf(beta):
        return "∞"
    return f"{beta:.0f}" if 1000 <= beta < 1e9 else f"{beta:.4g}"
