"""What a visitor takes away. Each file is made only when its button is pressed."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from ndcore.analysis.answers import held_out_table, held_out_width
from ndcore.analysis.checking.check import Check
from ndcore.data.reading.errors import counted
from ndcore.export.report import write_report
from ndcore.export.script import write_script
from ndcore.export.tables import CELL_BYTES, QUICK_CELLS, excel_obstacle, table_file
from ndcore.plots.stops import stops_of
from ndcore.sets.decision import Decision
from pages.ui.jobs.waiting import background, release
from pages.ui.panels.saving import editing_note, saved_file, say_what_remains
from pages.ui.panels.subgroups import chosen_column
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.desk import desk
from pages.ui.state.later import check_of
from pages.ui.text import say, section

_ICON = ":material/download:"
_button = partial(st.download_button, on_click="ignore", icon=_ICON)


@dataclass(frozen=True)
class TableToTake:
    """The table that ``build`` gives for its ``arguments``. ``key`` says all that it depends on."""

    build: Callable[..., pd.DataFrame]
    arguments: tuple[Any, ...]
    key: Hashable = None
    rows: int = 0
    columns: int = 0


def table_buttons(label: str, name: str, table: TableToTake) -> None:
    """A small file is made when its button is pressed. A large one is prepared by a job first."""
    cells, wanted = table.rows * table.columns, desk().wanted_files
    for kind, title in (("csv", f"{label} (CSV)"), ("xlsx", f"{label} (Excel)")):
        file, key, making = f"{name}.{kind}", ("file", kind, table.key), (kind, table.build, table.arguments)
        if wanted.get(file) != key:
            wanted.pop(file, None)
            release(file)
        if kind == "xlsx" and (obstacle := excel_obstacle(table.rows, table.columns)):
            st.button(title, disabled=True, icon=_ICON)
            say(obstacle, "small")
        elif cells <= QUICK_CELLS[kind]:
            _button(title, partial(table_file, *making), file)
        elif wanted.get(file) != key:
            st.button(f"Prepare {title[0].lower()}{title[1:]}", on_click=wanted.update, args=({file: key},))
        else:
            with st.container(), section():
                call = ("ndcore.export.tables:table_file", making)
                content = background(file, key, f"Writing {file}", call, memory=CELL_BYTES * cells)
                _button(title, partial(bytes, content), file, type="primary")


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
        table_buttons(
            "Scores at every β", "sweep", TableToTake(work.sweep, (stops_of(Decision(decision.beta)),))
        )
        arguments, key = (work.data, post, work.sets, work.lines), (work.post_key, decision)
        answers = TableToTake(held_out_table, arguments, key, len(post.y), held_out_width(work.data))
        table_buttons("Every row's answer", "answers", answers)
    basis = (
        "your need and its decision" if choice else "the β on the slider. To record a need, go to Choose β"
    )
    st.caption(
        f"These hold {basis}. To save a chart as an image, point at it and press its camera or disk button."
    )
