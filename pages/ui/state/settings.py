"""The one list of what a visitor can set. It drives the URL, and outlives page changes."""

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any

import streamlit as st

from ndcore.choosing.search import SEARCHED
from ndcore.data.catalog import CATALOG
from ndcore.data.folds import FOLDS, REPEATS
from ndcore.data.toys import TOYS
from ndcore.learners.registry import LEARNERS
from ndcore.regions.families import FAMILIES, MAX_CAPACITY
from ndcore.scenes.lessons import LESSONS
from ndcore.sets.rules import RULES
from pages.ui.state.desk import desk

UPLOAD = "upload"
NEEDS = ("recall", "budget", "cost", "score")
Parser = Callable[[str], Any]


def _number(low: float, high: float, kind: type = float) -> Parser:
    def parse(text: str) -> Any:
        if not low <= (value := kind(text)) <= high:
            raise ValueError(text)
        return value

    return parse


def _one_of(options: Collection[str]) -> Parser:
    return lambda text: list(options)[list(options).index(text)]


def _several(parse: Parser, between: str = ",") -> Parser:
    return lambda text: tuple(parse(item) for item in text.split(between) if item)


def _switch(text: str) -> bool:
    return _one_of(("0", "false", "1", "true"))(text.lower()) in ("1", "true")


def _setting(default: Any, parse: Parser, of_data: bool = False) -> Any:
    """``of_data`` marks a setting that only makes sense for one data set, and is reset with it."""
    return field(default=default, metadata={"parse": parse, "of_data": of_data})


_BETA = _number(0, math.inf)
_COLUMN = _number(0, 50_000, int)
_COST = _number(1e-6, 1e12)


