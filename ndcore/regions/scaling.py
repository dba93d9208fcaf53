"""Putting columns on one scale, without those that are constant."""

from dataclasses import dataclass, replace

import numpy as np

from ndcore.arrays import Floats, Ints

_QUANTILE_ROWS = 10_000
# In standard deviations. Farther out, a polynomial's terms would drown all others in rounding.
_REACH = 30.0


@dataclass(frozen=True, eq=False)
class Scaling:
    """(x − origin) / unit for the ``varying`` columns, held within ±``reach``.

    ``error`` is each of those columns' rounding error, in its own units.
    """

    varying: Ints
    origin: Floats
    unit: Floats
    error: Floats
    reach: float = np.inf

    def __call__(self, X: Floats) -> Floats:
        return np.clip((X[:, self.varying] - self.origin) / self.unit, -self.reach, self.reach)

    @property
    def precision(self) -> float:
        """The largest rounding error of a scaled value."""
        return float((self.error / self.unit).max())


def unit_box(X: Floats) -> Scaling:
    """Maps the bounding box to the unit box. A column that differs only by rounding counts as constant."""
    columns = np.array(X.T, dtype=np.float64, order="C")
    low, high = columns.min(axis=1), columns.max(axis=1)
    error = np.finfo(X.dtype).eps * np.maximum(np.abs(low), np.abs(high))
    varying = np.flatnonzero(high - low > 8 * error)
    return Scaling(varying, low[varying], (high - low)[varying], error[varying])


def standardised(X: Floats) -> Scaling:
    """Mean 0 and variance 1, measured with far outliers pulled in so that they do not squash the rest."""
    box = unit_box(X)
    boxed = box(X)
    low, high = np.quantile(boxed[:: len(X) // _QUANTILE_ROWS + 1], [0.05, 0.95], axis=0)
    fence = np.where(high - low > 1e-15, high - low, 1)
    boxed = np.clip(boxed, low - fence, high + fence)
    origin, unit = box.origin + box.unit * boxed.mean(axis=0), box.unit * boxed.std(axis=0)
    return replace(box, origin=origin, unit=unit, reach=_REACH)
