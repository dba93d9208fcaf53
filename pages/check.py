"""Does my decision still hold?"""

from collections.abc import Hashable
from functools import partial
from typing import Any

import streamlit as st

from ndcore.analysis.checking.check import Check
from ndcore.analysis.checking.example import worked_example
from ndcore.analysis.checking.words import LIMITS, check_tables, say_drift, say_recalls, say_verdict
from ndcore.analysis.claims import say_in_use
from ndcore.analysis.upload import File
from ndcore.data.reading.errors import counted
from ndcore.scenes.check import check_scene
from pages.ui.charts.live import live
from pages.ui.forms.questions import explain
from pages.ui.panels.decision import caveats
from pages.ui.panels.downloads import downloads
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.later import batch_of, check_of, later_files
from pages.ui.state.upload import NewFile, take_file
from pages.ui.text import Tone, say, section, table

_TONES: dict[str, Tone] = {"holds": "good", "below": "error", "too few": "warning"}


def _result(work: PageAnalysis, key: Hashable, check: Check) -> None:
    say(
        " ".join([say_verdict(check), *say_recalls(check)]),
        _TONES[check.verdict] if check.labelled else "info",
    )
    if check.notes:
        say("\n".join(check.notes), "small")
    if not check.rows:
        return
    live("check", key, lambda: check_scene(check), f"{work.title}, {work.decision}")
    if check.verdict == "below" and len(check.periods):
        st.caption("A cross marks where the alarm stood, going by all cases up to then.")
    say(" ".join(say_drift(check)))
    for title, rows in check_tables(check).items():
        st.subheader(title, anchor=False)
        table(rows, scrolls=len(rows) > 24)
    st.caption(LIMITS)


def _example(work: PageAnalysis) -> None:
    example = cached(("example", work.data_key), lambda: worked_example(work.table))
    half = work.about(example.data, ("example", work.data_key), "example-", sample=None, merge=())
    with st.container(horizontal=True, vertical_alignment="center"):
        faulty = st.toggle("Add a made-up fault", key="faulty")
        story = "An example: the decision is taken on half of the rows, and the other half arrives later."
        say(story + f" Then {example.fault}." * faulty)
    key = ("check", half.post_key, half.decision, half.specification.need, faulty)
    _result(work, key, cached(key, lambda: half.check(example.faulty if faulty else example.later)))


def _files(work: PageAnalysis) -> None:
    files = later_files(work)
    label = "Upload later rows with their true classes. Each file adds to those before it."

    def add(file: File) -> None:
        files[:] = [*(new for new in files if new.file.digest != file.digest), NewFile(file)]

    take_file(label, "later", add)

    def store(position: int, **options: Any) -> None:
        files[position] = files[position].corrected(**options)

    if work.checked:
        say(f"Saved with the analysis: {', '.join(batch.name for batch in work.checked)}.", "small")
    for position, new in enumerate(files):
        batch = batch_of(work, new)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            read = (
                "was not read, and does not count"
                if isinstance(batch, ValueError)
                else f"has {counted(len(batch.X), 'row')}"
            )
            say(f"{new.file.name} {read}.", "small")
            st.button(
                "Remove", f"remove-later-{position}", on_click=files.remove, args=(new,), type="tertiary"
            )
        if isinstance(batch, ValueError):
            explain(batch, f"later-{position}", partial(store, position))


def show(work: PageAnalysis) -> None:
    with st.container():
        _files(work)
    if not (later_files(work) or work.upload):
        _example(work)
        return
    with st.container(), section():
        if checked := check_of(work):
            _result(work, *checked)
        else:
            st.markdown(
                "Once you know the true classes of cases that were answered, upload them here. The page says "
                "whether recall holds. Without true classes, it shows whether the new rows look like "
                "the old ones."
            )
    say(f"The decision, going by the held-out rows: {say_in_use(work)}", "small")
    caveats(work)
    record = st.expander(
        "Save the analysis with this check, or download its report", key="record", on_change="rerun"
    )
    if record.open:
        with record:
            downloads(work)
