"""Telling sets apart, and saying them in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Ints, Labels


def distinct_sets(sets: Bools) -> tuple[Bools, Ints]:
    """The different sets in order of first appearance, and each row's position among them."""
    packed = np.packbits(sets, axis=1)
    words = np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).copy(order="C").view(np.uint64)
    codes = np.zeros(len(sets), dtype=np.intp)
    for word in words.T:
        codes = pd.factorize(codes * len(sets) + pd.factorize(word)[0])[0]
    first = np.empty(codes.max(initial=-1) + 1, dtype=np.intp)
    first[codes[::-1]] = np.arange(len(sets))[::-1]
    return sets[first], codes


def say_set(members: Bools, names: Sequence[str], most: int | None = None) -> str:
    """A set in words. Beyond ``most`` classes, the rest are only counted.

    >>> say_set(np.array([False, True, True]), ["bus", "opel", "saab"])
    'opel or saab'
    """
    size = int(members.sum())
    if most is not None and size > most:
        first = " or ".join(names[j] for j in np.flatnonzero(members)[: max(most - 1, 1)].tolist())
        return f"all {size} classes" if size == len(names) else f"{first} or {size - max(most - 1, 1)} more"
    return " or ".join(names[j] for j in np.flatnonzero(members).tolist())


def say_sets(sets: Bools, names: Sequence[str]) -> Labels:
    """Every row's set in words."""
    distinct, codes = distinct_sets(sets)
    return np.array([say_set(members, names) for members in distinct], dtype=object)[codes]
