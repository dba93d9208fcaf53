"""Charts as Plotly figures, to restyle or publish."""

from typing import Any

import numpy as np

from ndcore.analysis.work import Analysis
from ndcore.plots.chart import Chart
from ndcore.plots.stops import stops_of
from ndcore.scenes.choose import choice_scene
from ndcore.scenes.explore import explore_scene
from ndcore.scenes.together import together_chart


def as_figure(chart: Chart, stop: int = 0) -> Any:
    from plotly.graph_objects import Figure

    return Figure(chart.at(stop)).update_layout(template="none")


def figures_of(work: Analysis) -> dict[str, Any]:
    post, decision = work.post, work.decision
    stop = int(np.argmax(stops_of(decision) == decision.value))
    charts = [*explore_scene(post, decision).charts, choice_scene(post, decision, work.choice).charts[0]]
    drawn = {chart.name: as_figure(chart, stop) for chart in charts}
    return {**drawn, "together": as_figure(together_chart(post, work.sets))}
