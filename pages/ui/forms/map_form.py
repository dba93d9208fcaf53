"""Which map the Regions page shows, on which axes, and how its regions are found."""

import streamlit as st

from ndcore.analysis.maps import opening_error
from ndcore.data.points import Axes
from ndcore.regions.families import FAMILIES, MAX_CAPACITY
from ndcore.regions.mapping import USUAL_ERROR, RegionRule
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.settings import bound, change, settings, showing

MAPS = {"regions": "Certain regions", "answers": "Answers at β"}
_MIXED_AXES: dict[int, Axes] = {-2: "discriminant", -1: "components"}
_AXIS_TITLES = {-2: "Discriminant axes", -1: "Principal components"}
_RULES = {False: "The paper's rule", True: "Allow a few errors"}
_RULE_HELP = (
    "The paper's rule keeps every training point of the other class out of a region, so one odd point can "
    "erase it. Allowing errors makes the regions as large as they can be while held-out points are "
    "rarely wrong."
)
_TOLERANCE = "How many points of the other class each side may hold, so that a wrong label cannot erase it."


def chosen_map() -> str:
    return settings().map or ("answers" if settings().overlay else "regions")


def _columns(work: PageAnalysis) -> tuple[int, int]:
    s, width = settings(), work.table.X.shape[1]
    x = s.x if s.x < width else -2
    return x, s.y if s.y < width and s.y != x else int(x == 0 and width > 1)


def chosen_axes(work: PageAnalysis) -> Axes:
    (x, y), columns = _columns(work), work.table.X.columns
    return _MIXED_AXES.get(x) or (columns[x], columns[y])


def chosen_rule(work: PageAnalysis) -> RegionRule:
    s = settings()
    # A tolerance belongs to the paper's rule, so a link with one asks for that.
    error = (None if s.tolerance else opening_error(work)) if s.error is None else s.error / 100 or None
    return RegionRule(s.family, error, s.tolerance, s.capacity or "auto", s.seed)


def map_switch() -> None:
    shown = bound("map", chosen_map())
    st.segmented_control("Map", MAPS, format_func=MAPS.__getitem__, required=True, **shown)


def rule_switch(rule: RegionRule) -> None:
    straight = rule.family == "halfplane"
    st.segmented_control(
        "What counts as certain",
        _RULES,
        format_func=_RULES.__getitem__,
        required=True,
        disabled=straight,
        help="Half-planes always follow the paper's rule." if straight else _RULE_HELP,
        **showing("rule", bool(rule.error), lambda allows: change(error=100 * USUAL_ERROR * allows)),
    )


def axis_controls(work: PageAnalysis) -> None:
    if work.toy:
        return
    (x, y), columns = _columns(work), dict(enumerate(map(str, work.table.X.columns)))
    across = _AXIS_TITLES | columns
    st.selectbox("Axes", across, format_func=across.__getitem__, width=170, **bound("x", x))
    if x >= 0:
        st.selectbox("Second axis", columns, format_func=columns.__getitem__, width=170, **bound("y", y))


def shape_controls(rule: RegionRule) -> None:
    st.selectbox("Family", FAMILIES, format_func=lambda name: FAMILIES[name].title, **bound("family"))
    if capacity := FAMILIES[rule.family].capacity:
        st.slider("Capacity (0 is automatic)", 0, MAX_CAPACITY, help=capacity, **bound("capacity"))
    if not rule.error:
        st.slider("Tolerance for wrong labels", 0, 50, help=_TOLERANCE, **bound("tolerance", error=0.0))
