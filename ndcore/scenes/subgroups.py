"""Who is served worse, at every β."""

from collections.abc import Hashable

import numpy as np

from ndcore.analysis.subgroups.recall import independent_cases, line_values, with_missing
from ndcore.analysis.work import Analysis
from ndcore.choosing.uncertainty import wilson
from ndcore.plots.stops import stops_of
from ndcore.plots.subgroups import recall_by_chart, size_by_chart
from ndcore.scenes.scene import Scene, Slider
from ndcore.scoring.overview import tally_lines
from ndcore.scoring.percent import percent

MOST_VALUES = 20


def by_scene(work: Analysis, column: Hashable, of_class: int | None = None) -> Scene:
    """Recall and size for the commonest values of a column, among all rows or those of one class."""
    post, decision, (codes, labels) = work.post, work.decision, with_missing(line_values(work, column))
    kept = np.flatnonzero(post.y >= 0 if of_class is None else post.y == of_class)
    codes = codes[kept]
    if not len(codes):
        raise ValueError("No row of this class was tested.")
    stops, counts = stops_of(decision), np.bincount(codes)
    shown = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_VALUES, np.count_nonzero(counts))])
    whole, *parts = (
        tally_lines(post, decision, stops, kept[lines], work.ladder).scores()
        for lines in (codes >= 0, *(codes == code for code in shown))
    )
    recall, size = (np.column_stack([part[score] for part in parts]) for score in ("recall", "size"))
    cases, names = independent_cases(post.take(kept), codes)[shown], [str(labels[code]) for code in shown]
    ends = np.array([list(map(wilson, stop, cases)) for stop in recall.tolist()])
    whose = "" if of_class is None else f" of “{work.names[of_class]}”"
    some = f", for the {len(shown)} commonest values" * bool(len(shown) < np.count_nonzero(counts))
    sentences = [
        f"Recall{whose} is lowest where {column} is {names[worst]}: {percent(own[worst])} of "
        f"{counts[shown[worst]] // post.repeats:,} rows, against {percent(overall)} of all."
        for own, worst, overall in zip(recall, recall.argmin(axis=1), whole["recall"], strict=True)
    ]
    charts = [
        recall_by_chart(f"Recall{some}", str(column), names, recall, ends, whole["recall"]),
        size_by_chart(str(column), names, size),
    ]
    return Scene(charts, Slider.over(stops), sentences)
