"""A check on later rows, as charts."""

from ndcore.analysis.checking.check import Check
from ndcore.plots.check import recall_chart, size_chart
from ndcore.scenes.scene import Scene


def check_scene(check: Check) -> Scene:
    charts, target = [], check.overall.target
    if len(check.periods) > 1:
        charts.append(recall_chart("check-periods", "Recall over time", "Period", check.periods, target))
    if check.labelled:
        charts.append(
            recall_chart("check-classes", "Recall of each class", "True class", check.table, target)
        )
    return Scene([*charts, size_chart(check.sizes)])
