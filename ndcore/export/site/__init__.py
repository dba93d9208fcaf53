"""The lessons and demos as static pages, which work from a disk or any web host."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment

import ndcore
from ndcore.export.site.pages import demo_pages, lesson_pages
from ndcore.plots.chart import to_json
from ndcore.scenes.browser import live_script, live_style, plotly_script

_MARK = '<meta name="generator" content="ndcore'


def _own(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def write_site(folder: Path) -> Path:
    """Write the site into a folder that is new, empty or holds an earlier site. Gives its first page."""
    index = folder / "index.html"
    earlier = index.is_file() and _MARK.encode() in index.read_bytes()
    if folder.exists() and not earlier and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise ValueError(f"{folder} holds other files, which the site could overwrite. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    lessons, demos = lesson_pages(), demo_pages()
    environment = Environment(autoescape=True, trim_blocks=True)
    # In a script element, no text may close the element.
    environment.filters["as_data"] = lambda scene: to_json(scene).replace("<", r"\u003c")
    template = environment.from_string(_own("page.html"))
    shared = {"version": ndcore.__version__, "lessons": lessons, "demos": demos}
    texts = {
        "index.html": template.render(shared, page=None),
        **{page.file: template.render(shared, page=page) for page in (*lessons, *demos)},
        "site.js": f"{live_script()}\n{_own('site.js')}",
        "site.css": live_style() + _own("site.css"),
        "plotly.min.js": plotly_script(),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return index
