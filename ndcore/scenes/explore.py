"""What β does on a table of held-out probabilities."""

import numpy as np

from ndcore.plots.curves import class_recall, score_curves, set_sizes
from ndcore.plots.stops import stops_with
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import Scene, Slider, percent, score_readouts
from ndcore.scoring.overview import Overview, overview
from ndcore.sets.decision import Decision


def headline(view: Overview, stop: int, post: Posteriors) -> str:
    """What one β gives, against single answers, and the class that it serves worst."""
    recall, size = view.scores["recall"][stop], view.scores["size"][stop]
    gives = f"In {percent(recall)} of cases the true class is in the answer"
    if size == 1:
        gives += ", which names just one class, as an ordinary classifier does"
    else:
        gives += (
            f", which names {size:.2f} classes on average (a single answer is right in "
            f"{percent(view.accuracy)})"
        )
    hits = view.tally.class_hits[stop]
    if recall == 1:
        return f"{gives}; no class is ever missed."
    worst = int(np.argmin(np.where(view.counts > 0, hits / np.maximum(view.counts, 1), np.inf)))
    tests = "cases" if post.repeats == 1 else "tests"
    return (
        f"{gives}; the worst-served class is {post.classes[worst]}, "
        f"found in {hits[worst]:,} of its {view.counts[worst]:,} {tests}."
    )


def explore_scene(post: Posteriors, decision: Decision) -> Scene:
    stops = stops_with(decision.beta)
    view = overview(post, stops, decision)
    charts = [
        score_curves(stops, view.scores, view.deviation),
        set_sizes(view.tally.sizes),
        class_recall(post.names, view.tally.class_hits, view.counts, view.single),
    ]
    sentences = [headline(view, stop, post) for stop in range(len(stops))]
    return Scene(charts, Slider.over(stops), sentences, score_readouts(view.scores))
