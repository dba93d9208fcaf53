"""The paper's ``nb``: naive Bayes on discretised features."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ndcore.arrays import Floats, Ints
from ndcore.data.columns import Columns
from ndcore.learners.base import TableClassifier
from ndcore.learners.discretise import Bins, fit_bins
from ndcore.learners.text import TextEncoder


@dataclass(frozen=True, eq=False)
class Counts:
    """The rows of each class: in all, in each bin, and with any value in that bin's column.

    The tables end in a row of ones, where missing values point.
    """

    in_class: Ints
    in_bin: Ints
    in_column: Ints
    log_likelihood: Floats

    def proba(self, features: Ints) -> Floats:
        scores = np.tile(np.log(self.in_class + 1), (len(features), 1))
        for bins in features.T:
            scores += self.log_likelihood[bins]
        return softmax(scores, axis=1)


class NaiveBayes(TableClassifier):
    """Naive Bayes on Fayyad and Irani's bins, with 1 added to every count. Missing values are skipped."""

    def _fit_encoder(self, columns: Columns, values: Floats, codes: Ints, weights: Floats | None) -> Bins:
        return fit_bins(columns, values, codes)

    @property
    def _bins(self) -> Bins:
        return self.encoder_.rest if isinstance(self.encoder_, TextEncoder) else self.encoder_

    def _train(self, features: Ints, codes: Ints, k: int, rng: np.random.Generator) -> Counts:
        spans = np.append(self._bins.sizes, 1)
        in_bin = np.bincount((features * k + codes[:, None]).ravel(), minlength=spans.sum() * k).reshape(
            -1, k
        )
        in_bin[-1] = 1
        in_column = np.add.reduceat(in_bin, np.cumsum(spans) - spans).repeat(spans, axis=0)
        log_likelihood = np.log((in_bin + 1) / (in_column + spans.repeat(spans)[:, None]))
        return Counts(np.bincount(codes), in_bin, in_column, log_likelihood)
