"""What the static site's pages show: the dashboard's scenes, computed ahead for each choice on a page."""

from dataclasses import dataclass, replace
from functools import cache

from ndcore.analysis.builtin import builtin_origin, load_builtin
from ndcore.analysis.claims import say_provenance
from ndcore.analysis.maps import MapAnalysis, opening_error, say_plane
from ndcore.analysis.pairs import choose_pair, pair_posteriors
from ndcore.analysis.specification import Specification
from ndcore.analysis.work import Analysis
from ndcore.choosing.needs import RecallNeed
from ndcore.data.catalog import CATALOG
from ndcore.data.points import Edit
from ndcore.data.toys import TOYS
from ndcore.learners.registry import LEARNERS
from ndcore.regions.mapping import USUAL_ERROR, RegionRule
from ndcore.scenes.bands import band_scene, say_band
from ndcore.scenes.choose import choice_scene, say_choice
from ndcore.scenes.compare import learner_charts
from ndcore.scenes.explore import explore_scene, introductions
from ndcore.scenes.lessons import LESSONS, Lesson
from ndcore.scenes.maps import SAY_ANSWERS, region_scene, say_regions, set_scene
from ndcore.scenes.quiz import quiz_scene
from ndcore.scenes.scene import Scene
from ndcore.scenes.triangle import triangle_scene
from ndcore.sets.decision import Decision
from ndcore.study.calibration import recalibrate

REAL = ("vehicle", "iris", "breast_cancer", "yeast")
KINDS = {"explore": "Explore", "bands": "Bands", "regions": "Regions"}
# Straight boundaries say nothing about these toys.
_CURVED = ("moons", "xor", "spirals", "ring")
_RULES = {"The paper's rule": RegionRule(), "Allow a few errors": RegionRule(error=USUAL_ERROR)}


@dataclass(frozen=True)
class View:
    """A scene, with the words above and below it.

    ``choices`` picks it, with one for each of the page's switches.
    """

    scene: Scene
    choices: tuple[str, ...] = ()
    above: str = ""
    below: str = ""


@dataclass(frozen=True)
class Page:
    """It opens on its first view, at ``beta``. ``kind`` is "lesson" or one of ``KINDS``."""

    kind: str
    name: str
    title: str
    data: str
    credit: str
    views: list[View]
    beta: float = 1.0
    lesson: Lesson | None = None

    @property
    def file(self) -> str:
        return f"{self.kind}-{self.name}.html"

    @property
    def switches(self) -> list[list[str]]:
        return [
            list(dict.fromkeys(each)) for each in zip(*(view.choices for view in self.views), strict=True)
        ]


@cache
def _work(name: str) -> Analysis:
    origin = builtin_origin(name)
    return Analysis(
        load_builtin(origin), Specification("rbf" if name in _CURVED else "logistic"), origin, name
    )


def _page(kind: str, name: str, views: list[View]) -> Page:
    work = _work(name)
    credit = (
        f"{CATALOG[name].description} Credit: {CATALOG[name].credit}."
        if name in CATALOG
        else TOYS[name].description
    )
    return Page(kind, name, f"{KINDS[kind]}: {work.title}", work.title, credit, views)


def _explore(name: str) -> Page:
    work = _work(name)
    scene = replace(explore_scene(work.post, work.decision), leads=introductions(work))
    return _page("explore", name, [View(scene, below=say_provenance(work))])


def _bands(name: str) -> Page:
    work = _work(name)
    pair = choose_pair(work)
    tested = say_provenance(pair_posteriors(work, pair)[0])
    return _page("bands", name, [View(band_scene(work, pair), (), say_band(pair.names), tested)])


def _regions(name: str) -> Page:
    work = _work(name)
    pair, whole = MapAnalysis(work, choose_pair(work)), MapAnalysis(work)
    rules = sorted(_RULES.items(), key=lambda rule: rule[1].error != opening_error(work))
    views = [
        View(region_scene(pair, rule), (title,), say_regions(pair.names, rule), say_plane(pair))
        for title, rule in rules
    ]
    learner = f" The learner: {LEARNERS[work.specification.learner].title}."
    return _page(
        "regions",
        name,
        [*views, View(set_scene(whole), ("Answers at β",), SAY_ANSWERS, say_plane(whole) + learner)],
    )


def demo_pages() -> list[Page]:
    return [build(name) for build in (_explore, _bands, _regions) for name in (*REAL, *TOYS)]


def _bad_probabilities(work: Analysis, learners: tuple[str, ...]) -> list[View]:
    posts = {LEARNERS[name].short_title: work.revised(learner=name).post for name in learners}
    repaired = {name: recalibrate(post) for name, post in posts.items()}
    return [
        View(Scene(learner_charts(posts)), ("As they come",)),
        View(Scene(learner_charts(repaired)), ("Recalibrate the probabilities",)),
    ]


def _one_odd_point(work: Analysis) -> list[View]:
    maps = MapAnalysis(work, choose_pair(work))
    points = {
        "As drawn": maps,
        "Add one B point deep in C⁻": replace(maps, edits=(Edit(1, None, (-1.0, 0.0)),)),
    }
    return [
        View(region_scene(each, rule), (which, title))
        for which, each in points.items()
        for title, rule in _RULES.items()
    ]


def lesson_pages() -> list[Page]:
    works = {number: _work(lesson.setup["dataset"]) for number, lesson in LESSONS.items()}
    needing = works[7].revised(need=RecallNeed(0.95))
    assert needing.choice
    choice = choice_scene(needing.post, needing.decision, needing.choice)
    views = {
        1: [View(triangle_scene(Decision()))],
        2: [View(band_scene(works[2], choose_pair(works[2])))],
        3: [View(explore_scene(works[3].post, works[3].decision))],
        4: _bad_probabilities(works[4], LESSONS[4].setup["learners"]),
        5: _one_odd_point(works[5]),
        6: [View(quiz_scene(works[6]))],
        7: [View(choice, above=say_choice(needing.choice, needing.post))],
    }
    betas = {1: LESSONS[1].setup["beta"], 7: needing.decision.beta}
    return [
        Page(
            "lesson",
            str(number),
            f"Lesson {number} of {len(LESSONS)}: {lesson.title}",
            "Three classes" if number == 1 else works[number].title,
            f"Credit: {CATALOG[name].credit}." if (name := lesson.setup["dataset"]) in CATALOG else "",
            views[number],
            betas.get(number, 1.0),
            lesson,
        )
        for number, lesson in LESSONS.items()
    ]
