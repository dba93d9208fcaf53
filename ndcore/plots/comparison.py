"""Learners and rules side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ndcore.arrays import Floats
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.curves import CURVES, curve_figure
from ndcore.plots.tradeoff import HOVER, single_answer, tradeoff_figure


def _end_labels(curve: pd.DataFrame, gap: float) -> dict[str, object]:
    """The curves' names at their right ends, pushed at least ``gap`` apart."""
    ends, steps = curve[list(CURVES)].to_numpy()[-1], gap * np.arange(len(CURVES))
    names, colours, _ = zip(*CURVES.values(), strict=True)
    labels = theme.words(
        [4] * len(ends), np.minimum.accumulate(ends + steps) - steps, [f" {name}" for name in names]
    )
    return {
        **labels,
        "textfont": {"color": colours, "weight": 700},
        "textposition": "middle right",
        "cliponaxis": False,
    }


def small_multiples(curves: Mapping[str, pd.DataFrame]) -> list[Chart]:
    """One panel of score curves for each name, all on the same scale."""
    lowest = min(curve["precision"].min() for curve in curves.values())
    charts = []
    for name, curve in curves.items():
        figure = curve_figure(theme.label(name, 40), curve["beta"].to_numpy(), curve)
        figure["layout"] |= {
            "height": 330,
            "showlegend": False,
            "margin": {"l": 55, "r": 70, "t": 36, "b": 60},
        }
        figure["layout"]["xaxis"]["automargin"] = False  # All panels keep one scale.
        figure["data"].append(_end_labels(curve, 0.06 * (1.03 - lowest)))
        figure["layout"]["yaxis"]["range"] = [min(lowest - 0.02, 0.9) - 0.15 * (1 - lowest), 1.01]
        charts.append(Chart("curves", figure, width=1.35))
    return charts


def reliability_chart(diagrams: Mapping[str, pd.DataFrame]) -> Chart:
    """Stated probability against how often it came true."""
    traces = [theme.line([0, 1], [0, 1], "Perfect", theme.GREY, "dot", hoverinfo="skip")]
    hover = "Stated %{x}, true %{y} (%{customdata:,.0f} times)<extra></extra>"
    for i, (name, diagram) in enumerate(diagrams.items()):
        x, y, counts = (diagram[column].to_numpy() for column in ("predicted", "observed", "count"))
        trace = theme.class_dots(
            x, y, theme.label(name, 40), theme.class_look(i), customdata=counts, hovertemplate=hover
        )
        traces.append({**trace, "mode": "lines+markers"})
    figure = theme.figure(
        "Do probabilities come true?",
        traces,
        theme.percent_axis("Stated probability", range=[-0.02, 1.02]),
        theme.percent_axis("How often the class was true", range=[-0.02, 1.02]),
        height=330,
    )
    return Chart("reliability", figure, width=1.35)


def rule_chart(
    in_use: Mapping[str, Floats], curves: Mapping[str, pd.DataFrame], table: pd.DataFrame, order: list[str]
) -> Chart:
    """Each rule's curve, with a mark at its setting in ``table``.

    The mark of the decision follows the slider.
    """
    traces = [theme.dots([], [], "In use", theme.INK, "circle-open", 17, hovertemplate=HOVER)]
    for rule, line in table.iterrows():
        if rule == "deterministic":
            traces.append(single_answer(line["recall"]))
            continue
        i = order.index(rule)
        colour, shared = theme.class_colour(i), {"legendgroup": rule, "hovertemplate": HOVER}
        if rule in curves:
            x, y = curves[rule]["size"].to_numpy(), curves[rule]["recall"].to_numpy()
            traces.append(
                theme.line(
                    x, y, line["title"] if i else "Fβ", colour, theme.DASHES[i and 1 + i % 4], **shared
                )
            )
        mark = (
            [line["size"]],
            [line["recall"]],
            line["title"],
            colour,
            theme.SYMBOLS[i % len(theme.SYMBOLS)],
            12,
        )
        traces.append(theme.dots(*mark, showlegend=rule not in curves, **shared))
    size, fbeta = in_use["size"], curves["fbeta"]
    widest = 1.05 * max(fbeta["size"][np.argmax(fbeta["recall"] >= 0.995)], table["size"].max(), 1.5)
    lowest = min(table["recall"].min(), fbeta["recall"][0], in_use["recall"][0])
    figure = tradeoff_figure("Higher and further left is better", traces, widest, lowest)
    left = min(figure["layout"]["xaxis"]["range"][0], table["size"].min() - 0.03)
    moves = {
        "data.0.x": size[:, None],
        "data.0.y": in_use["recall"][:, None],
        "layout.xaxis.range": [[left, max(widest, 1.05 * at)] for at in size],
    }
    return Chart("rules", figure, moves)
