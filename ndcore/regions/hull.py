"""The convex hull of one class, and the arcs of directions that cut other points off from it.

Directions are angles of a half-plane's normal, which points away from the hull.
"""

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from ndcore.arrays import Bools, Floats, Ints

TURN = 2 * np.pi


def hull_vertices(points: Floats) -> Floats:
    """The hull's corners, anticlockwise. Points on one line give its two ends, and equal points give one."""
    try:
        corners = points[ConvexHull(points).vertices]
    except QhullError:
        along = points[:, np.ptp(points, axis=0).argmax()]
        corners = points[np.unique([along.argmin(), along.argmax()])]
    # Starting from the lowest corner, ties between directions fall alike for any order of the points.
    return np.roll(corners, -np.lexsort(corners.T)[0], axis=0)


def edge_normals(hull: Floats) -> Floats:
    """The outward direction of the edge from each corner to the next, from 0 to a full turn."""
    dx, dy = (np.roll(hull, -1, axis=0) - hull).T
    return np.arctan2(-dx, dy) % TURN


def sector(bounds: Floats, angles: Floats) -> Ints:
    """For each angle, the last of ``bounds`` at or before it. ``bounds`` goes once round, anticlockwise."""
    first = int(bounds.argmin())
    return (np.searchsorted(np.roll(bounds, -first), angles, side="right") + first - 1) % len(bounds)


def cutting_arcs(points: Floats, hull: Floats, margin: float) -> tuple[Floats, Floats]:
    """The start and width of each point's open arc of directions that put it ``margin`` beyond the hull.

    Points inside the hull, or within the margin of it, have no arc and are left out.
    """
    x, y, first, last = _tangents(points, hull)
    corner_x, corner_y = hull.T
    in_x, in_y = x - corner_x[first], y - corner_y[first]
    out_x, out_y = corner_x[last] - x, corner_y[last] - y
    start = np.arctan2(-in_x, in_y)
    width = np.arctan2(-out_x, out_y) - start
    # True widths run from 0 to half a turn. Rounding may pass either end, but must not wrap round.
    width += TURN * (width < -TURN / 4)
    width -= TURN * (width > 3 * TURN / 4)
    late, early = (
        np.arcsin(margin / np.maximum(np.sqrt(dx * dx + dy * dy), margin))
        for dx, dy in ((in_x, in_y), (out_x, out_y))
    )
    start += late
    width -= late + early
    cut = np.flatnonzero((width > 0) & (np.maximum(late, early) < TURN / 4))
    return (start + TURN * (start < 0))[cut], width[cut]


def _tangents(points: Floats, hull: Floats) -> tuple[Floats, Floats, Ints, Ints]:
    """The points outside the hull, and the first and last corner that each of them sees."""
    x, y = np.ascontiguousarray(points.T)
    h = len(hull)
    if h == 1:
        return x, y, np.zeros(len(x), dtype=np.intp), np.zeros(len(x), dtype=np.intp)
    # Three laps of the hull, so that a search can run either way from the middle one.
    corner_x, corner_y = np.tile(hull.T, 3)
    edge_x, edge_y = np.tile((np.roll(hull, -1, axis=0) - hull).T, 3)

    def sees(edge: Ints) -> Bools:
        return (x - corner_x[edge]) * edge_y[edge] > (y - corner_y[edge]) * edge_x[edge]

    if h == 2:
        edge = sees(np.ones(len(x), dtype=np.intp)).astype(np.intp)
        return x, y, edge, 1 - edge

    # An outside point sees the edge between it and the centre, and not the edge behind the centre.
    centre_x, centre_y = hull.mean(axis=0)
    spokes = np.arctan2(hull[:, 1] - centre_y, hull[:, 0] - centre_x)
    bearing = np.arctan2(y - centre_y, x - centre_x)
    facing = sector(spokes, bearing)
    outside = np.flatnonzero(sees(facing))
    x, y, facing, bearing = x[outside], y[outside], facing[outside], bearing[outside]
    behind = sector(spokes, bearing - np.copysign(np.pi, bearing))
    behind += h * (behind <= facing) + h
    first = last = facing + h
    ahead_limit, back_limit = behind - 1, behind - h + 1
    for power in reversed(range((h - 2).bit_length())):
        ahead, back = np.minimum(last + 2**power, ahead_limit), np.maximum(first - 2**power, back_limit)
        last = last + (ahead - last) * sees(ahead)
        first = first + (back - first) * sees(back)
    return x, y, first % h, (last + 1) % h
