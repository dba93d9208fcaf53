"""Free text as features, by TF-IDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from ndcore.arrays import Floats, Ints
from ndcore.data.columns import Columns
from ndcore.data.text import TOPICS, as_texts, terms_of


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The ``terms`` of one ``column`` of text, with their inverse document frequencies as ``weights``."""

    column: int
    terms: list[str]
    weights: Floats


def _vectorizer(**settings: Any) -> TfidfVectorizer:
    return TfidfVectorizer(analyzer=terms_of, sublinear_tf=True, **settings)


def fit_vocabularies(table: pd.DataFrame, texts: Ints, most: int) -> list[Vocabulary]:
    """The commonest terms of each column in ``texts``: at most ``most`` in all."""
    each = max(most // len(texts), 1)
    fitted = {int(j): _vectorizer(max_features=each).fit(as_texts(table.iloc[:, j])) for j in texts}
    return [Vocabulary(j, own.get_feature_names_out().tolist(), own.idf_) for j, own in fitted.items()]


def read_terms(table: pd.DataFrame, vocabularies: Sequence[Vocabulary]) -> csr_array:
    """For each text, (1 + log count) × weight of each of its terms, scaled to length 1."""
    blocks = []
    for vocabulary in vocabularies:
        vectorizer = _vectorizer(vocabulary=vocabulary.terms)
        vectorizer.idf_ = vocabulary.weights
        blocks.append(vectorizer.transform(as_texts(table.iloc[:, vocabulary.column])))
    return csr_array(hstack(blocks))


def fit_topics(terms: csr_array) -> Floats:
    """The directions along which the texts differ most, as columns: latent semantic analysis."""
    count = min(TOPICS, max(min(terms.shape) // 2, 1))
    return np.ascontiguousarray(randomized_svd(terms, count, random_state=0)[2].T)


@dataclass(frozen=True, eq=False)
class TextEncoder:
    """Encodes a table that has free text. In ``columns``, the texts have no known value.

    Without ``topics``, the features are sparse: those that ``rest`` gives, and then the terms. With them,
    ``rest`` gets each row's topics as further columns of numbers.
    """

    columns: Columns
    vocabularies: list[Vocabulary]
    topics: Floats | None
    rest: Any

    def encode_table(self, X: Any) -> Any:
        return self.encode(self.columns.read(X), read_terms(self.columns.select(X), self.vocabularies))

    def encode(self, values: Floats, terms: csr_array) -> Any:
        if self.topics is None:
            return hstack([csr_array(self.rest.encode(values)), terms], format="csr")
        return self.rest.encode(np.hstack([values, terms @ self.topics]))
