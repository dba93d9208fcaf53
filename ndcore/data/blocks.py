"""Working through a long table a few rows at a time, to bound the memory and stay in the cache."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def by_blocks(function: Callable[[Any], NDArray[Any]], rows: Any, size: int) -> NDArray[Any]:
    """``function(rows)``, computed on ``size`` rows at a time, and at least one."""
    size = max(size, 1)
    return np.concatenate([function(rows[start : start + size]) for start in range(0, len(rows) or 1, size)])
