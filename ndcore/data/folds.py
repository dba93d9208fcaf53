"""Stratified folds that accept classes with fewer rows than folds."""

import numpy as np

from ndcore.arrays import Ints


def stratified_folds(codes: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """Each row's fold. Rows are dealt out class by class, so no two of a rare class share a fold."""
    shuffled = rng.permutation(len(codes))
    dealt = shuffled[np.argsort(codes[shuffled], kind="stable")]
    fold_of = np.empty(len(codes), dtype=np.intp)
    fold_of[dealt] = np.arange(len(codes)) % folds
    return fold_of
