"""What a visitor takes away. Each file is made only when its button is pressed."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from ndcore.data.catalog import CATALOG
from ndcore.export.script import write_script
from ndcore.export.tables import EXCEL_ROWS, held_out_table, to_csv, to_excel
from ndcore.plots.stops import stops_with
from ndcore.scoring.sweep import sweep
from ndcore.sets.decision import Decision
from pages.ui.state.decision import stated_need
from pages.ui.state.settings import settings
from pages.ui.state.source import Source
from pages.ui.state.training import HeldOut

_button = partial(st.download_button, on_click="ignore", icon=":material/download:")


def table_buttons(label: str, name: str, table: Callable[[], pd.DataFrame], rows: int = 0) -> None:
    # The byte order mark tells Excel that the text is UTF-8.
    _button(f"{label} (CSV)", lambda: to_csv(table()).encode("utf-8-sig"), f"{name}.csv", "text/csv")
    too_long = "There are more rows than a sheet can hold." if rows > EXCEL_ROWS else None
    _button(
        f"{label} (Excel)", lambda: to_excel(table()), f"{name}.xlsx", disabled=bool(too_long), help=too_long
    )


def _about(source: Source) -> dict[str, str]:
    if source.upload and source.content.report:
        return {
            "SHA-256": source.upload.file.digest,
            "Reading": " ".join(source.content.report.messages()) or "Read whole.",
        }
    return {"Credit": CATALOG[source.name].credit} if source.name in CATALOG else {}


def downloads(source: Source, held: HeldOut, decision: Decision, prediction: str | None = None) -> None:
    post, need = held.post, stated_need(source) if settings().follow else None

    def report() -> str:
        from ndcore.export.report import Record, write_report  # Loads the template engine.

        facts = (source.title, _about(source), source.recipe, source.held_out)
        return write_report(Record(*facts, post, decision, need, prediction))

    with st.container(horizontal=True):
        _button("Report (HTML)", report, "ndcore-report.html", "text/html", type="primary")
        _button("Python script", write_script(source.recipe, decision, need), "reproduce.py", "text/x-python")
    with st.container(horizontal=True):
        stops = stops_with(decision.beta)
        table_buttons(
            "Scores at every β",
            "sweep",
            lambda: sweep(post.proba, post.y, stops, decision.ordinal, decision.floors),
        )
        answers = "Every row's answer"
        table_buttons(
            answers,
            "answers",
            lambda: held_out_table(post, decision.sets(post.proba), source.lines),
            len(post.y),
        )
    basis = (
        "your need and its β"
        if need
        else "the β on the slider. To record a need, press “Use this β” on Choose β"
    )
    st.caption(f"These hold {basis}. To save a chart as an image, point at it and press its camera button.")
