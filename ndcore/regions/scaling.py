"""The scales on which the families work. Both leave constant columns out."""

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.columns import Columns
from ndcore.data.encoder import Encoder, fit_encoder, varying_columns

_QUANTILE_ROWS = 10_000
# In standard deviations. Farther out, a polynomial's terms would drown all others in rounding.
_REACH = 30.0


def unit_box(columns: Columns, X: Floats) -> Encoder:
    """Maps the bounding box to the unit box."""
    varying, low, high = varying_columns(X)
    return Encoder(columns, varying, fill=low, origin=low, unit=high - low)


def largest_value(box: Encoder) -> float:
    """The size of the largest value in units of its column's range, which magnifies its rounding error."""
    return float((np.maximum(box.origin + box.unit, -box.origin) / box.unit).max())


def standardised(columns: Columns, X: Floats) -> Encoder:
    """Mean 0 and variance 1, measured with far outliers pulled in so that they do not squash the rest."""
    low, high = np.quantile(X[:_QUANTILE_ROWS], [0.05, 0.95], axis=0).astype(X.dtype)
    fence = np.where(high - low > 8 * np.spacing(np.maximum(high, -low)), high - low, np.inf)
    return fit_encoder(columns, np.clip(X, low - fence, high + fence), _REACH)
