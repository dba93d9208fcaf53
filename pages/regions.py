"""Where in the input space is the answer certain?"""

from typing import Any

import streamlit as st

from ndcore.data.points import Points
from ndcore.learners.registry import LEARNERS
from ndcore.plots.chart import Chart
from ndcore.plots.regions import query_figure
from ndcore.plots.theme import class_colour
from ndcore.regions.families import FAMILIES, MAX_CAPACITY
from ndcore.regions.results import RegionMap
from ndcore.scenes.maps import REGION_SIDE, region_scene, set_scene, set_side, toy_truth
from ndcore.scenes.scene import Scene
from ndcore.scenes.uses import describe_use
from pages.ui.charts.live import live, still
from pages.ui.forms.pair import Pair, chosen_pair, pair_controls, toy_shortcuts, truth_switch
from pages.ui.forms.playground import ACTIONS, Playground, axis_controls, playground
from pages.ui.jobs.waiting import background
from pages.ui.panels.decision import decision_chart
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.settings import bound, settings
from pages.ui.text import say, section, table

USES = {
    "reject": "Answer − in C⁻ and + in C⁺, and refuse to answer in U.",
    "repair": (
        "T(g) answers − in C⁻ and + in C⁺, and asks the learner g only in U. With the true regions this "
        "never hurts; with estimated ones it can."
    ),
    "prune": "Points in C⁻ and C⁺ say little about the boundary, so the learner may do without them.",
    "query": "When labels are costly, ask for them only where the answer is not yet certain.",
}
WHAT = """
**C⁻** is where only the − class was seen, **C⁺** where only the + class was, and **U** is the rest (Drago and
Muselli). Each class gets a one-sided classifier: the side, solid for − and dashed for +, that holds as many
of its training points as possible and none of the other's. U is what both sides claim, or neither does.
"Certain" is exact only on the training points, which is why the held-out figures stand above the map.
"""
DIFFERENCE = (
    "U is where both classes occur at all, and has no β. The “both” answers lie where neither class is "
    "likely enough for this β, so they start at the boundary and grow towards the edge of U and beyond."
)


def _options() -> dict[str, Any]:
    s = settings()
    return {
        "family": s.family,
        "tolerance": s.tolerance,
        "capacity": s.capacity or "auto",
        "random_state": s.seed,
    }


def _edit_controls(plane: Playground) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Click to", width="content")
        st.segmented_control(
            "A click will",
            ACTIONS,
            default="Add +",
            required=True,
            key="action",
            label_visibility="collapsed",
        )
        st.button("Undo", disabled=not plane.edits, on_click=plane.undo)
        st.button("Reset", disabled=not plane.edits, on_click=plane.edits.clear)


