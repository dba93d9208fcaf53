import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import ndcore as nd


@parametrize_with_checks(
    [nd.NondeterministicClassifier(LogisticRegression()), nd.NondeterministicClassifier()]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_beta_zero_equals_the_plain_classifier():
    iris = nd.load_dataset("iris")
    plain = make_pipeline(StandardScaler(), LogisticRegression())
    model = nd.NondeterministicClassifier(plain, beta=0).fit(iris.X, iris.y)
    expected = plain.fit(iris.X, iris.y).predict(iris.X)
    np.testing.assert_array_equal(model.predict_set(iris.X), expected[:, None] == model.classes_)


def test_beta_can_be_searched():
    iris = nd.load_dataset("iris")

    def recall(model, X, y):
        return nd.score_sets(model.predict_set(X), pd.Index(model.classes_).get_indexer(y))["recall"]

    search = GridSearchCV(nd.NondeterministicClassifier(), {"beta": [0, 5]}, scoring=recall)
    assert search.fit(iris.X, iris.y).best_params_ == {"beta": 5}


def test_intervals_follow_the_order_of_the_labels():
    car = nd.load_dataset("car")
    model = nd.NondeterministicClassifier(beta=3, ordinal=True).fit(car.X, car.y)
    assert model.class_order_.tolist() == ["unacc", "acc", "good", "vgood"]
    assert (model.predict(car.X) == car.y).mean() > 0.8
    sets = pd.DataFrame(model.predict_set(car.X), columns=model.classes_)[model.class_order_]
    assert (np.abs(np.diff(sets.astype(int), prepend=0, append=0)).sum(axis=1) == 2).all()
