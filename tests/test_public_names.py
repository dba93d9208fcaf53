"""Every public name is in the manual, has a full docstring, and has a type that a checker sees."""

import inspect
import itertools
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ndcore as nd

ROOT = Path(__file__).parents[1]
MANUAL = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))


def arguments(name):
    return [word for word in inspect.signature(getattr(nd, name)).parameters if not word.startswith("_")]


@pytest.mark.parametrize("name", nd.__all__)
def test_a_name_is_in_the_manual_and_its_docstring_is_full(name):
    public = getattr(nd, name)
    doc = inspect.getdoc(public)
    assert name in MANUAL
    assert ">>> " in doc.partition("Examples\n--------")[2]
    assert inspect.isclass(public) or "Returns\n-------" in doc
    described = doc.partition("Parameters\n----------")[2]
    assert [word for word in arguments(name) if not re.search(rf"\b{word}\b", described)] == []


def test_the_manual_shows_the_real_arguments_in_their_order():
    shown = re.findall(r"`(\w+)\(([a-zA-Z_, ]+)\)`", MANUAL)
    listed = [(name, words.split(", ")) for name, words in shown if name in nd.__all__]
    assert len(listed) > 15
    assert [(name, words) for name, words in listed if arguments(name)[: len(words)] != words] == []


def test_arguments_that_names_share_come_in_one_order():
    before = {pair for name in nd.__all__ for pair in itertools.combinations(positional(name), 2)}
    assert {pair for pair in before if pair[::-1] in before} <= {("floors", "ordinal"), ("ordinal", "floors")}


def positional(name):
    parameters = inspect.signature(getattr(nd, name)).parameters.values()
    return [parameter.name for parameter in parameters if parameter.kind is not parameter.KEYWORD_ONLY]


def test_a_type_checker_sees_every_name():
    program = "import ndcore as nd\n" + "".join(f"reveal_type(nd.{name})\n" for name in nd.__all__)
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--config-file=", "--ignore-missing-imports", "-c", program],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    types = re.findall(r'<string>.*Revealed type is "(.*)"', checked.stdout)
    assert len(types) == len(nd.__all__), checked.stdout + checked.stderr
    assert all(shown.startswith("def ") for shown in types)
