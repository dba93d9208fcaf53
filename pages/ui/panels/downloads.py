"""What a visitor takes away. Each file is made only when its button is pressed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from ndcore.analysis.answers import held_out_width
from ndcore.analysis.checking.check import Check
from ndcore.data.reading.errors import counted
from ndcore.export.report import write_report
from ndcore.export.script import write_script
from ndcore.export.tables import fits_excel, to_csv, to_excel
from ndcore.plots.stops import stops_of
from ndcore.sets.decision import Decision
from pages.ui.panels.saving import editing_note, saved_file, say_what_remains
from pages.ui.panels.subgroups import chosen_column
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.desk import desk
from pages.ui.state.later import check_of
from pages.ui.text import section

_button = partial(st.download_button, on_click="ignore", icon=":material/download:")


def table_buttons(
    label: str, name: str, table: Callable[[], pd.DataFrame], rows: int = 0, columns: int = 0
) -> None:
    # The byte order mark tells Excel that the text is UTF-8.
    _button(f"{label} (CSV)", lambda: to_csv(table()).encode("utf-8-sig"), f"{name}.csv", "text/csv")
    too_long = None if fits_excel(rows, columns) else "The table is larger than a sheet can hold."
    _button(
        f"{label} (Excel)", lambda: to_excel(table()), f"{name}.xlsx", disabled=bool(too_long), help=too_long
    )


def _report(work: PageAnalysis, check: Check | None) -> Callable[[], str]:
    """What writes the report, with the columns that the visitor has looked at."""
    by, elsewhere = (chosen_column(work, setting) for setting in ("by", "elsewhere"))
    work.weak_spots()
    try:
        _ = by is None or work.by(by), elsewhere is None or work.elsewhere(elsewhere)
    except ValueError:  # The tab that asked for them says why.
        by = elsewhere = None
    key, why = desk().last_case or (None, None)
    included = key == work.post_key and st.checkbox(
        "Put the case that I last opened, with its measurements, in the report"
    )
    return partial(
        write_report,
        work,
        check,
        by,
        elsewhere,
        replace(why, decision=work.decision) if why and included else None,
    )


def downloads(work: PageAnalysis) -> None:
    # A file is made outside the page, where nothing can be waited for, so the slow parts are fetched here.
    post, decision, choice = work.post, work.decision, work.choice
    check = checked[1] if (checked := check_of(work)) else None
    if editing_note(work):
        return
    if check:
        st.caption(
            f"The saved file and the report include the check of {counted(len(check.batches), 'file')}."
        )
    report = _report(work, check)
    with st.container(horizontal=True):
        with section():
            _button("Save the analysis", *saved_file(work, check, with_data=True), type="primary")
        _button("Report (HTML)", report, "ndcore-report.html", "text/html")
        _button("Python script", write_script(work), "reproduce.py", "text/x-python")
    with st.expander("For someone who should not see your data"), section():
        say_what_remains(work)
        _button("Save without my data", *saved_file(work, check, with_data=False))
    with st.container(horizontal=True):
        table_buttons("Scores at every β", "sweep", lambda: work.sweep(stops_of(Decision(decision.beta))))
        width = held_out_width(work.data)
        table_buttons("Every row's answer", "answers", work.answers, len(post.y), width)
    basis = (
        "your need and its decision" if choice else "the β on the slider. To record a need, go to Choose β"
    )
    st.caption(
        f"These hold {basis}. To save a chart as an image, point at it and press its camera or disk button."
    )
