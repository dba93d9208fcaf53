"""Which data, and was my file read correctly?"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from ndcore.data.catalog import CATALOG
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.reading.errors import counted
from ndcore.data.reading.options import KINDS
from ndcore.data.reading.report import Report
from ndcore.plots.counts import class_counts
from ndcore.posteriors.reading import SAMPLE_NAME, PosteriorOptions, sample_probabilities
from ndcore.posteriors.table import HeldOut
from pages.ui.charts.live import still
from pages.ui.forms.questions import dialect_form, explain, pick
from pages.ui.forms.reading_form import reading_form
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.settings import UPLOAD, settings
from pages.ui.state.upload import HELD_OUT, Upload, accepted, take_file
from pages.ui.text import say, table

CONTENTS = {False: "A table to learn from", True: "Probabilities from my own model"}
PREVIEW_ROWS, PREVIEW_COLUMNS = 20, 30


def _adopt(upload: Upload) -> None:
    """Work on this reading of the file. The pages change over to it only if it succeeded."""
    st.session_state.draft = upload
    if upload.result is not None:
        before, st.session_state.upload = accepted(), upload
        earlier = (
            before.result if before and before.file is upload.file and settings().dataset == UPLOAD else None
        )
        # What is set for these classes outlives a change to how the other columns are read.
        if earlier is None or earlier.names != upload.result.names:
            settings().choose_data(UPLOAD)


def _store(**options: Any) -> None:
    draft: Upload = st.session_state.draft
    _adopt(draft.read(**options))


def _set_contents(probabilities: bool) -> None:
    draft: Upload = st.session_state.draft
    options = PosteriorOptions(**draft.options.for_table().keywords())
    _adopt(replace(draft, probabilities=probabilities, options=options).read())


def _set_held_out(answer: HeldOut | None) -> None:
    state = st.session_state
    state.upload = replace(state.upload, held_out=answer)
    if state.draft.file is state.upload.file:
        state.draft = replace(state.draft, held_out=answer)


def _columns(report: Report) -> None:
    lines = [(c.name, KINDS.get(c.kind, c.kind), c.role, c.missing, c.reason) for c in report.columns]
    columns = pd.DataFrame(
        lines, columns=["Column", "Read as", "Used as", "Missing cells", "Why it is left out"]
    )
    st.dataframe(columns, hide_index=True, height=min(38 + 35 * len(columns), 320))


def _your_file(draft: Upload, work: PageAnalysis) -> None:
    result, cells = draft.result, draft.table
    with st.container():
        if draft.error:
            same = work.upload is not None and work.upload.file is draft.file
            say(f"{'Your change' if same else draft.file.name} is not in use yet.", "lead")
            explain(draft.error, "file", _store)
            st.button("Discard this attempt", on_click=lambda: st.session_state.update(draft=accepted()))
        elif result and result.report and (messages := result.report.messages()):
            say("\n".join(messages), "info")
    with st.expander("How the file was read", expanded=True):
        dialect_form("file", cells.dialect if cells else None, draft.options, _store)
        if cells:
            pick("The file holds", "contents", CONTENTS, draft.probabilities, _set_contents)
            reading_form(draft, cells, _store)
        if result and result.report:
            _columns(result.report)
        elif cells:
            preview = cells.preview(PREVIEW_ROWS, PREVIEW_COLUMNS)
            table(preview.reset_index(allow_duplicates=True), scrolls=True)


def _headline(work: PageAnalysis) -> None:
    content, learned = work.data, "your model's probabilities"
    if isinstance(content, Dataset):
        learned = f"{counted(content.X.shape[1], 'column')} to learn from"
    size = f"{len(content.y):,} rows, {len(work.names):,} classes and {learned}"
    report = getattr(content, "report", None)
    target = f" The true class is the column “{report.named('target')[0]}”." if report else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        say(f"In use: {work.title}, with {size}.{target}", "lead")
        explore = st.session_state.pages["explore"]
        st.page_link(explore, label="See what β does", icon=":material/arrow_forward:")
    if work.upload and work.upload.probabilities:
        pick(
            "Was your model trained on these rows?",
            "held-out",
            HELD_OUT,
            work.specification.held_out,
            _set_held_out,
        )
        st.caption("Nothing is promised until you say no. Scores on training rows can be far too good.")
    if work.name in CATALOG:
        say(f"{CATALOG[work.name].description} Credit: {CATALOG[work.name].credit}.", "small")


def _contents(work: PageAnalysis) -> None:
    content, names = work.data, work.names
    if isinstance(content, Dataset):
        head = content.X.iloc[:PREVIEW_ROWS]
        codes = cached(("codes", work.data_key), lambda: encode_labels(content.y)[1])
    else:
        head = pd.DataFrame(content.proba[:PREVIEW_ROWS], columns=[f"p({name})" for name in names])
        codes = content.y
    lines = getattr(content, "lines", None)
    lines = np.arange(1, len(codes) + 1) if lines is None else lines
    labels = [names[code] for code in codes[:PREVIEW_ROWS]]
    preview = pd.DataFrame({work.row_word: lines[:PREVIEW_ROWS], "True class": labels})
    features = head.iloc[:, :PREVIEW_COLUMNS].reset_index(drop=True)
    left, right = st.columns([2, 3])
    with left:
        still(
            "counts", work.data_key, lambda: [class_counts(names, np.bincount(codes, minlength=len(names)))]
        )
    with right:
        table(preview.join(features, rsuffix=" (column)"), scrolls=True)


def _catalog() -> None:
    st.subheader("The bundled data sets", anchor=False)
    st.caption("Choose one in the sidebar to see its classes and rows above.")
    lines = [(name, *entry.shape, entry.description, entry.credit) for name, entry in CATALOG.items()]
    table(pd.DataFrame(lines, columns=["Name", "Classes", "Rows", "Columns", "The question", "Credit"]))


def show(work: PageAnalysis) -> None:
    label = (
        "Bring your own: CSV or other text, Excel, Parquet, ARFF or libsvm. It stays in this server's memory."
    )
    if file := take_file(label, "data"):
        with st.spinner("Reading the file…"):
            _adopt(Upload(file).read())
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Have a model already? Upload its probabilities instead: one column a class, and the true class.",
            width="content",
        )
        st.download_button(
            "Sample file",
            sample_probabilities,
            SAMPLE_NAME,
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    draft: Upload | None = st.session_state.get("draft")
    # Each part keeps its place, so that the form stays under the hand when a reading fails or succeeds.
    with st.container():
        _headline(work)
    with st.container():
        if draft and (draft.error or work.name == UPLOAD):
            _your_file(draft, work)
    _contents(work)
    _catalog()
