"""Multinomial logistic regression, the default learner."""

from typing import Any

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.order import is_sparse
from ndcore.learners.base import MarginClassifier
from ndcore.learners.linear import Linear
from ndcore.learners.log_loss import Softmax
from ndcore.learners.multinomial import fit_logistic
from ndcore.learners.search import check_c
from ndcore.learners.sparse_logistic import fit_sparse_logistic, fit_text_logistic
from ndcore.learners.text import TextEncoder


class Logistic(MarginClassifier):
    """Multinomial logistic regression with an L2 penalty of strength 1 / ``C``.

    It weighs rows exactly, keeps a sparse matrix or many categories sparse, and learns from every term of a
    free text.
    """

    _takes_rows_as_given = True

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit_model(
        self, features: Any, codes: Ints, weights: Floats | None, rng: np.random.Generator
    ) -> Softmax:
        # Two classes share one weight vector between them, each taking half, which halves its penalty.
        k = len(self.classes_)
        C = check_c(self.C) / (2 if k == 2 else 1)
        if not is_sparse(features):
            return fit_logistic(features, codes, k, C, weights)
        weights = np.ones(len(codes)) if weights is None else weights
        if isinstance(self.encoder_, TextEncoder):
            terms = sum(len(vocabulary.terms) for vocabulary in self.encoder_.vocabularies)
            return fit_text_logistic(features, codes, k, C, terms, weights, rng)
        model = fit_sparse_logistic(features, codes, k, np.full(features.shape[1], 1 / C), weights)
        return Softmax(_on_centred_indicators(model.scores, self.encoder_.shares))


def _on_centred_indicators(scores: Any, shares: Floats) -> Linear:
    """The same scores, once each of the last features has had its share taken off, as new rows' have."""
    weights = scores.weights.copy()
    weights[:, -1] += weights[:, -1 - len(shares) : -1] @ shares
    return Linear(weights)
