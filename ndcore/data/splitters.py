"""A scikit-learn splitter in the place of our own folds."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Ints


def is_splitter(folds: object) -> bool:
    return hasattr(folds, "get_n_splits") and hasattr(folds, "split") and not isinstance(folds, type)


@dataclass(frozen=True)
class SavedSplitter:
    """What a saved file remembers of a splitter: how it is written, and how many splits it made."""

    written: str
    count: int

    def __repr__(self) -> str:
        return self.written

    def get_n_splits(self, *_: Any) -> int:
        return self.count

    def split(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError(f"The splits of {self.written} were not saved. To test again, set the folds.")


def splits_of(
    splitter: Any, X: Any, y: ArrayLike, groups: ArrayLike | None
) -> list[tuple[int, int, Ints, Ints]]:
    """The repeat, the fold, the training rows and the held-out rows of each split.

    A repeat ends before a row would be tested twice. Unless every repeat then tests the same rows, as those
    of ``ShuffleSplit`` do not, there is one repeat, with each row's first test.
    """
    routing = getattr(splitter, "get_metadata_routing", None)
    wanted = routing is None or routing().consumes("split", ["groups"])
    pairs = [tuple(map(np.asarray, pair)) for pair in splitter.split(X, y, groups if wanted else None)]
    if not pairs or any(np.isin(held, train).any() or not len(train) for train, held in pairs):
        raise ValueError("The splitter must give splits, each with training rows and other rows to test.")
    repeats, tested = list[list[Any]](), list[Any]()
    for train, held in pairs:
        if not tested or tested[-1][held].any():
            repeats.append([])
            tested.append(np.zeros(np.shape(y)[0], dtype=bool))
        repeats[-1].append((train, held))
        tested[-1][held] = True
    if any((rows != tested[0]).any() for rows in tested):
        seen, repeats = np.zeros_like(tested[0]), [[]]
        for train, held in pairs:
            repeats[0] += [(train, held[~seen[held]])] * (not seen[held].all())
            seen[held] = True
    return [(r, f, train, held) for r, folds in enumerate(repeats) for f, (train, held) in enumerate(folds)]
