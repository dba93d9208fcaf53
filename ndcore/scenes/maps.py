"""The two maps of a plane: where the answer is certain, and what it is at each β."""

from collections.abc import Sequence
from dataclasses import replace

from ndcore.arrays import Floats
from ndcore.data.points import Points
from ndcore.data.toys import true_eta, true_regions
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.plane import outline
from ndcore.plots.regions import Truth, region_figure
from ndcore.plots.set_map import set_map
from ndcore.plots.stops import stops_of
from ndcore.regions.results import RegionMap, Share, depth_of
from ndcore.scenes.scene import Readout, Scene, Slider, percent, score_readouts
from ndcore.scoring.sweep import tally
from ndcore.sets.decision import Decision

REGION_SIDE = 130


def set_side(classes: int) -> int:
    """Cells along a side of the set map. Many classes get a coarser one, to stay quick."""
    return 120 if classes <= 30 else 60


def say_share(share: Share) -> str:
    """A share with its 95% interval."""
    low, high = share.interval
    return f"{percent(share.value)} ({percent(low)} to {percent(high)})" if share.total else "–"


def toy_truth(name: str, noise: float, balance: float, points: Points, minus: int | None, plus: int) -> Truth:
    grid, shape = points.grid(REGION_SIDE), (REGION_SIDE, REGION_SIDE)
    margin, regions = true_eta(name, grid, noise, balance, minus, plus) - 0.5, true_regions(name, grid, noise)
    return Truth(margin.reshape(shape), None if regions is None else regions.reshape(shape))


def region_scene(
    points: Points,
    found: RegionMap,
    names: Sequence[str],
    colours: Sequence[str],
    truth: Truth | None,
    zoom: str,
) -> Scene:
    certain, wrong = found.certainty.certain, found.certainty.wrong
    sentence = f"C⁻ and C⁺ hold {certain.count:,} of {certain.total:,} held-out points and call them certain"
    sentence += (
        f"; that is wrong for {wrong.count:,} of them."
        if certain.count
        else ": the classes overlap too much."
    )
    interval = " The range is a 95% interval."
    readouts = [
        Readout("certain", "Called certain", f"Held-out points in C⁻ or C⁺.{interval}", [say_share(certain)]),
        Readout(
            "wrong", "Wrong among those", f"Certain, but of the other class.{interval}", [say_share(wrong)]
        ),
    ]
    figure = region_figure(points, found.scores, names, colours, truth)
    return Scene([Chart("regions", figure, zoom=zoom, clicks="anywhere")], None, [sentence], readouts)


def set_scene(
    points: Points,
    probabilities: tuple[Floats, Floats],
    decision: Decision,
    names: Sequence[str],
    colours: Sequence[str],
    zoom: str,
    under: RegionMap | None = None,
) -> Scene:
    """``probabilities`` are those of the grid and of the held-out points. U of ``under`` is outlined."""
    grid, held_out = probabilities
    stops = stops_of(decision)
    scores = tally(held_out, points.y_test, decision.rule, stops, decision.floors).scores()
    outlines = [outline(points, depth_of(under.scores), "Edge of U", theme.INK)] if under else []
    chart = replace(set_map(points, grid, decision, names, colours, outlines), zoom=zoom)
    sentences = [
        f"Here {percent(1 - single)} of the held-out points get several classes, and {percent(recall)} "
        "have their true class in the answer."
        for single, recall in zip(scores["single"], scores["recall"], strict=True)
    ]
    return Scene([chart], Slider.over(stops), sentences, score_readouts(scores))
