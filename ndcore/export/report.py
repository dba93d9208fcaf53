"""A record of the decision: one HTML file that opens offline."""

from collections.abc import Hashable
from dataclasses import replace
from datetime import date
from importlib.metadata import version
from importlib.resources import files
from platform import python_version

import ndcore
from ndcore.analysis.account import say_reading
from ndcore.analysis.checking.check import Check
from ndcore.analysis.checking.words import LIMITS, check_tables, say_drift, say_recalls, say_verdict
from ndcore.analysis.claims import (
    caveats,
    limits_of_claim,
    say_claim,
    say_method,
    say_model,
    say_outcome,
    say_provenance,
)
from ndcore.analysis.explaining.explanation import NOT_CAUSES, Explanation
from ndcore.analysis.subgroups.words import ELSEWHERE, figures_as_text, say_elsewhere, say_weak_spots
from ndcore.analysis.work import Analysis
from ndcore.data.reading.errors import listing
from ndcore.export.script import write_script
from ndcore.plots.chart import to_json
from ndcore.scenes.browser import live_script, live_style, plotly_script
from ndcore.scenes.choose import choice_scene, class_table, say_choice, say_details, trade_table
from ndcore.scenes.explore import explore_scene
from ndcore.scenes.scene import Scene
from ndcore.scenes.together import together_view
from ndcore.scenes.why import case_table, why_scene

_PAPER_PIXELS, _MOST_LINES = 700, 150


def _facts(work: Analysis) -> dict[str, str]:
    post, data = work.post, work.data
    counts = zip(post.names, post.counts // post.repeats, strict=True)
    versions = [f"{name} {version(name)}" for name in ("scikit-learn", "numpy", "pandas", "scipy", "plotly")]
    return {
        **(work.origin.facts if work.origin else {}),
        "Rows": f"{len(data.y) if work.trains else post.n_rows:,}" + " (a sample)" * work.sampled,
        "Tested rows by class": ", ".join(f"{name} ({count:,})" for name, count in counts),
        "Model": say_model(work),
        "Tested by": say_method(work) + f", seed {work.specification.seed}" * work.tested_here,
        "Answers": "intervals of ordered classes" if work.decision.ordinal else "sets of classes",
        "Versions": ", ".join([f"ndcore {ndcore.__version__}", f"Python {python_version()}", *versions]),
    }


def _question(work: Analysis) -> str:
    classes = f"{len(work.names):,} classes" if len(work.names) > 6 else "these classes"
    return f"Which of {classes} does a case belong to: {listing(work.names, 6)}?"


def write_report(
    work: Analysis,
    check: Check | None = None,
    by: Hashable | None = None,
    elsewhere: Hashable | None = None,
    why: Explanation | None = None,
) -> str:
    """The report. Its check is that of the rows saved with the analysis, unless one is given.

    It can add the recall ``by`` a column, the test ``elsewhere`` by a column, and ``why`` one case gets its
    answer.
    """
    from jinja2 import Environment  # Only a download needs the template engine.

    post, decision, choice = work.post, work.decision, work.choice
    check = check or (work.check() if work.checked else None)
    recalls = say_recalls(check) if check else []
    explore = explore_scene(post, decision, ladder=work.ladder)
    together = together_view(post, work.sets)
    matrix = replace(together.chart, least_pixels=min(together.chart.least_pixels, _PAPER_PIXELS))
    charts = [choice_scene(post, decision, choice, work.ladder).charts[0], *explore.charts]
    scenes = {"matrix": Scene([matrix]), "charts": replace(explore, charts=charts)}

    tables = {}
    if by is not None:
        tables[f"Recall by {by}"] = figures_as_text(work.by(by).head(_MOST_LINES))
        tables[f"Recall by {by} and true class"] = figures_as_text(
            work.by(by, by_class=True).head(_MOST_LINES)
        )
    tested = None if elsewhere is None else work.elsewhere(elsewhere)
    if why:
        scenes["why"] = why_scene(why)

    return (
        Environment(autoescape=True)
        .from_string(files("ndcore.export").joinpath("report.html").read_text("utf-8"))
        .render(
            title=work.title,
            today=date.today().isoformat(),
            question=_question(work),
            need=work.specification.need,
            outcome=say_outcome(work),
            trade=trade_table(work),
            note=work.note,
            claim=say_claim(work),
            caveats=caveats(work, "and make the report again"),
            decision=decision,
            provenance=say_provenance(work),
            reading=say_reading(work.source, most=100),
            legend=together.legend,
            classes=class_table(work),
            weak_spots=say_weak_spots(work, work.weak_spots()),
            by_tables=tables,
            elsewhere=tested is not None
            and (say_elsewhere(work, tested), figures_as_text(tested), ELSEWHERE),
            why=why and (case_table(why).iloc[:, :8].fillna(""), NOT_CAUSES),
            choice=[*filter(None, [say_choice(choice, post), say_details(choice, post), choice.obstacle])]
            if choice
            else (),
            limits=limits_of_claim(work)[1:],
            verdict=check and say_verdict(check),
            recalls=recalls,
            checked=[*recalls, *say_drift(check), *check.notes, LIMITS] if check else (),
            check_tables=check_tables(check) if check else {},
            facts=_facts(work),
            script=write_script(work),
            scenes={name: to_json(scene) for name, scene in scenes.items()},
            shown={"scale": 1, "value": repr(decision.beta), "alone": True},
            live_style=live_style(),
            live_script=live_script(),
            plotly=plotly_script(),
        )
    )
