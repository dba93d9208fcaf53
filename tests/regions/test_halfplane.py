from fractions import Fraction
from functools import cmp_to_key
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn.preprocessing import StandardScaler

from ndcore import UncertaintyRegions, load_dataset, make_toy


def counts(model, X, y):
    region = model.predict_region(X)
    return [int((region[y == 0] == -1).sum()), int((region[y == 1] == 1).sum())]


def halfplanes(X, y, **params):
    return UncertaintyRegions("halfplane", **params).fit(X, y)


def direction_cells(grid):
    """In whole numbers, consecutive directions between which no two points change order."""
    normals = {(1, 0), (0, 1), (-1, 0), (0, -1)}
    for (ax, ay), (bx, by) in combinations(set(map(tuple, grid.tolist())), 2):
        common = int(np.gcd(ay - by, bx - ax))
        u, v = (ay - by) // common, (bx - ax) // common
        normals |= {(u, v), (-u, -v)}

    def compare(a, b):
        return ((a[1], a[0]) < (0, 0)) - ((b[1], b[0]) < (0, 0)) or a[1] * b[0] - a[0] * b[1]

    ordered = np.array(sorted(normals, key=cmp_to_key(compare)))
    return ordered, np.roll(ordered, -1, axis=0)


def brute_force(grid, y, side, tolerance=0):
    """The count in every cell of directions, in integer arithmetic."""
    low, high = direction_cells(grid)
    scores = (low + high) @ grid.T
    level = np.sort(scores[:, y != side])[:, -1 - tolerance]
    return (scores[:, y == side] > level[:, None]).sum(axis=1), low, high


def sample(rng, most=30):
    """Whole numbers on a coarse grid, so that many points are collinear or repeated."""
    n = rng.integers(3, most)
    y = rng.permutation(np.append([0, 1], rng.random(n - 2) < rng.uniform(0.1, 0.9)))
    spread = rng.choice([0.7, 1.5, 3, 10, 300])
    grid = np.round(spread * (rng.standard_normal((n, 2)) + np.outer(y, rng.normal(0, 1.5, 2)))).astype(int)
    shape = rng.integers(8)
    if shape < 2:
        on_line = np.ones(n, dtype=bool) if shape else y == 0
        grid[on_line, 1] = rng.integers(-3, 4) * grid[on_line, 0] + 1
    return grid, y


def as_typed(grid, decimals, offset):
    return np.array(
        [[float(Fraction(value + offset, 10**decimals)) for value in row] for row in grid.tolist()]
    )


def area_beyond(normal, level, low, high):
    """The area of the box where normal · x > level, by clipping it."""
    corners = np.array([low, [high[0], low[1]], high, [low[0], high[1]]], dtype=float)
    heights = corners @ normal - level
    kept = []
    for i in range(4):
        if heights[i - 1] * heights[i] < 0:
            share = heights[i - 1] / (heights[i - 1] - heights[i])
            kept.append(corners[i - 1] + share * (corners[i] - corners[i - 1]))
        if heights[i] >= 0:
            kept.append(corners[i])
    return abs(sum(kept[i - 1][0] * kept[i][1] - kept[i][0] * kept[i - 1][1] for i in range(len(kept)))) / 2


@pytest.mark.parametrize(("decimals", "offset"), [(0, 0), (1, 0), (1, 57), (2, -1234), (3, 10**8)])
def test_counts_equal_exact_brute_force(decimals, offset):
    rng = np.random.default_rng([decimals, abs(offset)])
    for _ in range(150):
        grid, y = sample(rng)
        X = as_typed(grid, decimals, offset)
        model = halfplanes(X, y)
        assert counts(model, X, y) == [brute_force(grid, y, side)[0].max() for side in (0, 1)], (grid, y)
        assert model.exact_


def test_counts_are_exact_when_every_point_is_a_corner_of_its_hull():
    rng = np.random.default_rng(0)
    y = np.arange(80) % 2
    for _ in range(5):
        angle = rng.uniform(0, 2 * np.pi, 80)
        grid = np.round(1e5 * np.column_stack([np.cos(angle) + 0.4 * y, np.sin(angle)])).astype(int)
        X = grid / 1e5
        assert counts(halfplanes(X, y), X, y) == [brute_force(grid, y, side)[0].max() for side in (0, 1)]


