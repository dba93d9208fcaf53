"""What β does on a table of held-out probabilities."""

import numpy as np

from ndcore.plots.curves import class_recall, score_curves, set_sizes
from ndcore.plots.stops import stops_of
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import Scene, Slider, percent, score_readouts
from ndcore.scoring.overview import Overview, overview
from ndcore.sets.decision import Decision


def headline(view: Overview, stop: int, names: list[str], tests: str) -> str:
    """What one β gives, against single answers, and the class that it serves worst."""
    recall, size = view.scores["recall"][stop], view.scores["size"][stop]
    gives = f"In {percent(recall)} of cases the true class is in the answer"
    if view.scores["single"][stop] == 1:
        gives += ", which names just one class, as an ordinary classifier does"
    else:
        gives += (
            f", which names {size:.2f} classes on average (a single answer is right in "
            f"{percent(view.accuracy)})"
        )
    hits, counts = view.tally.class_hits[stop], view.counts
    if recall == 1:
        return f"{gives}; no class is ever missed."
    worst = int(np.argmin(np.where(counts > 0, hits / np.maximum(counts, 1), np.inf)))
    return (
        f"{gives}; the worst-served class is {names[worst]}, "
        f"found in {hits[worst]:,} of its {counts[worst]:,} {tests}."
    )


def explore_scene(post: Posteriors, decision: Decision) -> Scene:
    stops = stops_of(decision)
    view = overview(post, decision, stops)
    charts = [
        *([score_curves(stops, view.scores, view.deviation)] if len(stops) > 1 else []),
        set_sizes(view.tally.sizes),
        class_recall(post.names, view.tally.class_hits, view.counts, view.single),
    ]
    names, tests = post.names, post.line_word
    sentences = [headline(view, stop, names, tests) for stop in range(len(stops))]
    return Scene(charts, Slider.over(stops), sentences, score_readouts(view.scores))
