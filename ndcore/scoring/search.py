"""The 2009 paper's search for the β with the best score."""

import numpy as np
from numpy.typing import ArrayLike

from ndcore.scoring.sweep import tally

SEARCHED = ("f1", "f2", "u65", "u80")
_BETAS = np.append(np.arange(81) / 20, [5, 6, 8, 10])


def beta_for_score(proba: ArrayLike, y: ArrayLike, score: str = "f1", ordinal: bool = False) -> float:
    """The least β from 0 to 10 with the best ``score`` on these rows.

    Judge it on others, as ``choose`` does.
    """
    if score not in SEARCHED:
        raise ValueError(
            f"There is no score named {score!r} to search by. Choose from: {', '.join(SEARCHED)}."
        )
    return float(_BETAS[tally(proba, y, _BETAS, ordinal).scores()[score].round(12).argmax()])
