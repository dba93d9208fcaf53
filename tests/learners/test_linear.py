"""The linear models and the coupling, against scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import ndcore as nd
from ndcore.data.order import content_order
from ndcore.learners.multinomial import fit_logistic
from ndcore.learners.pairs import couple, fit_platt
from ndcore.learners.search import C_GRID, inner_splits

# scikit-learn 1.10 renames LogisticRegression's C, and 1.9 has no other name for it.
pytestmark = pytest.mark.filterwarnings("ignore:'C' was deprecated:FutureWarning")


def standardised(name):
    data = nd.load_dataset(name)
    return StandardScaler().fit_transform(data.X), data.y.to_numpy()


@pytest.mark.parametrize("name", ["glass", "sonar", "srbct"])
def test_logistic_equals_scikit_learns(name):
    X, y = standardised(name)
    expected = LogisticRegression(C=2.0, solver="newton-cg", tol=1e-9).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(
        nd.make_learner("logistic", C=2.0).fit(X, y).predict_proba(X), expected, atol=2e-3
    )


@pytest.mark.parametrize(("name", "C"), [("glass", 0.01), ("glass", 100), ("sonar", 1), ("srbct", 0.1)])
def test_lr_equals_scikit_learns_one_against_rest(name, C):
    X, y = standardised(name)
    peer = OneVsRestClassifier(LogisticRegression(C=C, solver="newton-cg", tol=1e-9)).fit(X, y)
    np.testing.assert_allclose(
        nd.make_learner("lr", C=C).fit(X, y).predict_proba(X), peer.predict_proba(X), atol=5e-3
    )


@pytest.mark.parametrize(("name", "C"), [("vehicle", 0.01), ("iris", 100), ("sonar", 1), ("srbct", 10)])
def test_svm_finds_libsvms_planes(name, C):
    X, y = standardised(name)
    peer = SVC(kernel="linear", C=C, tol=1e-6, decision_function_shape="ovo").fit(X, y)
    model = nd.make_learner("svm", C=C).fit(X, y)
    ours = -model.model_.decide(X)[:, 0] if name == "sonar" else model.model_.decide(X)
    np.testing.assert_allclose(ours, peer.decision_function(X), atol=0.03, rtol=0.01)


@pytest.mark.parametrize(
    ("name", "peer", "grid", "scoring"),
    [
        ("svm", SVC(kernel="linear"), "C", "accuracy"),
        (
            "lr",
            OneVsRestClassifier(LogisticRegression(solver="newton-cg")),
            "estimator__C",
            "neg_brier_score",
        ),
    ],
)
def test_the_full_search_picks_what_a_grid_search_picks(name, peer, grid, scoring):
    X, y = standardised("iris")
    codes, rng = np.unique(y, return_inverse=True)[1], np.random.default_rng(0)
    order = content_order(X, codes)
    X, y, codes = X[order], y[order], codes[order]
    if name == "svm":
        inner_splits(codes, 5, rng)  # The folds for the sigmoids are drawn first.
    search = GridSearchCV(peer, {grid: C_GRID}, scoring=scoring, cv=inner_splits(codes, 2, rng, repeats=5))
    assert search.fit(X, y).best_params_[grid] == nd.make_learner(name, search="full").fit(X, y).C_


def test_coupling_minimises_its_objective():
    k = 5
    a, b = np.triu_indices(k, 1)
    for r in np.random.default_rng(0).uniform(0.02, 0.98, (5, len(a))):
        best = minimize(
            lambda p, r=r: (((1 - r) * p[a] - r * p[b]) ** 2).sum(),
            np.full(k, 1 / k),
            constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
            tol=1e-14,
        )
        np.testing.assert_allclose(couple(r[None], k)[0], best.x, atol=1e-5)


def test_platt_scaling_recovers_a_known_sigmoid():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(20_000, 1))
    codes = (rng.random(20_000) > 1 / (1 + np.exp(-(2 * values[:, 0] - 1)))).astype(int)
    held_out = [(test, np.asarray) for _, test in inner_splits(codes, 5, rng)]
    np.testing.assert_allclose(fit_platt(np.asarray, held_out, values, codes, 2), [[2, -1]], atol=0.08)


@pytest.mark.parametrize(
    ("rows", "width", "k", "C"),
    [(300, 5, 3, 1), (60, 4, 2, 1e4), (400, 60, 5, 1), (20_000, 12, 6, 1)],
    ids=["Newton", "nearly separable", "L-BFGS", "single precision"],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_each_solver_of_the_default_learner_finds_scikit_learns_optimum(rows, width, k, C, weighted):
    rng = np.random.default_rng(0)
    y, costs = np.arange(rows) % k, rng.uniform(0.2, 3, rows) if weighted else None
    X = rng.normal(size=(rows, width)) + rng.normal(size=(k, width))[y]
    peer = LogisticRegression(C=C * (2 if k == 2 else 1), solver="newton-cg", tol=1e-10, max_iter=500)
    expected = peer.fit(X, y, sample_weight=costs).predict_proba(X)
    np.testing.assert_allclose(fit_logistic(X, y, k, C, costs).proba(X), expected, atol=2e-3)
