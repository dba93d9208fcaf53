"""What are the sets for my new rows?"""

from collections.abc import Hashable
from dataclasses import replace

import pandas as pd
import streamlit as st

from ndcore.analysis.answers import prediction_table
from ndcore.analysis.claims import say_in_use
from ndcore.analysis.effort import require_room_to_answer
from ndcore.analysis.explaining.explanation import explain_new
from ndcore.analysis.new_cases import as_cases, exact_cases, starting_rows
from ndcore.analysis.source import outline_of
from ndcore.data.reading.errors import counted
from ndcore.data.reading.new_rows import NewRows
from ndcore.posteriors.checks import normalised
from pages.ui.forms.new_rows import new_rows
from pages.ui.forms.typed_row import Rows, start_from, starting_row, typed_row
from pages.ui.panels.decision import caveats
from pages.ui.panels.downloads import TableToTake, downloads, table_buttons
from pages.ui.panels.why import new_case_view
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.text import data_frame, say, section

MOST_SHOWN, MOST_COLUMNS = 1000, 40
DATA = "the data in use"
_FIELDS = "Press a field's ✕ to make it missing. For a new category, type it and press Enter."


def _uploaded(work: PageAnalysis, key: Hashable, rows: NewRows) -> None:
    cases = as_cases(rows, work.source)
    require_room_to_answer(len(rows.X), len(work.names))
    proba = work.run(work.answering(cases.answerable, key))
    sets, count = work.decision.sets(proba), len(rows.X)
    unanswered = f", and {count - len(sets):,} cannot be answered" * (len(sets) < count)
    several = int((sets.sum(axis=1) > 1).sum())
    say(
        f"{counted(count, 'new row')}: {several:,} get{'s' * (several == 1)} several classes{unanswered}.",
        "lead",
    )
    table, own = prediction_table(cases, proba, sets, work.names, MOST_SHOWN), rows.given.shape[1]
    line, answer, _, _, note, *chances = table.columns[own : -len(work.names)]
    # Here the answer comes first, to be in sight. The download keeps the file's columns in their places.
    first = [
        line,
        *rows.carried.columns[:3],
        *(rows.used if work.only_text else ()),
        answer,
        *([note] if table[note].any() else []),
    ]
    shown = table[list(dict.fromkeys([*first, *chances[:MOST_COLUMNS], *table.columns[:own][:MOST_COLUMNS]]))]
    start = Rows(rows.X, rows.lines, "Line in the file", key)
    widths = {answer: 220, note: 380}
    data_frame(
        shown, 300, widths, f"new-rows-{hash(key)}", lambda row: start_from(start, int(rows.lines[row]))
    )
    st.caption("Click a row to see below why it gets its answer.")
    if count > MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN:,} rows. The download has them all.")
    with st.container(horizontal=True):
        arguments, whose = (cases, proba, sets, work.names), (work.post_key, key, work.decision)
        table_buttons(
            "Predictions",
            "predictions",
            TableToTake(prediction_table, arguments, whose, count, table.shape[1]),
        )


def _typed(work: PageAnalysis, uploaded: tuple[Hashable, NewRows] | None) -> None:
    source = work.source
    st.subheader("One case: why this answer, and what if it were different?", anchor=False)
    # One box for a text stands above its answer. Many fields would push the answer out of sight.
    above, outline = None if work.only_text else st.container(), outline_of(source)
    known, lines = starting_rows(source)
    offered = {DATA: Rows(known, lines, work.row_word, work.source_key)}
    if uploaded:
        offered["the new rows"] = Rows(uploaded[1].X, uploaded[1].lines, "Line in the file", uploaded[0])
    units = outline.report.units if outline and outline.report else {}
    origin, start = starting_row(offered)
    if not work.has_model:
        st.caption(
            "This analysis answers from your model's probabilities. Those typed here are scaled to sum to 1."
        )
    else:
        seen = " The model may have learned from this row; Explore shows its answer when it was held out."
        st.caption(
            ("Type a text, and click outside the box." if work.only_text else _FIELDS)
            + seen * (origin == DATA and work.trains)
            + " This is no real row: it starts from typical values."
            * (origin == DATA and work.table_left_out)
        )
    case = exact_cases(typed_row(start, known, units, shares=not work.has_model), source)
    with above or st.container(), section():
        if note := case.remarks.text[0]:
            say(note, "warning")
        if case.remarks.answered[0]:
            key = (work.post_key, case.X.to_json(double_precision=15))
            cases = (
                case if work.has_model else replace(case, X=pd.DataFrame(normalised(case.X.to_numpy(float))))
            )
            why = cached(("why", key), lambda: explain_new(work, cases))
            new_case_view(work, key, replace(why, decision=work.decision))


def show(work: PageAnalysis) -> None:
    with st.container():
        say(say_in_use(work), "info")
        if work.specification.need:
            caveats(work)
        if work.obstacle:
            say(work.obstacle, "warning")
        _ = work.has_model and work.model  # Both parts below wait for it, and so share one progress bar.
    uploaded = None
    with st.container(), section():
        if uploaded := new_rows(work):
            _uploaded(work, *uploaded)
    with st.container(), section():
        _typed(work, uploaded)
    record = st.expander(
        "Save the analysis, or download a record of the decision", key="record", on_change="rerun"
    )
    if record.open:
        with record:
            downloads(work)
