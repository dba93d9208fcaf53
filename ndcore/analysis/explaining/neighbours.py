"""The past cases that are most like one case, and what they suggest for its missing measurements."""

from collections.abc import Callable, Hashable

import numpy as np
import pandas as pd

from ndcore.analysis.explaining.pulls import mixed_rows
from ndcore.arrays import Floats, Ints
from ndcore.data.order import numeric_columns
from ndcore.data.profile import numbers_of
from ndcore.data.text import text_columns

MOST_MISSING = 40
_GUESSES = 40


def _likeness_of_texts(text: str, texts: pd.DataFrame) -> Floats:
    """The cosine between the terms of one text and those of each other."""
    from ndcore.learners.text import fit_vocabularies, read_terms

    vocabularies = fit_vocabularies(texts, np.array([0]), 50_000)
    return read_terms(texts, vocabularies) @ read_terms(pd.DataFrame([text]), vocabularies).toarray()[0]


def by_likeness(case: pd.DataFrame, X: pd.DataFrame) -> Ints:
    """The rows of ``X``, from the nearest in the measurements that the case has.

    Numbers count in standard deviations. Another category, or a gap, counts as a typical difference, and so
    does a text with no word in common.
    """
    numeric = numeric_columns(X)
    values, own = numbers_of(X.iloc[:, numeric]), numbers_of(case.iloc[:, numeric])[0]
    spread = pd.DataFrame(values).std().to_numpy()
    known = np.isfinite(own) & (spread > 0)
    distance = np.nan_to_num(np.square((values[:, known] - own[known]) / spread[known]), nan=2).sum(axis=1)
    texts = set(X.columns[text_columns(X)])
    for name, value in case.iloc[0, ~numeric].dropna().items():
        if name in texts:
            distance += 2 * (1 - _likeness_of_texts(str(value), X[[name]]))
            continue
        codes, found = pd.factorize(X[name])
        distance += np.append([2 * (str(each) != str(value)) for each in found], 2)[codes]
    return np.argsort(distance, kind="stable")


def if_measured(
    predict: Callable[[pd.DataFrame], Floats], case: pd.DataFrame, nearest: pd.DataFrame
) -> dict[Hashable, Floats]:
    """For each missing measurement, the case's probabilities with the ``nearest`` cases' values."""
    gaps = np.flatnonzero(case.isna().to_numpy()[0] & nearest.notna().any().to_numpy())[:MOST_MISSING]
    if not len(gaps):
        return {}
    source = np.full((len(gaps), _GUESSES, case.shape[1]), -1)
    for line, column in zip(source, gaps, strict=True):
        line[:, column] = np.resize(np.flatnonzero(nearest.iloc[:, column].notna()), _GUESSES)
    proba = predict(mixed_rows(case, nearest, source.reshape(-1, case.shape[1])))
    return dict(zip(case.columns[gaps], np.split(proba, len(gaps)), strict=True))
