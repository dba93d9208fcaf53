"""Speed and quality of the uncertainty regions. Run as ``python -m benchmarks.regions``."""

from collections.abc import Iterable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy.spatial import ConvexHull

from benchmarks.timing import best_times, print_table, show_time
from ndcore import load_dataset, make_learner, predict_sets, score_sets
from ndcore.arrays import Floats, Ints
from ndcore.data.catalog import CATALOG
from ndcore.data.reshaping import sample_rows
from ndcore.data.shapes import polar
from ndcore.data.toys import TOYS, make_toy, true_regions
from ndcore.data.views import encoded_view, plane_view, two_classes
from ndcore.regions.estimator import UncertaintyRegions
from ndcore.regions.families import FAMILIES
from ndcore.regions.uses import measure_certainty

CLOUDS = ("overlapping", "separable", "rounded to 0.1", "rounded to 0.01", "on two circles")
RULES: dict[str, dict[str, Any]] = {
    "The paper's (`error=None`)": {"error": None},
    "Default": {},
    "`tolerance=None`": {"tolerance": None},
}
SPLITS = range(100, 110)
SHOWN = ("breast_cancer", "sonar")


def cloud(kind: str, size: int) -> tuple[Floats, Ints]:
    """Two classes in random order."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=size)
    if kind == "on two circles":
        return polar(1, rng.uniform(0, 2 * np.pi, size)) + y[:, None], y
    X = rng.standard_normal((size, 2)) + (10 if kind == "separable" else 2) * y[:, None]
    return X.round(len(kind.partition(".")[2])) if kind.startswith("rounded") else X, y


def show(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"{title}\n")
    print_table(header, list(rows))


def against_hulls(kind: str) -> list[str]:
    """The whole fit, input checks included, against Qhull on classes that are already apart."""
    X, y = cloud(kind, 100_000)
    classes = X[y == 0], X[y == 1]
    hulls, fit = best_times(
        lambda: [ConvexHull(points) for points in classes], lambda: UncertaintyRegions("halfplane").fit(X, y)
    )
    return [kind, show_time(hulls), show_time(fit), f"{fit / hulls:.1f}"]


def growth(kind: str, sizes: list[int]) -> list[str]:
    """Time over n log₂ n, which stays level if time grows as n log n."""
    fits = [partial(UncertaintyRegions("halfplane").fit, *cloud(kind, size)) for size in sizes]
    nanoseconds = 1e9 * np.array(best_times(*fits, rounds=3)) / (sizes * np.log2(sizes))
    return [kind, *(f"{value:.1f}" for value in nanoseconds)]


def waits(family: str) -> list[str]:
    """What a click on the map costs, and a large table."""
    small, large = (make_toy("moons", size) for size in (400, 100_000))
    model = UncertaintyRegions(family).fit(small.X.to_numpy(), small.y)
    grid = np.random.default_rng(0).uniform(-2, 3, (150 * 150, 2))
    times = best_times(
        lambda: UncertaintyRegions(family).fit(small.X, small.y),
        lambda: UncertaintyRegions(family, capacity=model.capacity_).fit(small.X, small.y),
        lambda: model.side_scores(grid),
        lambda: UncertaintyRegions(family).fit(large.X, large.y),
        rounds=2,
    )
    return [family, *map(show_time, times)]


def quality(name: str, family: str) -> list[str]:
    """Means over ten training sets of 400 points, each measured on 5,000 new points."""
    figures = []
    for seed in range(10):
        train, test = make_toy(name, seed=seed), make_toy(name, 5000, seed=1000 + seed)
        model = UncertaintyRegions(family).fit(train.X, train.y)
        measured = measure_certainty(model, test.X, test.y)
        overlap = np.nan
        if (truth := true_regions(name, test.X)) is not None:
            found = model.predict_region(test.X) == 0
            overlap = (found & (truth == 0)).sum() / (found | (truth == 0)).sum()
        figures.append([measured.certain.value, measured.wrong.value, overlap])
    certain, wrong, overlap = np.mean(figures, axis=0)
    return [name, family, f"{certain:.1%}", f"{wrong:.2%}", "" if np.isnan(overlap) else f"{overlap:.3f}"]


def on_a_pair(name: str, pair: tuple[str, str]) -> Floats:
    """For each of ``RULES``: the held-out rows of all splits, those called certain and those wrong."""
    data, counts = two_classes(load_dataset(name), *pair), np.zeros((len(RULES), 3))
    for seed in SPLITS:
        view = encoded_view(sample_rows(data, 2000, seed), seed=seed)
        capacity: int | str = "auto"
        for line, options in zip(counts, RULES.values(), strict=True):
            model = UncertaintyRegions(capacity=capacity, **options)
            capacity = model.fit(view.X_train, view.y_train, view.groups).capacity_
            found = measure_certainty(model, view.X_test, view.y_test)
            line += found.certain.total, found.certain.count, found.wrong.count
    return counts


def real_pairs() -> None:
    """Every pair of classes of every bundled set. Of letter's 325, every tenth."""
    pairs = [
        (name, pair)
        for name in CATALOG
        for pair in list(combinations(load_dataset(name).names, 2))[:: 10 if name == "letter" else 1]
        if load_dataset(name).y.astype(str).value_counts()[list(pair)].min() > 1
    ]
    counts = np.array(Parallel(-1)(delayed(on_a_pair)(*each) for each in pairs))
    certain, wrong = counts[..., 1] / counts[..., 0], counts[..., 2] / np.maximum(counts[..., 1], 1)
    broken = (certain >= 0.2) & (wrong > 0.06)
    names = [name for name, _ in pairs]
    show(
        f"{len(pairs)} pairs of real classes on all features, over {len(SPLITS)} splits",
        ["Rule", "Claims a fifth or more", "Of those, over 6% wrong", "Worst", "breast_cancer", "sonar"],
        (
            [
                rule,
                str(np.sum(certain[:, i] >= 0.2)),
                str(broken[:, i].sum()),
                f"{wrong[certain[:, i] >= 0.2, i].max():.1%}",
                *(f"{certain[j, i]:.0%} / {wrong[j, i]:.1%}" for j in map(names.index, SHOWN)),
            ]
            for i, rule in enumerate(RULES)
        ),
    )
    for j, i in np.argwhere(broken & (np.arange(len(RULES)) > 0)):
        print(f"{list(RULES)[i]}: {pairs[j]}, {certain[j, i]:.0%} certain and {wrong[j, i]:.1%} wrong")


