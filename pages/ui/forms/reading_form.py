"""What each column of an upload is for, with a way to change it."""

from collections.abc import Callable
from functools import partial
from textwrap import shorten
from typing import Any

import numpy as np
import streamlit as st

from ndcore.analysis.upload import Upload
from ndcore.data.reading.errors import counted
from ndcore.data.reading.match import GUESSED
from ndcore.data.reading.options import KINDS, SCALES, Kind, Role
from ndcore.data.reading.report import ColumnReport
from ndcore.data.reading.table import Table
from ndcore.posteriors.reading import FilePosteriors
from pages.ui.forms.questions import dialect_form, pick
from pages.ui.state.settings import showing
from pages.ui.text import plain_label, say

Correct = Callable[[Upload], None]

CONTENTS = {False: "A table to learn from", True: "Probabilities from my own model"}
MOST_COLUMNS = 20
_YES_NO = {None: "Ask if it occurs", True: "Yes", False: "No"}
_ANSWERS = {
    "merge_case": "Labels that differ only by letter case are one",
    "na_is_class": "The label NA is a class",
}


def _roles(upload: Upload, column: ColumnReport) -> dict[tuple[Role, str | None], str]:
    roles: dict[tuple[Role, str | None], str] = {("target", None): "The true class"}
    if upload.probabilities:
        labels = upload.classes if column.kind == "number" else []
        labels = [*labels, GUESSED] if upload.match.get(column.name) == GUESSED else labels
        roles |= {("probability", label): f"Probability of {label}" for label in labels}
        roles |= {("guess", None): "The guess that the score is for"} if len(upload.classes) == 2 else {}
    else:
        roles["feature", None] = "Learn from it"
    return roles | {("group", None): "Group, such as the patient", ("left out", None): "Leave it out"}


def _column(upload: Upload, table: Table, column: ColumnReport, correct: Correct) -> None:
    name, label = column.name, plain_label(column.name)
    about, role, kind = st.columns([3, 2, 2], vertical_alignment="center")
    with about, st.container(gap="xxsmall"):
        say(name)
        cells = table.find(name, "roles")
        lines = getattr(upload.result, "lines", table.lines)
        rows = np.searchsorted(table.lines, lines[:3])
        first = ", ".join(shorten(cells.cell(row), 40, placeholder="…") or "(empty)" for row in rows)
        missing = f" {counted(column.missing, 'cell')} missing." * bool(column.missing)
        say(f"{first}, …{missing}" + f" Left out: {column.reason}." * bool(column.reason), "small")
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with role:
        pick(
            f"Role of {label}",
            f"role-{name}",
            _roles(upload, column),
            (column.role, upload.match.get(name) if column.role == "probability" else None),
            lambda chosen: correct(upload.with_role(name, *chosen)),
            placeholder="Not decided yet",
            disabled=column.role == "target",
            **hidden,
        )
    if not upload.probabilities:
        with kind:
            kinds = {kind: f"Read as {words}" for kind, words in KINDS.items()}

            def store(chosen: Kind) -> None:
                correct(upload.with_kind(name, chosen))

            pick(f"Kind of {label}", f"kind-{name}", kinds, column.kind, store, placeholder="Empty", **hidden)


def _columns(upload: Upload, table: Table, correct: Correct) -> None:
    columns = upload.columns
    if len(columns) > MOST_COLUMNS:
        wanted = st.text_input("Find a column", key=f"find-{upload.file.digest}").strip().casefold()
        # What the user has set stays in sight, and so does what is not simply learned from.
        given = {name for name, _ in (*(upload.options.roles or ()), *(upload.options.kinds or ()))}
        found = [column for column in columns if wanted in column.name.casefold()]
        found.sort(key=lambda c: c.role in (None, "feature", "probability") and c.name not in given)
        shown = {column.name for column in found[:MOST_COLUMNS]}
        st.caption(
            f"{len(shown)} of {len(columns):,} columns are listed. Type part of a name to find any other."
        )
        columns = [column for column in columns if column.name in shown]
    for column in columns:
        _column(upload, table, column, correct)


def _order(upload: Upload, store: Callable[..., None]) -> None:
    classes = upload.classes
    ordered = bool(upload.options.order or (upload.result and upload.result.ordered))
    if len(classes) < 3:
        return
    meaning = "Such as low, medium, high. Answers can then be intervals."
    st.toggle(
        "The classes have an order",
        help=meaning,
        **showing("ordered", ordered, lambda on: store(order=classes if on else None)),
    )
    if not ordered:
        return
    say(f"From lowest to highest: {' < '.join(classes)}")
    key = f"order-{upload.file.digest}-{hash(tuple(classes))}"

    def reorder() -> None:
        if len(st.session_state[key]) == len(classes):
            store(order=st.session_state[key])

    st.multiselect("To change it, pick every class, from the lowest", classes, key=key, on_change=reorder)


def reading_form(upload: Upload, correct: Correct) -> None:
    """``correct`` is given the upload as it reads after a change."""
    table, options = upload.table, upload.options

    def store(**changes: Any) -> None:
        correct(upload.read(**changes))

    def set_option(option: str, value: Any) -> None:
        store(**{option: value})

    if table:
        with st.container(horizontal=True):
            pick(
                "The file holds",
                "contents",
                CONTENTS,
                upload.probabilities,
                partial(set_option, "probabilities"),
            )
            names = {name: name for name in table.names}
            pick(
                "The column of true classes",
                "target",
                names,
                upload.target,
                lambda name: correct(upload.with_role(name, "target")),
            )
            if upload.probabilities:
                scale = (
                    upload.result.report.scale if isinstance(upload.result, FilePosteriors) else options.scale
                )
                pick("The model's columns hold", "scale", SCALES, scale, partial(set_option, "scale"))
            for option, label in _ANSWERS.items():
                if (answer := getattr(options, option)) is not None:
                    pick(label, option, _YES_NO, answer, partial(set_option, option))
        _order(upload, store)
        _columns(upload, table, correct)
    if getattr(upload.error, "option", None) != "sheet":
        dialect_form("file", table.dialect if table else None, options, store)
