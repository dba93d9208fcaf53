"""The one file that keeps a decision, to resume it or hand it over."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from ndcore.analysis.checking.check import Check
from ndcore.analysis.saving.leaving_out import what_remains
from ndcore.data.reading.errors import counted
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.desk import desk
from pages.ui.state.settings import showing
from pages.ui.text import say


def editing_note(work: PageAnalysis) -> bool:
    """Show the note.

    Nothing may be downloaded while it is edited, because a file would miss the new words.
    """
    state = st.session_state

    def keep() -> None:
        desk().notes[work.record_key], state.editing_note = state.note, False

    if not state.get("editing_note"):
        with st.container(horizontal=True, vertical_alignment="center"):
            label = "Edit your note" if work.note else "Add a note"
            st.button(label, on_click=lambda: state.update(editing_note=True), icon=":material/edit:")
            say(work.note or "It goes into the saved file and the report.", "plain" if work.note else "small")
        return False
    with st.form("note-form", border=False):
        hint = "Why this decision, who agreed to it, and when to look again."
        st.text_area("Your note", work.note, height=90, placeholder=hint, key="note")
        st.form_submit_button("Keep this note", on_click=keep, type="primary")
    return True


def saved_file(work: PageAnalysis, check: Check | None) -> tuple[str, Callable[[], bytes]]:
    """The file's name and a way to make it, after the choice of whether it holds the table."""
    has_rows = work.trains or not work.has_model or check is not None
    shown = showing("without-data", desk().without_data, partial(setattr, desk(), "without_data"))
    without = has_rows and st.toggle("Leave my data out of the saved file", **shown)
    if without:
        left = "It leaves out the table, its IDs and groups' names, and any checked rows. It still holds:"
        say("\n".join([left, *(f"• {line}" for line in what_remains(work))]), "info")
    elif check:
        st.caption(
            f"The saved file and the report include the check of {counted(len(check.batches), 'file')}."
        )
    # The file is made where nothing can be waited for.
    _ = work.post, work.choice, work.has_model and work.model

    def content() -> bytes:
        work.save(file := io.BytesIO(), with_data=not without, check=check)
        return file.getvalue()

    stem = Path(work.upload.file.name).stem if work.upload else work.name
    return f"{stem}{'-without-data' * (without and 'without-data' not in stem)}.ndcore", content
