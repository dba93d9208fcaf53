"""The scales on which the families work. Both leave constant columns out."""

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.columns import Columns
from ndcore.data.encoder import Encoder, fit_encoder, varying_columns

_QUANTILE_ROWS = 10_000
# In standard deviations. Farther out, a polynomial's terms would drown all others in rounding.
_REACH = 30.0


def unit_box(columns: Columns, X: Floats) -> tuple[Encoder, float]:
    """The encoder that maps the bounding box to the unit box, and the largest rounding error there."""
    varying, low, high = varying_columns(X)
    precision = np.finfo(X.dtype).eps * (np.maximum(high, -low) / (high - low)).max(initial=0)
    return Encoder(columns, varying, fill=low, origin=low, unit=high - low), float(precision)


def standardised(columns: Columns, X: Floats) -> Encoder:
    """Mean 0 and variance 1, measured with far outliers pulled in so that they do not squash the rest."""
    low, high = np.quantile(X[:_QUANTILE_ROWS], [0.05, 0.95], axis=0).astype(X.dtype)
    fence = np.where(high - low > 8 * np.spacing(np.maximum(high, -low)), high - low, np.inf)
    return fit_encoder(columns, np.clip(X, low - fence, high + fence), _REACH)
