"""The plane coloured by the Fβ answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.points import Points
from ndcore.plots import theme
from ndcore.plots.chart import Cells, Chart
from ndcore.plots.plane import flat_colours, label_places, plane_figure, point_traces
from ndcore.plots.stops import stops_of
from ndcore.sets.decision import Decision
from ndcore.sets.naming import distinct_sets, say_set

MOST_POINTS = 500
# Sets up to this size are told apart; larger ones are only counted.
MOST_NAMED = 5
MOST_SINGLES = 12
_SEVERAL = (theme.BOTH, "#6f9e9b", "#b0766a", "#5b63b7", "#a5a34f", "#c9589b")


def _cell_sets(
    proba: Floats, stops: Floats, names: Sequence[str], decision: Decision
) -> tuple[Ints, Ints, list[str], Ints]:
    """As (sizes, cells), the stop and the number of each cell's sets; then each set's name and lone class."""
    ladder, k = decision.rule.ladder(proba, decision.floors), len(names)
    short = [theme.label(name, 14) for name in names]
    sizes = sorted({*range(1, min(k, MOST_NAMED + 1) + 1), k})
    numbers, lone = [], []
    words: list[str] = []
    codes: Ints
    for size in sizes:
        if size > MOST_NAMED:
            distinct, codes = np.zeros((1, k), dtype=bool), np.zeros(len(proba), dtype=np.intp)
            named = [f"all {k} classes" if size == k else f"{size} or more classes"]
        else:
            distinct, codes = distinct_sets(ladder.members(size))
            named = [say_set(members, short, most=3 if size == k else None) for members in distinct]
        numbers.append(codes + len(words))
        words += named
        lone += [int(members.argmax()) if size == 1 else -1 for members in distinct]
    enters = np.searchsorted(decision.rule.limit(stops), ladder.entries[np.array(sizes) - 1], side="right")
    return enters, np.array(numbers), words, np.array(lone)


def _hover(proba: Floats, names: Sequence[str]) -> list[str]:
    top = np.argsort(-proba, axis=1, kind="stable")[:, :3]
    shares = np.rint(100 * np.take_along_axis(proba, top, axis=1)).astype(int)
    short = [theme.label(name, 14) for name in names]
    lines = zip(top.tolist(), shares.tolist(), strict=True)
    return [", ".join(f"{short[c]} {p}%" for c, p in zip(*line, strict=True)) for line in lines]


def set_map(
    points: Points,
    proba: Floats,
    decision: Decision,
    names: Sequence[str],
    colours: Sequence[str],
    outlines: list[dict[str, Any]],
) -> Chart:
    """``proba`` has a row for each cell of a square grid.

    Only the commonest sets get a colour and a label.
    """
    side, stops = round(len(proba) ** 0.5), stops_of(decision)
    enters, numbers, words, lone = _cell_sets(proba, stops, names, decision)
    lasts = np.diff(np.minimum(enters, np.searchsorted(stops, 4, side="right")), axis=0, append=0).clip(0)
    lasts[-1] = np.maximum(np.searchsorted(stops, 4, side="right") - enters[-1], 0.01)
    common = np.argsort(-np.bincount(numbers.ravel(), lasts.ravel() + 1e-6), kind="stable")
    singles, several = common[lone[common] >= 0][:MOST_SINGLES], common[lone[common] < 0][: len(_SEVERAL)]
    own = np.concatenate([singles, several])
    shade = np.where(lone >= 0, len(own), len(own) + 1)
    shade[own] = np.arange(len(own))
    shades = [theme.faded(colours[c], 0.3) for c in lone[singles]]
    shades += [theme.faded(colour, 0.6) for colour in _SEVERAL[: len(several)]]
    shades += [theme.faded(theme.GREY, 0.12), theme.faded(theme.GREY, 0.45)]

    shape = (-1, side, side)
    looks = {"data.0.z": shade.tolist(), "data.0.text": words}
    cells = Cells(enters.reshape(shape), numbers.reshape(shape), looks)
    # Labels are placed on a coarser copy of the map.
    coarse = (slice(None), slice(1, None, 3), slice(1, None, 3))
    step = (cells.enters[coarse] <= np.arange(len(stops))[:, None, None, None]).sum(axis=1) - 1
    shown = np.take_along_axis(cells.sets[coarse], step, axis=0)
    places = label_places(points, shown[:, None] == own[:, None, None])
    hover = {"customdata": np.reshape(_hover(proba, names), (side, side))}
    drawn = np.random.default_rng(0).permutation(len(points.y_train))[:MOST_POINTS]
    traces = [
        {
            **flat_colours(points, side, shades),
            **hover,
            "hovertemplate": "<b>%{text}</b><br>%{customdata}<extra></extra>",
        },
        *outlines,
        *point_traces(points.X_train[drawn], points.y_train[drawn], names, colours),
        theme.words([], [], [words[number] for number in own]),
    ]
    moves = {f"data.{len(traces) - 1}.{axis}": places[..., i] for i, axis in enumerate("xy")}
    sample = f" ({MOST_POINTS} points drawn)" * (len(points.y_train) > MOST_POINTS)
    return Chart("sets", plane_figure(f"The answers{sample}", points, traces), moves, cells)