def _controls(work: PageAnalysis, plane: Playground, pair: Pair) -> None:
    family = FAMILIES[settings().family]
    st.selectbox(
        "Family", FAMILIES, format_func=lambda name: FAMILIES[name].title, width=190, **bound("family")
    )
    with st.popover("Tolerance and capacity"):
        tolerance = (
            "How many points of the other class each side may hold, so that a wrong label cannot erase it."
        )
        st.slider("Tolerance for wrong labels", 0, 50, help=tolerance, **bound("tolerance"))
        if family.capacity:
            st.slider("Capacity (0 is automatic)", 0, MAX_CAPACITY, help=family.capacity, **bound("capacity"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            (x, y), (width, height) = plane.points.box.mean(axis=1), plane.points.box @ [-1, 1]
            at = {"x": st.number_input("Across", value=x), "y": st.number_input("Up", value=y)}
            at |= {"dx": width / 400, "dy": height / 400}
            st.button("Click there", on_click=lambda: plane.apply(st.session_state.action, pair, at))
    truth_switch(work)
    st.toggle(
        "Lay the answers over U",
        help="Outline U on the map of answers, for these two classes.",
        **bound("overlay"),
    )


def _region_map(work: PageAnalysis, plane: Playground, pair: Pair, points: Points) -> RegionMap:
    options, toy = _options(), work.toy if settings().truth else None
    key = ("regions", plane.key, pair, *options.values())
    call = ("ndcore.regions.mapping:map_regions", (points, options, REGION_SIDE))
    found: RegionMap = background("regions", key, "Finding the regions", call, patience=3)

    def scene() -> Scene:
        truth = (
            toy_truth(work.name, toy["noise"], toy["balance"], points, pair.minus, pair.plus) if toy else None
        )
        return region_scene(points, found, pair.names, pair.colours, truth, f"regions{hash(plane.base)}")

    live(
        "regions",
        (key, bool(toy)),
        scene,
        on_click=lambda at: plane.apply(st.session_state.get("action", "Add +"), pair, at),
    )
    return found


def _set_map(work: PageAnalysis, plane: Playground, pair: Pair, found: RegionMap | None) -> None:
    s, decision = settings(), work.decision
    points, names = plane.points.edited(plane.edits), work.names
    colours = [class_colour(column) for column in range(len(names))]
    paired = pair if s.overlay and len(names) > 2 else None
    if paired:
        points, names, colours = points.pair(pair.minus, pair.plus), list(pair.names), pair.colours
        decision = decision.for_pair(pair.minus, pair.plus)
    key = ("set map", plane.key, paired, s.learner, s.seed)
    call = (
        "ndcore.regions.mapping:map_probabilities",
        (points, s.learner, len(names), set_side(len(names)), s.seed),
    )
    proba = background("set map", key, f"Training: {LEARNERS[s.learner].title}", call, patience=3)
    under = found if s.overlay else None
    decision_chart(
        "sets",
        work,
        (key, under and (pair, *_options().values())),
        lambda: set_scene(points, proba, decision, names, colours, f"sets{hash(plane.base)}", under),
        scored=False,
    )
    if under:
        st.caption(DIFFERENCE)


def _use(use: str, plane: Playground, pair: Pair, points: Points) -> None:
    s, options = settings(), _options()
    key = (use, plane.key, pair, *options.values(), s.learner)
    call = ("ndcore.regions.mapping:measure_use", (use, points, options, s.learner, s.seed))
    st.caption(f"{USES[use]} The learner is the one in the sidebar.")
    effect = background("use", key, "Measuring", call)
    sentence, figures = describe_use(effect)
    say(sentence)
    if figures is None:
        still("query", key, lambda: [Chart("query", query_figure(effect))])
    else:
        table(figures)


def show(work: PageAnalysis) -> None:
    if work.table_left_out:
        st.info("A map needs the table, which was left out when this analysis was saved.")
        return
    if not work.trains:
        raise ValueError(
            "A map needs the columns that a model learns from, and your file has only probabilities. Upload "
            "the table itself on the Data page, or choose another data set in the sidebar."
        )
    s, pair, found = settings(), chosen_pair(work), None
    if not s.present:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            toy_shortcuts(work)
            pair_controls(work, pair)
            axis_controls(work)
    plane = playground(work)
    points = plane.points.edited(plane.edits).pair(pair.minus, pair.plus)
    left, right = st.columns(2, gap="medium")
    if not s.present:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _controls(work, plane, pair)
    with left, section():
        _edit_controls(plane)
        found = _region_map(work, plane, pair, points)
    with right, section():
        _set_map(work, plane, pair, found)
    if s.present:
        return
    fit = f" Capacity: {found.capacity} of {MAX_CAPACITY}." if found and FAMILIES[s.family].capacity else ""
    exact = f" The sides are {'exact' if found.exact else 'approximate'}." if found else ""
    say(f"{plane.description}{exact}{fit} Drag on a map to zoom.", "small")
    tabs = st.tabs(
        [*map(str.capitalize, USES), "What are C⁻, C⁺ and U?"], key="regions-tab", on_change="rerun"
    )
    tabs[-1].markdown(WHAT)
    for use, tab in zip(USES, tabs, strict=False):
        if tab.open:
            with tab:
                _use(use, plane, pair, points)
