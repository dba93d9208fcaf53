"""Where in the input space is the answer certain?"""

from functools import partial

import streamlit as st

from ndcore.analysis.maps import MapAnalysis, say_plane
from ndcore.plots.chart import Chart
from ndcore.plots.regions import query_figure
from ndcore.regions.families import FAMILIES, MAX_CAPACITY
from ndcore.regions.mapping import RegionRule
from ndcore.scenes.maps import SAY_ANSWERS, editable, region_scene, say_regions, set_scene
from ndcore.scenes.uses import describe_use
from pages.ui.charts.live import Sliding, live, outdated_meanwhile, still
from pages.ui.forms import map_form
from pages.ui.forms.map_editing import edit_by_click, edit_history, typed_edit, with_edits
from pages.ui.forms.pair import chosen_pair, pair_controls, truth_switch
from pages.ui.panels.decision import decision_chart, require_edges
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.lesson import bare, unanswered
from pages.ui.state.settings import bound, change, settings
from pages.ui.text import say, section, table

USES = {
    "reject": "Answer in C⁻ and C⁺, and refuse to answer in U.",
    "repair": (
        "Let C⁻ and C⁺ overrule the learner, which then decides only in U. With the true regions this never "
        "hurts; with estimated ones it can."
    ),
    "prune": "Points in C⁻ and C⁺ say little about the boundary, so the learner may do without them.",
    "query": "When labels are costly, ask for them only where the answer is not yet certain.",
}
HOW = """
**The paper's rule** is Drago and Muselli's. Each class gets the area that holds as many of its training
points as possible, and none of the other's. U is what both classes claim, or neither does. That is exact only
on the training points, so the figures beside the map come from held-out points, which the regions never saw.

**Allowing a few errors** scores each training point as if it were new. Each region then grows for as long as
the points in it are wrong no more often than you allow. With too few points to show that, nothing is certain.

The map fades where there are no points, because a claim there is only a guess.
"""
DIFFERENCE = (
    "U is where both classes occur at all, and has no β. The answers with both lie where neither class is "
    "likely enough for this β, so they start at the boundary and grow towards the edge of U and beyond."
)


def _region_map(maps: MapAnalysis, rule: RegionRule) -> None:
    truth = settings().truth
    sliding = Sliding("error", round(100 * (rule.error or 0), 1), lambda error: change(error=error))
    live(
        "regions",
        (maps.key, rule.for_every_error, truth),
        lambda: editable(region_scene(maps, rule, truth), maps),
        f"{maps.work.title}, {' against '.join(maps.names[::-1])}",
        sliding=sliding if rule.error else None,
        on_click=partial(edit_by_click, maps),
    )


def _set_map(maps: MapAnalysis, rule: RegionRule) -> None:
    s = settings()
    require_edges(maps.work, "the map of answers")
    under = rule if s.overlay else None
    decision_chart(
        "sets",
        maps.work,
        (maps.key, s.learner, under, s.truth),
        lambda: editable(set_scene(maps, under, s.truth), maps),
        scored=False,
        on_click=partial(edit_by_click, maps),
    )
    if under and not bare():
        st.caption(DIFFERENCE)


def _controls(work: PageAnalysis, maps: MapAnalysis, rule: RegionRule, of_regions: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if not (bare() and settings().lesson):
            map_form.map_switch()
        if of_regions:
            map_form.rule_switch(rule)
        else:
            outlined = "Outline the uncertain region of two classes on their answers."
            st.toggle("Lay the answers over U", help=outlined, **bound("overlay", map="answers"))
        if not bare():
            if maps.pair:
                pair_controls(work, maps.pair)
            map_form.axis_controls(work)
            truth_switch(work)
        else:
            edit_history(maps)


def _details(maps: MapAnalysis, pair_maps: MapAnalysis, rule: RegionRule) -> None:
    say(say_plane(maps), "small")
    titles = ["How are they found?", "Shape of the regions", "Type a point", *map(str.capitalize, USES)]
    how, shape, typing, *uses = st.tabs(titles, key="regions-tab", on_change="rerun")
    how.markdown(HOW)
    if shape.open:
        with shape:
            map_form.shape_controls(rule)
            found = pair_maps.regions(rule)
            fit = f" Capacity: {found.capacity} of {MAX_CAPACITY}." * bool(FAMILIES[rule.family].capacity)
            say(f"The regions are {'exact' if found.exact else 'approximate'} for this family.{fit}", "small")
    if typing.open:
        with typing:
            typed_edit(maps)
    for use, tab in zip(USES, uses, strict=True):
        if tab.open:
            with tab:
                _use(use, pair_maps, rule)


def _use(use: str, maps: MapAnalysis, rule: RegionRule) -> None:
    st.caption(f"{USES[use]} The learner is the one in the sidebar.")
    effect = maps.effect(use, rule)
    sentence, figures = describe_use(effect)
    say(sentence)
    if use == "query":
        key = (maps.key, rule, settings().learner)
        still("query", key, lambda: [Chart("query", query_figure(effect))], maps.work.title)
    elif figures is not None:
        table(figures)


def show(work: PageAnalysis) -> None:
    if work.table_left_out:
        st.info("A map needs the table, which was left out when this analysis was saved.")
        return
    if work.only_text:
        st.info("A map needs columns of numbers or categories, and this table has only free text.")
        return
    if not work.trains:
        raise ValueError(
            "A map needs the columns that a model learns from, and your file has only probabilities. Upload "
            "the table itself on the Data page, or choose another data set in the sidebar."
        )
    rule, of_regions = map_form.chosen_rule(work), map_form.chosen_map() == "regions"
    pair_maps = with_edits(MapAnalysis(work, chosen_pair(work), map_form.chosen_axes(work)))
    paired = of_regions or settings().overlay
    maps = pair_maps if paired else with_edits(MapAnalysis(work, None, pair_maps.axes))
    with st.container():
        if not settings().lesson:
            say(say_regions(maps.names, rule) if of_regions else SAY_ANSWERS)
        if not unanswered():
            _controls(work, maps, rule, of_regions)
    with st.container(), section(), outdated_meanwhile("regions"):
        (_region_map if of_regions else _set_map)(maps, rule)
    if not bare():
        edit_history(maps)
        _details(maps, pair_maps, rule)