def test_area_is_within_a_thousandth_of_the_largest():
    rng = np.random.default_rng(1)
    checked = 0
    for _ in range(80):
        grid, y = sample(rng, most=12)
        box = grid.min(axis=0), grid.max(axis=0)
        if (box[0] == box[1]).any():
            continue
        origin, *steps = halfplanes(grid / 10, y).side_scores([[0, 0], [0.1, 0], [0, 0.1]])
        for side in (0, 1):
            count, low, high = brute_force(grid, y, side)
            if count.max() == 0:
                continue
            largest = max(
                area_beyond(normal, (grid[y != side] @ normal).max(), *box)
                for cell in np.flatnonzero(count == count.max())
                for normal in np.linspace(low[cell], high[cell], 15)
            )
            normal = np.array([step[side] - origin[side] for step in steps])
            assert area_beyond(normal, -origin[side], *box) >= 0.999 * largest, (grid, y)
            checked += 1
    assert checked > 100


@pytest.mark.parametrize(
    ("columns", "expected"), [([2, 3], [47, 45]), ([0, 1], [5, 13]), ([0, 2], [46, 38])], ids=str
)
@pytest.mark.parametrize("prepare", [np.asarray, np.float32, StandardScaler().fit_transform])
def test_iris_versicolor_against_virginica(columns, expected, prepare):
    iris = load_dataset("iris")
    rows = ~iris.y.str.contains("setosa")
    X, y = prepare(iris.X[rows].to_numpy()[:, columns]), iris.y[rows].str.contains("virginica").to_numpy()
    assert counts(halfplanes(X, y), X, y) == expected


def test_no_direction_beats_the_answer_on_a_large_sample():
    data = make_toy("gaussians", 5000, seed=2)
    X, y = data.X.to_numpy(), (data.y == "B").to_numpy()
    angles = np.linspace(0, 2 * np.pi, 720)
    normals = np.array([np.cos(angles), np.sin(angles)])
    for side, found in enumerate(counts(halfplanes(X, y), X, y)):
        other = X[y != side]
        level = (other[ConvexHull(other).vertices] @ normals).max(axis=0)
        scanned = (X[y == side] @ normals > level).sum(axis=0).max()
        assert scanned <= found <= 1.02 * scanned


def test_one_point_of_each_class_leaves_a_strip():
    model = halfplanes([[0, 0], [1, 1]], [0, 1])
    points = [[0, 0], [-3, 2], [0.5, 0.5], [5, -4], [-4, 5], [1, 1], [4, -1]]
    assert model.predict_region(points).tolist() == [-1, -1, 0, 0, 0, 1, 1]


def test_a_class_inside_the_other_claims_nothing():
    X, y = [[1, 0], [0, 1], [-1, 0], [0, -1], [0, 0]], [0, 0, 0, 0, 1]
    assert (halfplanes(X, y).side_scores([[1, 1], [-1, 1], [0, 0], [9, -9]])[:, 1] == -1).all()


def test_tolerance_comes_close_to_brute_force_and_never_loses_points():
    rng = np.random.default_rng(3)
    found, best = [], []
    for _ in range(40):
        y = np.arange(30) % 2
        grid = np.round(10 * (rng.standard_normal((30, 2)) + y[:, None])).astype(int)
        model = halfplanes(grid / 10, y, tolerance=2)
        claimed = model.side_scores(grid / 10) > 0
        for side, strict in enumerate(counts(halfplanes(grid / 10, y), grid / 10, y)):
            found.append(claimed[y == side, side].sum())
            best.append(brute_force(grid, y, side, tolerance=2)[0].max())
            assert strict <= found[-1] <= best[-1]
        assert not model.exact_
    assert sum(found) >= 0.98 * sum(best)


def test_more_dimensions_do_as_well_as_the_true_direction():
    rng = np.random.default_rng(4)
    y = np.arange(400) % 2
    X = rng.standard_normal((400, 6)) + y[:, None]
    model = halfplanes(X, y)
    along = X.sum(axis=1)
    minus, plus = counts(model, X, y)
    assert minus > (along[y == 0] < along[y == 1].min()).sum()
    assert plus > (along[y == 1] > along[y == 0].max()).sum()
    assert not model.exact_
