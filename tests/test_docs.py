"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from ndcore.cli import build_parser
from tests.analysis.test_checking import ward

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[name].read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "python")])
def test_python_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, file in enumerate(("mine.csv", "march.csv", "march-labelled.csv")):
        ward(200, seed).rename(columns={"state": "diagnosis"}).to_csv(file, index=False)
    namespace = {}
    for block in blocks(name, "python"):
        exec(compile(block, name, "exec"), namespace)
    assert len(namespace) > 1


def test_commands_are_ones_that_ndcore_takes():
    lines = [
        line for name in PAGES for block in blocks(name, "(?:sh|bash|console)") for line in block.splitlines()
    ]
    commands = [
        shlex.split(line.split(" > ")[0], comments=True)[1:] for line in lines if line.startswith("ndcore ")
    ]
    assert {build_parser().parse_args(words).command for words in commands} == {
        "app",
        "sweep",
        "choose",
        "predict",
        "check",
        "study",
        "site",
        "explain",
    }


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    targets = re.findall(
        r"\]\((?!https?:)([^)#]+)", re.sub(r"`[^`]*`", "", PAGES[name].read_text(encoding="utf-8"))
    )
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
