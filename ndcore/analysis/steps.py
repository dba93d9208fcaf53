"""Where an analysis gets its results: from a step that it runs, or from a saved file."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from ndcore.analysis.effort import Effort
from ndcore.analysis.source import Source
from ndcore.analysis.specification import Specification
from ndcore.arrays import Ints
from ndcore.choosing.choice import Choice
from ndcore.posteriors.table import Posteriors
from ndcore.sets.decision import Decision


@dataclass(frozen=True)
class Step:
    """A call whose result is kept under its ``name`` and ``key``. ``fits`` is how many models it trains.

    Any other call that is slow enough to wait for says what it is ``doing``. Training has an ``effort``.
    """

    name: str
    key: Hashable
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    fits: int = 0
    doing: str = ""
    effort: Effort | None = None


@dataclass(frozen=True, eq=False)
class Stored:
    """The results in a saved file, which stand for as long as the source and what they depend on do.

    A table has the last four. ``data`` is as it was used, and ``rows`` says where a sample's stand in the
    source.
    """

    source: Source
    specification: Specification
    decision: Decision
    choice: Choice | None
    data: Source | None = None
    rows: Ints | None = None
    post: Posteriors | None = None
    model: Any = None