def planes(name: str) -> Floats:
    """Logistic regression's held-out F1 on all features, principal components and discriminant axes."""
    scores = []
    for seed in range(3):
        data = sample_rows(load_dataset(name), 3000, seed)
        flat = [plane_view(data, seed=seed, discriminant=kind) for kind in (False, True)]
        for view in (encoded_view(data, seed=seed), *flat):
            proba = make_learner().fit(view.X_train, view.y_train).predict_proba(view.X_test)
            scores.append(score_sets(predict_sets(proba), view.y_test)["f1"])
    return np.reshape(scores, (-1, 3)).mean(axis=0)


def main() -> None:
    real_pairs()
    show(
        f"\nF1 on two axes, as a mean over the {len(CATALOG)} bundled sets and 3 splits",
        ["All features", "Principal components", "Discriminant axes"],
        [[f"{f1:.1%}" for f1 in np.mean([planes(name) for name in CATALOG], axis=0)]],
    )
    show(
        "Both exact half-planes for 100,000 points, against the two convex hulls",
        ["Points", "Hulls", "Half-planes", "Ratio"],
        map(against_hulls, CLOUDS),
    )
    sizes = [10_000, 100_000, 1_000_000]
    show(
        "Growth of the half-planes' time, in nanoseconds per n log₂ n",
        ["Points", *(f"n = {size:,}" for size in sizes)],
        (growth(kind, sizes) for kind in CLOUDS[:3]),
    )
    show(
        "Waits on two moons",
        ["Family", "Fit 400", "Fit 400, capacity reused", "Score 150 × 150", "Fit 100,000"],
        map(waits, FAMILIES),
    )
    cases = [(name, "rbf") for name, toy in TOYS.items() if len(toy.classes) == 2]
    cases += [(name, family) for name in ("moons", "ring") for family in FAMILIES if family != "rbf"]
    show(
        "New points, with defaults (400 training points, mean of 10 seeds)",
        ["Toy", "Family", "Certain", "Wrong among certain", "U against the true U (IoU)"],
        (quality(*case) for case in cases),
    )


if __name__ == "__main__":
    main()
