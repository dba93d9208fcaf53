"""Half-planes: exact on a line, and in the plane without a tolerance; otherwise the best of a search."""

import numpy as np

from ndcore.arrays import Bools, Floats
from ndcore.data.samples import first_of_each
from ndcore.data.shapes import polar
from ndcore.learners.linear import row_space
from ndcore.regions.arcs import best_angle
from ndcore.regions.hull import TURN
from ndcore.regions.logistic import fit_sides, one_sided_costs
from ndcore.regions.scorer import Scorer, nth_highest

_SCAN_CELLS = 2_000_000
_START_ROWS = 3000
_TURNS = 24


def fit_halfplanes(Z: Floats, own: Bools, allowed: list[int], precision: float, seed: int) -> Scorer:
    """Both sides' normals for points in the unit box, whose coordinates are known to within ``precision``."""
    d = Z.shape[1]
    rounding = d * float(np.finfo(float).eps)
    margin = 4 * precision + 8 * rounding
    rng = np.random.default_rng(seed)
    classes = [Z.compress(own[:, side], axis=0) for side in (0, 1)]
    starts = _logistic_normals(Z, own) if d > 2 else np.empty((2, 0, d))
    normals = np.empty((d, 2))
    for side in (0, 1):
        inside, other = classes[side], classes[1 - side]
        if d == 1:
            normals[:, side] = _best_on_line(inside, other, allowed[side])
        elif d == 2:
            normals[:, side] = _best_in_plane(inside, other, allowed[side], margin)
        else:
            normals[:, side] = _best_in_space(inside, other, allowed[side], margin, starts[side], rng)
    return Scorer(np.asarray, normals, np.zeros(2), rounding)


def _counts(normals: Floats, own: Floats, other: Floats, allowed: int, margin: float) -> Floats:
    """The own points that each normal's side holds."""
    level = nth_highest(normals @ other.T, allowed)
    return np.count_nonzero(normals @ own.T > level[:, None] + margin / 2, axis=1)


def _best_on_line(own: Floats, other: Floats, allowed: int) -> Floats:
    normals = np.array([[-1.0], [1.0]])
    lengths = np.array([0, 1]) - nth_highest(normals @ other.T, allowed)
    return normals[np.lexsort((lengths, _counts(normals, own, other, allowed, 0)))[-1]]


def _best_in_plane(own: Floats, other: Floats, allowed: int, margin: float) -> Floats:
    """With a tolerance, ever finer scans of directions; the exact answer without one is among them."""
    best = best_angle(own, other, margin) or 0.0
    if allowed:
        steps = int(np.clip(_SCAN_CELLS // (len(own) + len(other)), 24, 360)) // 2
        span = TURN / 2
        for _ in range(3):
            angles = best + span * np.arange(-steps, steps + 1) / steps
            counts = _counts(polar(1, angles), own, other, allowed, margin)
            tied = angles[counts == counts.max()]
            best, span = tied[len(tied) // 2], 2 * span / steps
        # Given the points that the scan lets in, the rest is the exact problem.
        scores = other @ polar(1, np.array([best]))[0]
        polished = best_angle(own, other[scores <= nth_highest(scores, allowed)], margin)
        best = best if polished is None else polished
    return polar(1, np.array([best]))[0]


def _logistic_normals(Z: Floats, own: Bools) -> Floats:
    """Starting normals as (side, start, feature), from ever more one-sided logistic regressions."""
    rows = first_of_each(own[:, 1].astype(np.intp), _START_ROWS)
    spread = Z.std(axis=0)
    sample = (Z[rows] - Z[rows].mean(axis=0)) / spread
    # With more features than rows, the same models are found in the span of the rows.
    coordinates, axes = (leading[:, -300:] for leading in row_space(sample))
    fits = [fit_sides(coordinates, own[rows], one_sided_costs(own[rows], r))[0] for r in (1, 10, 100)]
    return np.array([(axes @ weights[:-1]).T / spread for weights in fits]).swapaxes(0, 1)


def _best_in_space(
    own: Floats, other: Floats, allowed: int, margin: float, starts: Floats, rng: np.random.Generator
) -> Floats:
    """Turn the best start towards one axis after another, solving each of those planes as above."""
    d = own.shape[1]
    starts = starts / np.maximum(np.linalg.norm(starts, axis=1, keepdims=True), np.finfo(float).tiny)
    counts = _counts(starts, own, other, allowed, margin)
    normal, count = starts[counts.argmax()], counts.max()
    for axis in np.resize(rng.permutation(d), min(_TURNS, 3 * d)):
        if count == len(own):
            break
        plane = np.column_stack([normal, np.arange(d) == axis])
        flat = np.vstack([own @ plane, other @ plane])
        span = np.maximum(np.ptp(flat, axis=0), margin)
        flat = (flat - flat.min(axis=0)) / span
        turned = plane @ (_best_in_plane(flat[: len(own)], flat[len(own) :], allowed, margin) / span)
        turned /= max(np.linalg.norm(turned), np.finfo(float).tiny)
        if (reached := _counts(turned[None], own, other, allowed, margin)[0]) > count:
            normal, count = turned, reached
    return normal
