"""The plane that the Regions page works on: its axes, its points and the visitor's edits."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from ndcore.data.points import MOST_ROWS, Edit, Points, toy_points
from ndcore.data.reshaping import sample_rows
from pages.ui.charts.live import Click
from pages.ui.forms.pair import Pair
from pages.ui.jobs.waiting import background
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.desk import desk
from pages.ui.state.settings import bound, settings

COMPONENTS = -1
ACTIONS = ("Add −", "Add +", "Remove")
_REACH_PIXELS = 12


@dataclass(frozen=True)
class Playground:
    """``base`` stands for the plane before the ``edits``."""

    base: Hashable
    edits: list[Edit]
    points: Points
    description: str

    @property
    def key(self) -> Hashable:
        return self.base, tuple(self.edits)

    def undo(self) -> None:
        del self.edits[-1:]

    def apply(self, action: str, pair: Pair, at: Click) -> None:
        if action == "Remove":
            reach = (_REACH_PIXELS * abs(at["dx"]), _REACH_PIXELS * abs(at["dy"]))
            self.edits.extend(filter(None, [self.points.edited(self.edits).removal(at["x"], at["y"], reach)]))
        else:
            minus = int(pair.plus == 0) if pair.minus is None else pair.minus
            self.edits.append(Edit(float(at["x"]), float(at["y"]), pair.plus if action == "Add +" else minus))


def _axes(work: PageAnalysis) -> tuple[int, int]:
    s, width = settings(), work.table.X.shape[1]
    x = s.x if s.x < width else COMPONENTS
    return x, s.y if s.y < width and s.y != x else int(x == 0 and width > 1)


def axis_controls(work: PageAnalysis) -> None:
    if work.toy:
        return
    (x, y), columns = _axes(work), dict(enumerate(map(str, work.table.X.columns)))
    across = {COMPONENTS: "Principal components"} | columns
    st.selectbox("Axes", across, format_func=across.__getitem__, width=200, **bound("x", x))
    if x != COMPONENTS:
        st.selectbox("Against", columns, format_func=columns.__getitem__, width=200, **bound("y", y))


def playground(work: PageAnalysis) -> Playground:
    data, seed = work.table, settings().seed
    toy = work.toy
    base: Hashable = ("plane", work.data_key, None if toy else _axes(work), seed)
    if toy:
        points = cached(base, lambda: toy_points(work.name, **toy))
        description = (
            "The points drawn are the training points. Held-out points are a fresh draw of the same toy."
        )
    else:
        x, y = _axes(work)
        features = None if x == COMPONENTS else [data.X.columns[x], data.X.columns[y]]
        rows_used = cached(("plane rows", work.data_key, seed), lambda: sample_rows(data, MOST_ROWS, seed))
        call = ("ndcore.data.points:table_points", (rows_used, features, seed))
        points = background("plane", base, "Finding the axes", call, patience=3)
        rows = f"a sample of {MOST_ROWS:,} rows" if len(data.y) > MOST_ROWS else "the rows"
        description = (
            "Both models are trained on these two axes alone, so they score lower than on the other pages. "
            f"They learn from 70% of {rows}, which are drawn, and are tested on the rest."
        )
    edits = desk().edits = {plane: made for plane, made in desk().edits.items() if made}
    return Playground(base, edits.setdefault(base, []), points, description)
