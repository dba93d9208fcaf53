"""The two maps of a plane: where the answer is certain, and what it is at each β."""

from dataclasses import replace

import numpy as np

from ndcore.analysis.maps import MapAnalysis
from ndcore.data.toys import true_eta, true_regions
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.plane import outline
from ndcore.plots.regions import Truth, region_chart, truth_outlines
from ndcore.plots.set_map import set_map
from ndcore.plots.stops import stops_of
from ndcore.regions.mapping import ERRORS, RegionRule
from ndcore.regions.results import Certainty, Share
from ndcore.scenes.scene import Readout, Scene, Slider, score_readouts
from ndcore.scoring.percent import percent
from ndcore.scoring.sweep import tally

_ERROR_NAMES = [f"{100 * error:g}" for error in ERRORS]
ERROR_SLIDER = Slider(
    values=_ERROR_NAMES,
    names=[f"{name}%" for name in _ERROR_NAMES],
    places=(100 * ERRORS).round(1),
    notches=list(range(len(ERRORS))),
    ticks=[(at, f"{at}%") for at in (1, 5, 10)],
    setting="error",
    label="Errors allowed",
    meaning="How often a point that is called certain may be of the other class.",
    typed=False,
)
_TRUTH_SIDE = 140
MOST_TO_ADD = 5


def say_regions(names: list[str], rule: RegionRule) -> str:
    """What C⁻, C⁺ and U are."""
    holds = "nearly every case has one class" if rule.error else "only one class has turned up"
    return (
        f"A certain region is a part of the map where {holds}: “{names[0]}” in C⁻, and “{names[1]}” in C⁺. "
        "The rest is the uncertain region, U. Held-out points, which the regions never saw, put them to "
        "the test."
    )


SAY_ANSWERS = (
    "Each place on the map is a possible case. The model answers with one class where it is sure enough, and "
    "with several in the purple areas. β says how much a miss matters against a longer answer."
)


def say_share(share: Share) -> str:
    """A share with its 95% interval."""
    low, high = share.interval
    return f"{percent(share.value)} ({percent(low)} to {percent(high)})" if share.total else "–"


def _truth(maps: MapAnalysis) -> Truth | None:
    if not (toy := maps.work.toy) or not (maps.pair or len(maps.names) == 2):
        return None
    minus, plus = (maps.pair.minus, maps.pair.plus) if maps.pair else (0, 1)
    noise, grid, shape = toy.options["noise"], maps.points.grid(_TRUTH_SIDE), (_TRUTH_SIDE, _TRUTH_SIDE)
    margin = true_eta(toy.name, grid, noise, toy.options["balance"], minus, plus) - 0.5
    regions = true_regions(toy.name, grid, noise)
    return Truth(margin.reshape(shape), None if regions is None else regions.reshape(shape))


def _looks(maps: MapAnalysis) -> list[theme.Look]:
    if maps.pair:
        return theme.pair_looks(maps.pair.minus, maps.pair.plus)
    return [theme.class_look(column) for column in range(len(maps.names))]


def _map_scene(maps: MapAnalysis, chart: Chart, scene: Scene) -> Scene:
    """``scene`` beside a map that keeps its zoom through edits and from one view to the other."""
    return replace(scene, charts=[replace(chart, zoom=maps.plane_name)], beside=True)


def editable(scene: Scene, maps: MapAnalysis) -> Scene:
    """The scene with the tools that add, move and remove points."""
    return replace(scene, adds=maps.names if len(maps.names) <= MOST_TO_ADD else [])


def _say_certainty(found: Certainty, error: float | None, rows: int) -> str:
    certain, wrong = found.certain, found.wrong
    if certain.count:
        over = " The share that you allow is an aim, not a promise." * bool(error and wrong.value > error)
        return (
            f"Of {certain.total:,} held-out points, {certain.count:,} fall in C⁻ or C⁺ and are called "
            f"certain. That is wrong for {wrong.count:,} of them.{over}"
        )
    why = "The classes overlap too much."
    if error:
        # Showing an error takes about 1 / error clean points of a class.
        cause = (
            f"{rows:,} training points are too few" if rows * error < 4 else "The classes overlap too much"
        )
        why = f"{cause} to show only {100 * error:g}% errors anywhere. Allow more, or try the paper's rule."
    return f"None of the {certain.total:,} held-out points is called certain. {why}"


def _readouts(found: list[Certainty], name: str, where: str) -> list[Readout]:
    def readout(score: str, label: str, meaning: str, shares: list[Share]) -> Readout:
        values, _, ranges = zip(*(say_share(share).partition(" ") for share in shares), strict=True)
        return Readout(score + name, label + where, f"{meaning} The range is a 95% interval.", values, ranges)

    return [
        readout("certain", "Certain", "Held-out points in C⁻ or C⁺.", [each.certain for each in found]),
        readout("wrong", "Wrong", "Those of them that have the other class.", [each.wrong for each in found]),
    ]


def region_scene(maps: MapAnalysis, rule: RegionRule, truth: bool = False) -> Scene:
    """The regions of a pair. A table's scene also has the figures of the regions on all its columns."""
    found, points = maps.regions(rule), maps.points
    chart = region_chart(points, found, maps.names, _looks(maps), _truth(maps) if truth else None)
    readouts = _readouts(found.certainties, "", "" if maps.work.toy else ", on the map")
    if not maps.work.toy:
        readouts += _readouts(maps.on_all_features(rule), "-all", ", on all columns")
    errors = ERRORS.tolist() if rule.error else [None]
    sentences = [
        _say_certainty(*each, len(points.y_train)) for each in zip(found.certainties, errors, strict=True)
    ]
    return _map_scene(maps, chart, Scene([], ERROR_SLIDER if rule.error else None, sentences, readouts))


def set_scene(maps: MapAnalysis, under: RegionRule | None = None, truth: bool = False) -> Scene:
    """The answers at each β. With a rule ``under`` them, its U is outlined."""
    (grid, held_out), points, decision = maps.probabilities(), maps.points, maps.decision
    stops = stops_of(decision)
    scores = tally(held_out, points.y_test, decision.rule, stops, decision.floors).scores()
    outlines = truth_outlines(points, known) if truth and (known := _truth(maps)) else []
    if under:
        found = maps.regions(under)
        levels = found.levels[np.searchsorted(ERRORS, under.error or 0)]
        for side in np.flatnonzero(np.isfinite(levels)):
            edge = outline(points, found.depths[side], levels[side], "Edge of U")
            outlines.append(edge | {"showlegend": bool(side == np.isfinite(levels).argmax())})
    chart = set_map(points, grid, decision, maps.names, _looks(maps), outlines)
    sentences = [
        f"Here {percent(1 - single)} of the held-out points get several classes, and {percent(recall)} "
        "have their true class in the answer."
        for single, recall in zip(scores["single"], scores["recall"], strict=True)
    ]
    return _map_scene(maps, chart, Scene([], Slider.over(stops), sentences, score_readouts(scores)))
