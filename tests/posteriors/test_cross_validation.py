import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import ndcore as nd
from ndcore.posteriors.cross_validation import Cancelled

IRIS = nd.load_dataset("iris")


def test_equals_scikit_learn_on_the_same_stratified_folds():
    post = nd.cross_val_posteriors(GaussianNB(), IRIS.X, IRIS.y, folds=5, repeats=2)
    assert post.proba.shape == (300, 3)
    assert (pd.crosstab(post.split, post.y) == 10).all(axis=None)
    assert (post.fold[:150] != post.fold[150:]).any()
    for repeat in (0, 1):
        part = post.take(post.repeat == repeat)
        folds = PredefinedSplit(part.fold)
        expected = cross_val_predict(GaussianNB(), IRIS.X, IRIS.y, cv=folds, method="predict_proba")
        np.testing.assert_allclose(part.proba, expected[part.row])
        assert part.classes[part.y].tolist() == IRIS.y.tolist()


def test_the_seed_alone_decides_the_result():
    def run(**options):
        return nd.cross_val_posteriors(RandomForestClassifier(5), IRIS.X, IRIS.y, **options).proba

    np.testing.assert_array_equal(run(n_jobs=1), run(n_jobs=3))
    assert (run(seed=1) != run(seed=0)).any()


def test_a_memorising_learner_scores_no_better_than_chance_on_noise():
    rng = np.random.default_rng(0)
    post = nd.cross_val_posteriors(KNeighborsClassifier(1), rng.random((400, 3)), rng.integers(2, size=400))
    assert nd.sweep(post.proba, post.y, [0]).recall[0] < 0.6


def test_groups_stay_together():
    vowel = nd.load_dataset("vowel")
    post = nd.cross_val_posteriors(nd.make_learner("logistic"), vowel.X, vowel.y, groups=vowel.groups)
    assert (pd.Series(post.fold).groupby([post.repeat, post.groups]).nunique() == 1).all()


def test_classes_with_fewer_rows_than_folds_are_always_trained_on():
    ecoli = nd.load_dataset("ecoli")
    post = nd.cross_val_posteriors(nd.make_learner("logistic"), ecoli.X, ecoli.y)
    assert post.untrained == ()
    assert (post.proba > 0).all()


def test_a_class_missing_from_a_training_fold_keeps_its_column_and_is_named():
    y = IRIS.y.where(IRIS.y.index != 0, "Iris-alone")
    post = nd.cross_val_posteriors(KNeighborsClassifier(), IRIS.X, y, repeats=1)
    assert post.untrained == ("Iris-alone",)
    assert post.proba[0].tolist() == [0, 1, 0, 0]


def test_the_index_does_not_matter():
    X = IRIS.X.assign(colour=np.tile(["red", "blue", None], 50))
    shuffled = np.random.default_rng(0).permutation(150)
    learner = nd.make_learner("logistic")
    plain = nd.cross_val_posteriors(learner, X, IRIS.y)
    other = nd.cross_val_posteriors(learner, X.set_axis(shuffled), IRIS.y.set_axis(shuffled))
    np.testing.assert_array_equal(plain.proba, other.proba)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["10", "1", "2"], ["1", "2", "10"]),
        ([10, 1, 2], [1, 2, 10]),
        (pd.Categorical(["high", "low", "mid"], ["low", "mid", "high"], True), ["low", "mid", "high"]),
    ],
)
def test_columns_follow_the_order_of_the_classes(labels, expected):
    y = pd.Series(labels).repeat(50)
    post = nd.cross_val_posteriors(GaussianNB(), IRIS.X, y)
    assert post.classes.tolist() == expected
    assert (post.proba.argmax(axis=1) == post.y).mean() > 0.9


def test_the_discriminant_rises_with_the_second_class():
    y = np.where(IRIS.y == "Iris-virginica", "10", "9")
    post = nd.cross_val_posteriors(nd.make_learner("logistic"), IRIS.X, y)
    np.testing.assert_array_equal(post.discriminant > 0, post.proba[:, 1] > 0.5)


def test_progress_and_cancellation():
    seen = []
    with pytest.raises(Cancelled):
        nd.cross_val_posteriors(
            GaussianNB(),
            IRIS.X,
            IRIS.y,
            progress=lambda *step: seen.append(step),
            cancel=lambda: len(seen) > 2,
        )
    assert seen == [(1, 10), (2, 10), (3, 10)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": ["a"] * 150}, "two classes"),
        ({"y": IRIS.y[:10]}, "150 rows"),
        ({"y": IRIS.y.where(IRIS.y.index != 7)}, "Row 7 has no label"),
        ({"folds": 1}, "folds"),
        ({"repeats": 0}, "repeats"),
        ({"groups": np.zeros(150)}, "2 groups"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(ValueError, match=message):
        nd.cross_val_posteriors(GaussianNB(), **{"X": IRIS.X, "y": IRIS.y, **change})
