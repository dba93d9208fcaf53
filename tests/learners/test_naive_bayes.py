"""The bins against a plain recursion, and the counts against scikit-learn."""

from math import log2

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.naive_bayes import CategoricalNB

import ndcore as nd
from ndcore.learners.discretise import mdl_cuts


def plain_cuts(x, y):
    def bits(labels):
        return entropy(np.bincount(labels), base=2)

    values, n = np.unique(x), len(x)
    if len(values) < 2 or len(set(y)) < 2:
        return []
    cuts = (values[1:] + values[:-1]) / 2
    gains = [bits(y) - (x < t).mean() * bits(y[x < t]) - (x > t).mean() * bits(y[x > t]) for t in cuts]
    cut, gain = cuts[np.argmax(np.round(gains, 10))], max(gains)
    left, right = y[x < cut], y[x > cut]
    c, c1, c2 = len(set(y)), len(set(left)), len(set(right))
    if gain <= (log2(n - 1) + log2(3**c - 2) - c * bits(y) + c1 * bits(left) + c2 * bits(right)) / n:
        return []
    return [*plain_cuts(x[x < cut], left), cut, *plain_cuts(x[x > cut], right)]


@pytest.mark.parametrize("name", ["iris", "glass", "ecoli"])
def test_cuts_equal_a_plain_recursion(name):
    data = nd.load_dataset(name)
    X, y = data.X.to_numpy(float, copy=True), pd.factorize(data.y)[0]
    X[np.random.default_rng(0).random(X.shape) < 0.05] = np.nan
    found = mdl_cuts(X, y)
    assert len(found) > 3
    for j, x in enumerate(X.T):
        np.testing.assert_allclose(found.get(j, []), plain_cuts(x[~np.isnan(x)], y[~np.isnan(x)]))


def test_a_thousand_classes_are_cut_apart():
    y = np.repeat(np.arange(1000), 20)
    np.testing.assert_array_equal(mdl_cuts(y[:, None] * 1.0, y)[0], np.arange(999) + 0.5)


def test_on_categories_it_equals_scikit_learns_categorical_model():
    data = nd.load_dataset("car")
    categories, y = data.X.astype(str), data.y.to_numpy(str)
    codes = categories.apply(lambda column: pd.factorize(column)[0])
    counts = np.unique(y, return_counts=True)[1] + 1
    peer = CategoricalNB(alpha=1, class_prior=counts / counts.sum()).fit(codes, y)
    np.testing.assert_allclose(
        nd.make_learner("nb").fit(categories, y).predict_proba(categories), peer.predict_proba(codes)
    )


def test_a_missing_cell_counts_as_a_column_left_out():
    data = nd.load_dataset("iris")
    missing, fewer = data.X.assign(**{data.X.columns[2]: np.nan}), data.X.drop(columns=data.X.columns[2])
    np.testing.assert_allclose(
        nd.make_learner("nb").fit(data.X, data.y).predict_proba(missing),
        nd.make_learner("nb").fit(fewer, data.y).predict_proba(fewer),
    )
