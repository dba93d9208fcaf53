"""A record of the decision: one HTML file that opens offline."""

from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from importlib.resources import files
from platform import python_version

import numpy as np
from jinja2 import Environment

import ndcore
from ndcore.export.claims import limits_of_claim
from ndcore.export.recipe import Recipe
from ndcore.export.script import write_script
from ndcore.plots.stops import stops_with
from ndcore.plots.theme import CONFIG
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.choose import choice_scene, class_table, say_choice, say_decision, say_details
from ndcore.scenes.explore import explore_scene
from ndcore.scenes.scene import score_readouts
from ndcore.scoring.choice import choose
from ndcore.scoring.needs import Need
from ndcore.scoring.scores import score_sets
from ndcore.sets.decision import Decision


@dataclass(frozen=True)
class Record:
    """What was decided, on what.

    ``about`` has labelled facts of the data; ``prediction`` is /predict's claim.
    """

    title: str
    about: dict[str, str]
    recipe: Recipe
    held_out: str | None
    post: Posteriors
    decision: Decision
    need: Need | None = None
    prediction: str | None = None


def _facts(record: Record) -> dict[str, str]:
    post, recipe = record.post, record.recipe
    counts = np.bincount(post.y, minlength=len(post.classes)) // post.repeats
    versions = [f"{name} {version(name)}" for name in ("scikit-learn", "numpy", "pandas", "scipy", "plotly")]
    return {
        "Data": record.title,
        **record.about,
        "Rows": f"{post.n_rows:,}{' (a sample)' * bool(recipe.sample)}",
        "Classes": ", ".join(f"{name} ({count:,})" for name, count in zip(post.names, counts, strict=True)),
        "Model": recipe.model,
        "Tested by": recipe.method + f", seed {recipe.seed}" * recipe.trains,
        "Answers": "intervals of ordered classes" if record.decision.ordinal else "sets of classes",
        "Versions": ", ".join([f"ndcore {ndcore.__version__}", f"Python {python_version()}", *versions]),
    }


def write_report(record: Record) -> str:
    post, decision, need = record.post, record.decision, record.need
    choice = choose(post, need, decision.ordinal, record.recipe.seed) if need else None
    stop = int(np.searchsorted(stops_with(decision.beta), decision.beta))
    explore = explore_scene(post, decision)
    charts = [choice_scene(post, decision, choice).charts[0]]
    # No β expresses a band from costs, so the charts at one β would show other answers.
    charts += [] if decision.band else explore.charts
    scores = score_sets(decision.sets(post.proba), post.y)
    template = (files("ndcore.export") / "report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True)
        .from_string(template)
        .render(
            record=record,
            today=date.today().isoformat(),
            decision=say_decision(decision, post.names),
            choice=choice
            and [say_choice(choice, post), *filter(None, [say_details(choice, post), choice.obstacle])],
            classes=choice and class_table(choice, post).to_dict("records"),
            headline=None if decision.band else explore.sentences[stop],
            readouts=score_readouts({name: np.array([value]) for name, value in scores.items()}),
            facts=_facts(record),
            limits=limits_of_claim(record.recipe, record.held_out, need, decision.ordinal),
            script=write_script(record.recipe, decision, need),
            figures=[chart.at(stop) for chart in charts],
            config=CONFIG,
            plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
        )
    )
