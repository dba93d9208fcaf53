"""Three probabilities as a place in a triangle, which β cuts into the seven possible answers."""

from collections.abc import Sequence

import numpy as np

from ndcore.arrays import Floats
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.sets.naming import say_set

CORNERS = np.array([[0.5, 3**0.5 / 2], [0, 0], [1, 0]])
ANSWERS = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]], dtype=bool)
_LEAST_LABELLED = 0.004


def answer_corners(members: Floats, beta: float) -> Floats:
    """The corners of the region with this answer, as rows of three probabilities.

    A second class joins when the first is less than 1 + β² times as likely. The third joins when its
    probability passes 1 / (3 + β²).
    """
    ratio, alone = 1 / (1 + beta**2), np.eye(3)
    inside, outside = alone[members > 0], alone[members == 0]
    inner = [own + ratio * (1 - own) for own in inside]
    if len(inside) == 1:
        corners = [inside[0], inside[0] + ratio * outside[0], inner[0], inside[0] + ratio * outside[1]]
    elif len(inside) == 2:
        corners = [inside[0] + ratio * inside[1], *inner, inside[1] + ratio * inside[0]]
    else:
        corners = inner
    return np.array(corners) / np.sum(corners, axis=1, keepdims=True)


def _label_place(outline: Floats) -> Floats:
    """The middle of a closed outline; NaN if it is too small to be named."""
    x, y = outline.T
    size = abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2
    return outline[:-1].mean(axis=0) if size > _LEAST_LABELLED else np.full(2, np.nan)


def triangle_chart(stops: Floats, names: Sequence[str]) -> Chart:
    """The last trace is the case, which has no place yet."""
    words, traces, places = [say_set(members, names) for members in ANSWERS], [], []
    moves: dict[str, Floats] = {}
    for i, members in enumerate(ANSWERS):
        corners = np.array([answer_corners(members, beta) for beta in stops]) @ CORNERS
        outlines = np.concatenate([corners, corners[:, :1]], axis=1)
        colour = theme.class_colour(i) if i < 3 else theme.SEVERAL[members.sum() - 2]
        region = theme.line([], [], words[i], theme.GREY, **theme.SILENT)
        region["line"]["width"] = 1
        traces.append(region | {"fill": "toself", "fillcolor": theme.faded(colour, 0.4)})
        moves |= {f"data.{i}.x": outlines[..., 0], f"data.{i}.y": outlines[..., 1]}
        places.append([_label_place(outline) for outline in outlines])
    traces.append(theme.area_names([], [], [*words[:-1], "all three"], 14))
    moves |= {f"data.{len(ANSWERS)}.{axis}": np.array(places)[..., i].T for i, axis in enumerate("xy")}
    x, y = (CORNERS + np.outer([1, -1, -1], [0, 0.04])).T
    corner_names = theme.words(x, y, [f"100% {n}" for n in names])
    case = theme.dots([], [], "The case", theme.INK, "star", 22, **theme.SILENT)
    case["marker"]["line"] = {"color": theme.PAPER, "width": 1.5}
    hidden = {"visible": False, "constrain": "domain"}
    figure = theme.figure(
        "The answer for any three probabilities",
        [*traces, corner_names, case],
        theme.axis("From B to C", range=[-0.1, 1.1], **hidden),
        theme.axis("Probability of A", range=[-0.08, 0.95], scaleanchor="x", **hidden),
        height=420,
        margin={"l": 0, "r": 0, "t": 32, "b": 0},
    )
    return Chart("triangle", figure, moves, width=1.7)