@dataclass
class Settings:
    """Classes and columns are given by position. Until a data set is chosen, each page opens on its own."""

    dataset: str | None = _setting(None, _one_of([*CATALOG, *TOYS]))
    learner: str = _setting("logistic", _one_of(LEARNERS))
    beta: float | None = _setting(None, _BETA)
    floors: tuple[float, ...] = _setting((), _several(_BETA), of_data=True)
    intervals: bool = _setting(False, _switch, of_data=True)
    max_size: int = _setting(0, _number(0, 1000, int))
    # Cross-validation
    folds: int = _setting(FOLDS, _number(2, 20, int))
    repeats: int = _setting(REPEATS, _number(1, 10, int))
    seed: int = _setting(0, _number(0, 1_000_000, int))
    grouped: bool = _setting(True, _switch, of_data=True)
    sample: int = _setting(0, _number(0, 10**9, int), of_data=True)
    merge: tuple[tuple[int, ...], ...] = _setting((), _several(_several(_COLUMN), "-"), of_data=True)
    # Toys
    size: int = _setting(400, _number(20, 2000, int))
    noise: float | None = _setting(None, _number(0, 2), of_data=True)
    balance: float = _setting(0.5, _number(0.05, 0.95))
    truth: bool = _setting(False, _switch)
    # Two classes, and the plane
    plus: int | None = _setting(None, _COLUMN, of_data=True)
    minus: int | None = _setting(None, _number(-1, 50_000, int), of_data=True)
    x: int = _setting(-2, _number(-2, 50_000, int), of_data=True)
    y: int = _setting(1, _COLUMN, of_data=True)
    family: str = _setting("rbf", _one_of(FAMILIES))
    error: float | None = _setting(None, _number(0, 10), of_data=True)
    tolerance: int = _setting(0, _number(0, 50, int))
    capacity: int = _setting(0, _number(0, MAX_CAPACITY, int))
    map: str | None = _setting(None, _one_of(("regions", "answers")))
    overlay: bool = _setting(False, _switch)
    # The need. While ``follow`` is on, β and the floors come from it.
    need: str = _setting("recall", _one_of(NEEDS))
    follow: bool = _setting(False, _switch)
    guarantee: bool = _setting(False, _switch)
    recall: float = _setting(95.0, _number(1, 100))
    confidence: int = _setting(0, _number(0, 99, int))
    protect: tuple[int, ...] = _setting((), _several(_COLUMN), of_data=True)
    targets: tuple[float, ...] = _setting((), _several(_number(1, 100)), of_data=True)
    budget: str = _setting("size", _one_of(("size", "share")))
    classes: float = _setting(1.5, _number(1, 1000))
    share: float = _setting(20.0, _number(0, 100))
    detect: int = _setting(1, _number(0, 1, int), of_data=True)
    wrong: float = _setting(200.0, _COST)
    alarm: float = _setting(200.0, _COST)
    pair: float = _setting(30.0, _number(0, 1e12))
    priced: tuple[int, ...] = _setting((), _several(_COLUMN), of_data=True)
    misses: tuple[float, ...] = _setting((), _several(_COST), of_data=True)
    rule: str = _setting("fbeta", _one_of(RULES))
    score: str = _setting("f1", _one_of(SEARCHED))
    # Comparisons
    learners: tuple[str, ...] = _setting((), _several(_one_of(LEARNERS)))
    recalibrate: bool = _setting(False, _switch)
    rules: tuple[str, ...] = _setting(("deterministic", "lac", "raps"), _several(_one_of([*RULES, "credal"])))
    # The class that was searched for, among many.
    find: int = _setting(-1, _number(-1, 50_000, int), of_data=True)
    # Who is served worse. A column counts from 1 among those that the page offers.
    by: int = _setting(0, _COLUMN, of_data=True)
    within: int = _setting(-1, _number(-1, 50_000, int), of_data=True)
    elsewhere: int = _setting(0, _COLUMN, of_data=True)
    rare: bool = _setting(False, _switch)
    # Teaching
    lesson: int = _setting(0, _number(0, len(LESSONS), int))
    present: bool = _setting(False, _switch)

    @property
    def sets_beta(self) -> bool:
        """Whether the visitor, or their link, has set β by hand."""
        return self.beta is not None or bool(self.floors)

    def read(self, query: Mapping[str, str]) -> None:
        """Take the values in a URL's query. One that makes no sense is passed over."""
        # A link may give the wanted recall of the rules under comparison as ``coverage``.
        query = {"recall": query["coverage"], **query} if "coverage" in query else query
        for setting in fields(self):
            if setting.name in query:
                with suppress(ValueError):
                    setattr(self, setting.name, setting.metadata["parse"](query[setting.name]))
        if self.follow:
            self.beta, self.floors = None, ()

    def query(self) -> dict[str, str]:
        """What differs from the defaults, as a URL's query. Nothing about an upload goes there."""
        private = self.dataset == UPLOAD
        return {
            setting.name: spell(value)
            for setting in fields(self)
            if (value := getattr(self, setting.name)) != setting.default
            and not (private and (setting.metadata["of_data"] or setting.name == "dataset"))
        }

    def choose_data(self, name: str | None) -> None:
        """Change the data set, and forget what was set for the last one."""
        for setting in fields(self):
            if setting.metadata["of_data"]:
                setattr(self, setting.name, setting.default)
        self.dataset = name


def spell(value: Any) -> str:
    if isinstance(value, tuple):
        return ("-" if value and isinstance(value[0], tuple) else ",").join(map(spell, value))
    return str(int(value) if isinstance(value, bool) else value).removesuffix(".0")


def settings() -> Settings:
    """This visitor's settings. A visit starts from its URL."""
    if (current := desk().settings) is None:
        current = desk().settings = Settings()
        current.read(st.query_params.to_dict())
    return current


def showing(key: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show ``value`` and hand what the visitor enters to ``store``."""
    key = f"widget-{key}"
    st.session_state[key] = value

    def changed() -> None:
        # Streamlit also reports a change when the browser hands back the value that it was given.
        if st.session_state[key] != value:
            store(st.session_state[key])

    return {"key": key, "on_change": changed}


def bound(name: str, shown: Any = None, **also: Any) -> dict[str, Any]:
    """Arguments that tie a widget to a setting.

    ``shown`` stands in for it, and a change sets ``also`` too.
    """

    def store(value: Any) -> None:
        change(**{name: tuple(value) if isinstance(value, list) else value}, **also)

    value = getattr(settings(), name) if shown is None else shown
    return showing(name, list(value) if isinstance(value, tuple) else value, store)


def change(**values: Any) -> None:
    vars(settings()).update(values)
