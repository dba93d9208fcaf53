"""A visitor's edits of a map's points. Each plane keeps its own, for when they come back to it."""

from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from ndcore.analysis.maps import MapAnalysis
from ndcore.data.points import Place
from ndcore.scenes.maps import MOST_TO_ADD
from pages.ui.charts.live import Click
from pages.ui.state.desk import desk
from pages.ui.state.settings import settings
from pages.ui.text import say


def _key(maps: MapAnalysis) -> tuple[int, Hashable]:
    """A lesson's edits are apart from the visitor's own."""
    return settings().lesson, maps.plane_key


def with_edits(maps: MapAnalysis) -> MapAnalysis:
    return replace(maps, edits=tuple(desk().edits.get(_key(maps), ())))


def _edit(maps: MapAnalysis, column: int | None, start: Place | None, end: Place | None) -> None:
    edit, said = with_edits(maps).edit(column, start, end)
    if edit:
        desk().edits.setdefault(_key(maps), []).append(edit)
    st.session_state.last_edit = _key(maps), said


def edit_by_click(maps: MapAnalysis, click: Click) -> None:
    # A click may arrive after the axes have changed.
    if click["on"] == maps.plane_name:
        _edit(maps, click.get("column"), *(click.get(end) and tuple(click[end]) for end in ("start", "end")))


def _take_back(maps: MapAnalysis, kept: int) -> None:
    del desk().edits.get(_key(maps), [])[kept:]
    st.session_state.pop("last_edit", None)


def edit_history(maps: MapAnalysis) -> None:
    """The ways back, and what the last edit did."""
    plane, said = st.session_state.get("last_edit", (None, ""))
    if plane != _key(maps):
        elsewhere = any(edits for key, edits in desk().edits.items() if key != _key(maps))
        said = "Click the map to add a point. " * (len(maps.names) <= MOST_TO_ADD)
        said += "Drag a point to move it, and across empty space to zoom."
        said += " Your edits of other maps are kept, for when you go back to them." * elsewhere
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, width="content"
    ):
        st.button("Undo", disabled=not maps.edits, on_click=_take_back, args=(maps, -1))
        st.button("Reset", disabled=not maps.edits, on_click=_take_back, args=(maps, 0))
        if not settings().present:
            say(said, "small")


def typed_edit(maps: MapAnalysis) -> None:
    """The same edits from the keyboard."""
    names, key = dict(enumerate(maps.names)), f"typed-{maps.plane_name}-{hash(maps.pair)}"

    def submit(adding: bool) -> None:
        column, x, y = (st.session_state[f"{key}-{field}"] for field in ("class", "x", "y"))
        _edit(maps, column, *((None, (x, y)) if adding else ((x, y), None)))

    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        x, y = maps.points.box.mean(axis=1)
        st.selectbox("Class of the point", names, format_func=names.__getitem__, key=f"{key}-class")
        st.number_input("Across", value=x, format="%g", key=f"{key}-x")
        st.number_input("Up", value=y, format="%g", key=f"{key}-y")
        st.form_submit_button("Add it", on_click=submit, args=(True,))
        st.form_submit_button("Remove it", on_click=submit, args=(False,))
