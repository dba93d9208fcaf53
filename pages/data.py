"""Which data, and was my file read correctly?"""

import numpy as np
import pandas as pd
import streamlit as st

from ndcore.analysis.upload import File
from ndcore.data.catalog import CATALOG
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.reading.errors import counted
from ndcore.plots.counts import MOST_CLASSES, class_counts
from ndcore.posteriors.reading import SAMPLE_NAME, sample_probabilities
from pages.ui.charts.live import still
from pages.ui.forms.find import find_box
from pages.ui.panels.your_file import PREVIEW_COLUMNS, PREVIEW_ROWS, your_file
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.settings import UPLOAD
from pages.ui.state.upload import draft, is_waiting, start_draft, take_file
from pages.ui.text import say, table


def _headline(work: PageAnalysis) -> None:
    content, learned = work.data, "your model's probabilities"
    if work.table_left_out:
        learned = "a trained model. The table was left out when it was saved"
    if isinstance(content, Dataset):
        learned = f"{counted(content.X.shape[1], 'column')} to learn from"
    rows = len(content.y) if work.trains else work.post.n_rows
    size = f"{rows:,} rows, {len(work.names):,} classes and {learned}"
    report = getattr(content, "report", None)
    target = f" The true class is the column “{report.named('target')[0]}”." if report else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        say(f"In use: {work.title}, with {size}.{target}", "lead")
        explore = st.session_state.pages["explore"]
        st.page_link(explore, label="See what β does", icon=":material/arrow_forward:")
    if work.name in CATALOG:
        say(f"{CATALOG[work.name].description} Credit: {CATALOG[work.name].credit}.", "small")


def _contents(work: PageAnalysis) -> None:
    content, names = work.data, work.names
    if isinstance(content, Dataset):
        head = content.X.iloc[:PREVIEW_ROWS]
        codes = cached(("codes", work.data_key), lambda: encode_labels(content.y)[1])
    else:
        head = pd.DataFrame(content.proba[:PREVIEW_ROWS], columns=[f"p({name})" for name in names])
        codes = content.y[: content.n_rows]
    lines = getattr(content, "lines", None)
    lines = np.arange(1, len(codes) + 1) if lines is None else lines
    labels = [names[code] for code in codes[:PREVIEW_ROWS]]
    preview = pd.DataFrame({work.row_word: lines[:PREVIEW_ROWS], "True class": labels})
    features = head.iloc[:, :PREVIEW_COLUMNS].reset_index(drop=True)
    left, right = st.columns([2, 3])
    with left:
        found = find_box(work, "Shows how many rows it has.") if len(names) > MOST_CLASSES else None
        still(
            "counts",
            (work.data_key, found),
            lambda: [class_counts(names, np.bincount(codes, minlength=len(names)), found)],
            work.title,
        )
    with right:
        table(
            preview.merge(features, left_index=True, right_index=True, suffixes=("", " (column)")),
            scrolls=True,
        )


def _catalog() -> None:
    st.subheader("The bundled data sets", anchor=False)
    st.caption("Choose one in the sidebar to see its classes and rows above.")
    lines = [(name, *entry.shape, entry.description, entry.credit) for name, entry in CATALOG.items()]
    table(pd.DataFrame(lines, columns=["Name", "Classes", "Rows", "Columns", "The question", "Credit"]))


def _read(file: File) -> None:
    with st.spinner("Reading the file…"):
        start_draft(file)


def bring_your_own(work: PageAnalysis | None) -> None:
    """The uploader, and the upload. ``work`` is None while the visitor's earlier data is gone."""
    formats = "a saved analysis, or a table as CSV or other text, Excel, Parquet, NumPy, ARFF or libsvm"
    label = f"Bring your own: {formats}. It stays in this server's memory."
    if take_file(label, "data", _read):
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
    upload, waiting = draft(), is_waiting()
    # Each part keeps its place, so that the form stays under the hand when a reading fails or succeeds.
    with st.container():
        if work and waiting:
            say(
                f"In use: {work.title}. The pages stay on it until you choose to use the file below.", "small"
            )
        elif work:
            _headline(work)
    with st.container():
        if upload and (waiting or (work and work.name == UPLOAD)):
            your_file(upload)


def show(work: PageAnalysis) -> None:
    bring_your_own(work)
    if not is_waiting():
        _contents(work)
    _catalog()
