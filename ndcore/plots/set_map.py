"""The plane coloured by the answer: a class's colour where it is named alone, and purple for several."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.points import Points
from ndcore.data.samples import rank_in_class
from ndcore.plots import theme
from ndcore.plots.chart import Cells, Chart
from ndcore.plots.plane import (
    MOST_LEGEND,
    area,
    area_labels,
    label_places,
    plane_figure,
    point_traces,
    swatch,
    veil,
)
from ndcore.plots.stops import stops_of
from ndcore.plots.theme import Look
from ndcore.scoring.percent import short_percent
from ndcore.sets.decision import Decision
from ndcore.sets.ladder import Ladder
from ndcore.sets.naming import distinct_sets

MOST_POINTS = 600
# An answer is spelled out up to this many classes under the pointer, and up to MOST_LABELLED on the map.
MOST_NAMED, MOST_LABELLED = 12, 3
_MOST_LABELS = 24
# Beyond the entry point of the slider's last finite β, on the scale of ``_drawn``.
_FARTHEST = 19.0


def _drawn(entries: Floats) -> Floats:
    """Entry points on a scale on which they change evenly across the plane: the log-odds, for two classes."""
    return np.minimum(np.log1p(np.maximum(entries, -0.5)), _FARTHEST)


def _areas(
    points: Points, proba: Floats, ladder: Ladder, limits: Floats, looks: Sequence[Look]
) -> list[tuple[dict[str, Any], list[Any]]]:
    """Over a ground of two classes: where answers have three or more, four or more, and each single class."""
    side, entries = round(len(proba) ** 0.5), _drawn(ladder.entries[: len(theme.SEVERAL) + 1])
    levels = np.where(np.isinf(limits), _FARTHEST + 1, _drawn(limits))
    areas = [
        area(points, -entry.reshape(side, side), -levels, colour)
        for entry, colour in zip(entries[2:], theme.SEVERAL[1:], strict=False)
    ]
    first, logs = ladder.members(1).argmax(axis=1), np.log(np.maximum(proba, 1e-9))
    leaders = np.argsort(-np.bincount(first), kind="stable")[: len(np.unique(first))]
    if len(leaders) > MOST_LEGEND:
        rare = np.where(np.isin(first, leaders[MOST_LEGEND:]), entries[1], -1e-6)
        areas.append(area(points, rare.reshape(side, side), levels, theme.GREY))
    for column in leaders[:MOST_LEGEND]:
        # Where another class leads, its lead continues the values, so that the edge between them is sharp.
        behind = -np.abs(logs[np.arange(len(first)), first] - logs[:, column]) - 1e-6
        values = np.where(first == column, entries[1], behind)
        areas.append(area(points, values.reshape(side, side), levels, looks[column].colour))
    return areas


def _answers(ladder: Ladder, limits: Floats, k: int) -> tuple[Ints, Ints, list[Ints]]:
    """As (sizes, cells), when a cell's answer takes each size and which it is; then the answers."""
    numbers, answers = [], list[Ints]()
    for size in range(1, min(k, MOST_NAMED + 1) + 1):
        distinct, codes = distinct_sets(ladder.members(min(size, MOST_NAMED)))
        numbers.append(codes + len(answers))
        # −1 stands for further classes.
        answers += [np.append(np.flatnonzero(each), np.full(int(size > MOST_NAMED), -1)) for each in distinct]
    return np.searchsorted(limits, ladder.entries[: len(numbers)], side="right"), np.array(numbers), answers


def _in_lines(members: Ints, names: Sequence[str], width: int) -> str:
    """An answer in words, on as many lines as it needs."""
    lines = [names[members[0]]]
    for column in members[1:]:
        word = f"or {names[column] if column >= 0 else 'others'}"
        lines[-1:] = [f"{lines[-1]} {word}"] if len(lines[-1] + word) < width else [lines[-1], word]
    return "<br>".join(lines)


def _labels(
    points: Points, cells: Cells, answers: list[Ints], names: Sequence[str], emptiness: Floats, stops: int
) -> tuple[dict[str, Any], Floats]:
    """The names of the short answers that cover most of the data, and their places at each stop."""
    coarse = (..., slice(None, None, 3), slice(None, None, 3))
    step = (cells.enters[coarse] <= np.arange(stops)[:, None, None, None]).sum(axis=1) - 1
    shown = np.where(
        emptiness[coarse] < 1, np.take_along_axis(cells.sets[coarse], step, axis=0), len(answers)
    )
    sizes = np.array([len(members) for members in answers])
    short = (sizes <= MOST_LABELLED) | (sizes == len(names))
    cover = np.array([np.bincount(each.ravel(), minlength=len(answers) + 1)[:-1] for each in shown]).max(
        axis=0
    )
    # Single classes come first: where two names would collide, the earlier one is kept.
    common = np.argsort(-cover * short * np.where(sizes == 1, 4, 1), kind="stable")[
        : min(_MOST_LABELS, short.sum())
    ]
    labels = [theme.wrapped(name) for name in names]
    words = [
        _in_lines(answers[n], labels, 16) if sizes[n] <= MOST_LABELLED else f"all {sizes[n]} classes"
        for n in common
    ]
    return area_labels(words), label_places(points, shown[:, None] == common[:, None, None])


def set_map(
    points: Points,
    proba: Floats,
    decision: Decision,
    names: Sequence[str],
    looks: Sequence[Look],
    outlines: Sequence[dict[str, Any]] = (),
) -> Chart:
    """``proba`` has a row for each place of the grid."""
    side, k, stops = round(len(proba) ** 0.5), len(names), stops_of(decision)
    ladder, limits = decision.rule.ladder(proba, decision.floors), decision.rule.limit(stops)
    enters, numbers, answers = _answers(ladder, limits, k)
    full, shape, emptiness = theme.labels(names, 60), (-1, side, side), points.emptiness(side)
    likeliest = np.argsort(-proba, axis=1, kind="stable")[:, :3].T
    cells = Cells(
        enters.reshape(shape),
        numbers.reshape(shape),
        [_in_lines(members, full, 40) for members in answers],
        likeliest.reshape(shape),
        np.rint(100 * proba[np.arange(len(proba)), likeliest]).astype(int).reshape(shape),
        full,
        ["under 1%", *(short_percent(share / 100) for share in range(1, 100)), "over 99%"],
    )
    hover = {"hoverinfo": "text", "hovertemplate": "<b>%{text}</b><br>%{customdata}<extra></extra>"}
    areas = _areas(points, proba, ladder, limits, looks)
    labels, places = _labels(points, cells, answers, names, emptiness, len(stops))
    sizes = [f"{size}{'+' * (k > size == 4)} classes" for size in range(2, min(k, 4) + 1)]
    # The last points, which include the edited ones, and a few of every class.
    drawn = rank_in_class(points.y_train[::-1])[::-1] < 3
    drawn[-MOST_POINTS:] = True
    traces = [
        veil(points, emptiness) | hover,
        *(trace for trace, _ in areas),
        *point_traces(points.X_train[drawn], points.y_train[drawn], names, looks),
        *map(swatch, sizes, theme.SEVERAL),
        *outlines,
        labels,
    ]
    moves: dict[str, Any] = {f"data.{i}.contours": contours for i, (_, contours) in enumerate(areas, 1)}
    moves |= {f"data.{len(traces) - 1}.{axis}": places[..., i] for i, axis in enumerate("xy")}
    sample = f" ({drawn.sum():,} points drawn)" * (not drawn.all())
    return Chart("sets", plane_figure(f"The answers{sample}", points, traces, theme.BOTH), moves, cells)
