"""``sweep`` and ``predict_sets`` beside MAPIE and beside a NumPy loop."""

import tracemalloc
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from mapie.classification import SplitConformalClassifier
from mapie.metrics.classification import classification_coverage_score, classification_mean_width_score
from sklearn.base import BaseEstimator, ClassifierMixin

import ndcore as nd
from benchmarks.timing import best_times, print_table, show_time
from ndcore.arrays import Floats, Ints

BETAS = np.linspace(0, 4, 101)
LEVELS = np.linspace(0.5, 0.995, 101)


class Given(ClassifierMixin, BaseEstimator):
    """Hands its input back as probabilities, so that MAPIE pays for no model."""

    def fit(self, X: Floats, y: Ints) -> "Given":
        self.classes_ = np.arange(X.shape[1])
        self.n_features_in_ = X.shape[1]
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return X

    def predict(self, X: Floats) -> Ints:
        return X.argmax(axis=1)


def posteriors(n: int, k: int, sharpness: float = 3.0, seed: int = 0) -> tuple[Floats, Ints]:
    """Softmax rows, and labels drawn from them."""
    rng = np.random.default_rng(seed)
    proba = np.exp(sharpness * rng.standard_normal((n, k)))
    proba /= proba.sum(axis=1, keepdims=True)
    return proba, (proba.cumsum(axis=1) < rng.random((n, 1))).sum(axis=1).clip(max=k - 1)


def conformalised(proba: Floats, y: Ints, level: Any, score: str = "lac") -> SplitConformalClassifier:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = SplitConformalClassifier(Given().fit(proba, y), level, conformity_score=score, prefit=True)
        return model.conformalize(proba, y)


def mapie_sweep(model: SplitConformalClassifier, proba: Floats, y: Ints) -> object:
    """MAPIE holds rows × classes × levels in memory, so a large table goes to it in parts."""
    parts, scores = 1 + proba.size // 1_100_000, []
    for block, truth in zip(np.array_split(proba, parts), np.array_split(y, parts), strict=True):
        sets = model.predict_set(block)[1]
        scores.append((classification_coverage_score(truth, sets), classification_mean_width_score(sets)))
    return scores


def numpy_loop(proba: Floats, y: Ints) -> object:
    """Sort once, then for each β pick every row's best size and score it."""
    order = np.argsort(-proba, axis=1)
    mass = np.take_along_axis(proba, order, axis=1).cumsum(axis=1)
    rank = (order == y[:, None]).argmax(axis=1)
    sizes = np.arange(1, proba.shape[1] + 1)
    scores = []
    for beta in BETAS:
        size = (mass / (beta**2 + sizes)).argmax(axis=1) + 1
        hit = rank < size
        scores.append(
            [np.mean(x) for x in (hit, size, hit / size, 2 * hit / (1 + size), 5 * hit / (4 + size))]
        )
    return scores


def peak_bytes(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure(name: str, proba: Floats, y: Ints) -> list[str]:
    calibration = np.arange(min(len(y), 5000))
    many, one = (conformalised(proba[calibration], y[calibration], level) for level in (LEVELS, 0.9))
    ours, mapie, loop = best_times(
        lambda: nd.sweep(proba, y, BETAS),
        lambda: mapie_sweep(many, proba, y),
        lambda: numpy_loop(proba, y),
        rounds=9 if proba.size < 3e6 else 3,
    )
    sets, lac = best_times(lambda: nd.predict_sets(proba, 1.0), lambda: one.predict_set(proba), rounds=9)
    memory = peak_bytes(lambda: nd.sweep(proba, y, BETAS)) / proba.nbytes
    ratios = [f"{mapie / ours:.0f}×", f"{loop / ours:.0f}×", f"{memory:.2f}"]
    return [name, show_time(ours), *ratios, show_time(sets), f"{lac / sets:.1f}×"]


def main() -> None:
    letter = nd.load_dataset("letter")
    real = nd.cross_val_posteriors(nd.make_learner("logistic"), letter.X, letter.y, folds=2, repeats=1)
    rows = [measure("letter, 20,000 × 26", real.proba, real.y)]
    for n, k in [(1000, 4), (20_000, 26), (100_000, 2), (100_000, 10), (1_000_000, 10), (20_000, 1000)]:
        rows.append(measure(f"{n:,} × {k:,}", *posteriors(n, k)))
    rows.append(measure("20,000 × 26, nearly flat", *posteriors(20_000, 26, sharpness=0.5)))
    header = ["Rows × classes", "`sweep`", "vs MAPIE", "vs NumPy loop", "Extra memory ÷ input"]
    print_table([*header, "`predict_sets`", "vs MAPIE LAC"], rows)


if __name__ == "__main__":
    main()
