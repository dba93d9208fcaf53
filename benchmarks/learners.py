"""Cross-validating ``svm`` and ``lr``, beside a plain ``GridSearchCV`` on all cores and the same folds.

scikit-learn has deprecated its svm's probabilities. So the plain search only picks C; the probabilities
at that C are ours, and are left out of its time. The plain search always repeats its inner folds five
times. Ours does so with ``search="full"``, which is equal work, and by default repeats less on larger tables.
"""

import time
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import ndcore as nd
from benchmarks.timing import print_table, show_time
from ndcore.arrays import Floats, Ints
from ndcore.learners.search import C_GRID, SEARCH_FOLDS, SEARCH_REPEATS

SETS = ("glass", "balance", "vehicle", "yeast", "image", "sonar", "srbct")


def plain_search(name: str) -> GridSearchCV:
    if name == "svm":
        model, parameter, scoring = SVC(kernel="linear"), "svc__C", "accuracy"
    else:
        model = OneVsRestClassifier(LogisticRegression(max_iter=1000))
        parameter, scoring = "onevsrestclassifier__estimator__C", "neg_brier_score"
    inner = RepeatedStratifiedKFold(n_splits=SEARCH_FOLDS, n_repeats=SEARCH_REPEATS, random_state=0)
    pipeline = make_pipeline(StandardScaler(), model)
    return GridSearchCV(pipeline, {parameter: C_GRID}, scoring=scoring, cv=inner, n_jobs=-1)


def plain_posteriors(name: str, X: Floats, post: nd.Posteriors) -> tuple[Floats, float]:
    proba, seconds = np.empty_like(post.proba), 0.0
    for fold in np.unique(post.fold):
        held = post.fold == fold
        start = time.perf_counter()
        model: Any = plain_search(name).fit(X[~held], post.y[~held])
        seconds += time.perf_counter() - start
        if name == "svm":
            model = nd.make_learner("svm", C=model.best_params_["svc__C"]).fit(X[~held], post.y[~held])
        proba[held] = model.predict_proba(X[held])
    return proba, seconds


def f1(proba: Floats, y: Ints) -> float:
    return 100 * nd.score_sets(nd.predict_sets(proba), y)["f1"]


def main() -> None:
    iris = nd.load_dataset("iris")
    lines = []
    for name in ("svm", "lr"):
        # Neither side pays for imports or for starting worker processes.
        plain_search(name).fit(iris.X, iris.y)
        nd.cross_val_posteriors(nd.make_learner(name), iris.X, iris.y)
        ratios, gaps = [], []
        for data in map(nd.load_dataset, SETS):
            start = time.perf_counter()
            post = nd.cross_val_posteriors(name, data.X, data.y, folds=5, repeats=1)
            quick, start = time.perf_counter() - start, time.perf_counter()
            full = nd.make_learner(name, search="full")
            nd.cross_val_posteriors(full, data.X, data.y, folds=5, repeats=1)
            equal = time.perf_counter() - start
            proba, plain = plain_posteriors(name, data.X.to_numpy(float), post)
            ratios.append((plain / equal, plain / quick))
            gaps.append(f1(post.proba, post.y) - f1(proba, post.y))
            speeds = (f"{ratio:.1f}×" for ratio in ratios[-1])
            lines.append([name, data.name, show_time(plain), *speeds, f"{gaps[-1]:+z.2f}"])
        means = (f"{ratio:.1f}×" for ratio in np.exp(np.log(ratios).mean(axis=0)))
        lines.append([name, "mean", "", *means, f"{np.mean(gaps):+z.2f}"])
    header = ["GridSearchCV", "Faster at equal work", "Faster by default", "F1 by default, ours less theirs"]
    print_table(["Learner", "Data", *header], lines)


if __name__ == "__main__":
    main()
