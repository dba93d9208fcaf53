"""The exact best half-plane in two dimensions, in O(n log n).

Points lie in the unit square, which stands for the data's bounding box.
"""

import numpy as np

from ndcore.arrays import Floats
from ndcore.regions.hull import TURN, cutting_arcs, edge_normals, hull_vertices, sector

# Area given up to turn the boundary away from the points that it would otherwise graze.
_AREA_SLACK = 2e-4


def best_angle(own: Floats, other: Floats, margin: float) -> float | None:
    """The normal of the half-plane with no ``other`` point, the most ``own`` points and then the most area.

    A point counts only if it clears the boundary by ``margin``, which is set just above the rounding error.
    So points that are collinear as decimals stay collinear. None means that no point can be cut off.
    """
    hull = hull_vertices(other)
    start, width = cutting_arcs(own, hull, margin)
    if len(start) == 0:
        return None
    return _largest_side(*_deepest_cells(start, width), hull)


def _deepest_cells(start: Floats, width: Floats) -> tuple[Floats, Floats]:
    """The open intervals of direction in which the most arcs overlap, in order. The last may pass a turn."""
    end = start + width
    starts, ends = np.sort(start), np.sort(end - TURN * (end >= TURN))
    closed = np.searchsorted(ends, starts, side="right")
    # Just after each start, this is the depth less the number of arcs that cross direction 0.
    depth = np.arange(len(starts)) - closed
    deepest = np.flatnonzero(depth == depth.max())
    return starts[deepest], np.append(ends, ends[0] + TURN)[closed[deepest]]


def _largest_side(low: Floats, high: Floats, hull: Floats) -> float:
    """The direction within the cells that leaves the most area beyond the hull.

    While the boundary pivots on one corner, the area is stationary only where that corner halves the
    boundary's chord. So the best is there, along an edge of the hull, or at the end of a cell.
    """
    normals = edge_normals(hull)

    def area(angles: Floats) -> Floats:
        return _side_area(angles, hull[(sector(normals, angles % TURN) + 1) % len(hull)])

    x, y = hull.T
    halving = np.concatenate([np.arctan2(x - a, y - b) for a in (0, 1) for b in (0, 1)])
    turning = np.concatenate([normals, halving % TURN, halving + np.pi])
    turning += TURN * (turning < low[0])
    within = np.searchsorted(low, turning, side="right") - 1
    inside = turning < high[within]
    cells = np.concatenate([np.tile(np.arange(len(low)), 2), within[inside]])
    angles = np.concatenate([low, high, turning[inside]])
    best = area(angles).argmax()

    middle = (low[cells[best]] + high[cells[best]]) / 2
    steps = angles[best] + (middle - angles[best]) * 0.5 ** np.arange(40)
    areas = area(steps)
    return float(steps[np.argmax(areas >= areas.max() * (1 - _AREA_SLACK))])


def _side_area(angles: Floats, through: Floats) -> Floats:
    """The area of the unit square beyond each line, given its normal and a point on it."""
    cos, sin = np.cos(angles), np.sin(angles)
    depth = cos * ((cos > 0) - through[:, 0]) + sin * ((sin > 0) - through[:, 1])
    short, long = np.minimum(abs(cos), abs(sin)), np.maximum(abs(cos), abs(sin))
    # The smaller piece is a triangle at a corner, or else a trapezium.
    smaller = np.maximum(np.minimum(depth, short + long - depth), 0)
    triangle = np.minimum(smaller, short) ** 2 / np.maximum(2 * short * long, np.finfo(float).tiny)
    piece = np.where(smaller < short, triangle, (smaller - short / 2) / long)
    return np.where(2 * depth <= short + long, piece, 1 - piece)
