"""Speed and quality of the uncertainty regions. Run as ``python -m benchmarks.regions``."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from scipy.spatial import ConvexHull

from benchmarks.timing import best_times, print_table, show_time
from ndcore.arrays import Floats, Ints
from ndcore.data.shapes import polar
from ndcore.data.toys import TOYS, make_toy, true_regions
from ndcore.regions.estimator import UncertaintyRegions
from ndcore.regions.families import FAMILIES
from ndcore.regions.uses import measure_certainty

CLOUDS = ("overlapping", "separable", "rounded to 0.1", "rounded to 0.01", "on two circles")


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


def main() -> None:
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
