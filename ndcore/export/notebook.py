"""The live chart as the output of a notebook's cell. It holds all that it needs, and works offline."""

from html import escape
from importlib.resources import files

from jinja2 import Environment

from ndcore.analysis.claims import IN_PYTHON, caveats, say_heading, say_provenance
from ndcore.analysis.work import Analysis
from ndcore.plots.chart import to_json
from ndcore.scenes.browser import live_script, live_style, plotly_script
from ndcore.scenes.explore import explore_scene


def notebook_html(work: Analysis) -> str:
    """A frame of its own keeps the notebook's scripts and styles apart from ours."""
    scene = explore_scene(work.post, work.decision)
    shown = {"scene": to_json(scene), "scale": 1, "value": repr(work.decision.beta), "alone": True}
    page = (
        Environment(autoescape=True)
        .from_string(files("ndcore.export").joinpath("notebook.html").read_text("utf-8"))
        .render(
            heading=say_heading(work),
            need=work.specification.need,
            decision=work.decision,
            moves=bool(scene.slider),
            caveats=[*caveats(work, IN_PYTHON), *filter(None, [work.obstacle])],
            provenance=say_provenance(work),
            shown={**shown, "order": "opened", "caption": work.title},
            live_style=live_style(),
            live_script=live_script(),
            plotly=plotly_script(),
        )
    )
    style = "width: 100%; height: 700px; border: 0"
    return f'<div><iframe title="ndcore" style="{style}" srcdoc="{escape(page)}"></iframe></div>'
