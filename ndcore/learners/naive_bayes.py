"""The paper's ``nb``: naive Bayes on discretised features."""

import numpy as np
from scipy.special import softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import TableClassifier
from ndcore.learners.discretise import Discretiser


class NaiveBayes(TableClassifier):
    """Naive Bayes on Fayyad and Irani's bins, with 1 added to every count. Missing cells are skipped.

    ``bin_counts_`` holds the rows of each class in each bin, and ``column_counts_`` those that have any
    value in that bin's column. Both end in a row of ones, where missing cells point.
    """

    def _preprocessor(self, values: Floats, codes: Ints) -> Discretiser:
        return Discretiser(values, self.columns_.levels, codes)

    def _fit(self, features: Ints, codes: Ints) -> None:
        k, sizes = len(self.classes_), self.preprocessor_.sizes
        self.class_counts_ = np.bincount(codes)
        cells = (features * k + codes[:, None]).ravel()
        self.bin_counts_ = np.bincount(cells, minlength=(sizes.sum() + 1) * k).reshape(-1, k)
        self.bin_counts_[-1] = 1
        spans = np.append(sizes, 1)
        self.column_counts_ = np.add.reduceat(self.bin_counts_, np.cumsum(spans) - spans).repeat(
            spans, axis=0
        )
        self.log_likelihood_ = np.log(
            (self.bin_counts_ + 1) / (self.column_counts_ + spans.repeat(spans)[:, None])
        )

    def _proba(self, features: Ints) -> Floats:
        scores = np.tile(np.log(self.class_counts_ + 1), (len(features), 1))
        for bins in features.T:
            scores += self.log_likelihood_[bins]
        return softmax(scores, axis=1)
