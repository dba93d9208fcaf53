"""A record of the decision: one HTML file that opens offline."""

from datetime import date
from importlib.metadata import version
from importlib.resources import files
from platform import python_version

import numpy as np

import ndcore
from ndcore.analysis.account import say_reading
from ndcore.analysis.claims import caveats, limits_of_claim, say_method, say_model
from ndcore.analysis.work import Analysis
from ndcore.export.script import write_script
from ndcore.plots.stops import stops_of
from ndcore.plots.theme import CONFIG
from ndcore.scenes.choose import choice_scene, class_table, say_choice, say_details
from ndcore.scenes.explore import explore_scene


def _facts(work: Analysis) -> dict[str, str]:
    post, data = work.post, work.data
    counts = zip(post.names, post.counts // post.repeats, strict=True)
    versions = [f"{name} {version(name)}" for name in ("scikit-learn", "numpy", "pandas", "scipy", "plotly")]
    return {
        **(work.origin.facts if work.origin else {}),
        "Rows": f"{len(data.y) if work.trains else post.n_rows:,}" + " (a sample)" * work.sampled,
        "Tested rows by class": ", ".join(f"{name} ({count:,})" for name, count in counts),
        "Model": say_model(work),
        "Tested by": say_method(work) + f", seed {work.specification.seed}" * work.trains,
        "Answers": "intervals of ordered classes" if work.decision.ordinal else "sets of classes",
        "Versions": ", ".join([f"ndcore {ndcore.__version__}", f"Python {python_version()}", *versions]),
    }


def write_report(work: Analysis) -> str:
    from jinja2 import Environment  # Only a download needs the template engine.

    post, decision, choice = work.post, work.decision, work.choice
    stop, explore = int(np.searchsorted(stops_of(decision), decision.value)), explore_scene(post, decision)
    charts = [choice_scene(post, decision, choice).charts[0], *explore.charts]
    template = (files("ndcore.export") / "report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True)
        .from_string(template)
        .render(
            title=work.origin.title if work.origin else getattr(work.source, "name", "your probabilities"),
            today=date.today().isoformat(),
            need=work.specification.need,
            decision=decision,
            choice=filter(None, [say_choice(choice, post), say_details(choice, post), choice.obstacle])
            if choice
            else (),
            classes=class_table(work).to_dict("records"),
            headline=explore.sentences[stop],
            readouts=[(readout, readout.values[stop]) for readout in explore.readouts],
            facts=_facts(work),
            reading=say_reading(work.source, most=100),
            limits=[*caveats(work, "and make the report again"), *limits_of_claim(work)],
            script=write_script(work),
            figures=[chart.at(stop) for chart in charts],
            config=CONFIG,
            plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
        )
    )
