"""The one file that keeps a decision, to resume it or hand it over."""

import io
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from ndcore.analysis.checking.check import Check
from ndcore.analysis.saving.leaving_out import what_remains
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.desk import desk
from pages.ui.state.settings import showing
from pages.ui.text import say


def editing_note(work: PageAnalysis) -> bool:
    """Show the note. Nothing is offered while it is edited, because a file could miss the newest words."""
    state, about = st.session_state, work.record_key
    if state.get("editing_note") != about:
        with st.container(horizontal=True, vertical_alignment="center"):
            label = "Edit your note" if work.note else "Add a note"
            st.button(label, on_click=lambda: state.update(editing_note=about), icon=":material/edit:")
            say(work.note or "It goes into the saved file and the report.", "plain" if work.note else "small")
        return False
    hint = "Why this decision, who agreed to it, and when to look again."
    shown = showing(f"note-{hash(about)}", work.note, lambda note: desk().notes.update({about: note}))
    st.text_area("Your note", height=90, placeholder=hint, **shown)
    st.button("Keep this note", on_click=lambda: state.update(editing_note=None), type="primary")
    return True


def saved_file(work: PageAnalysis, check: Check | None, with_data: bool) -> tuple[Callable[[], bytes], str]:
    """A way to make the file, and its name."""
    # The file is made where nothing can be waited for.
    _ = work.post, work.choice, work.has_model and work.model

    def content() -> bytes:
        work.save(file := io.BytesIO(), with_data, check=check)
        return file.getvalue()

    stem = (Path(work.upload.file.name).stem if work.upload else work.name).removesuffix("-without-data")
    without = not with_data or (work.table_left_out and check is None)
    return content, f"{stem}{'-without-data' * without}.ndcore"


def say_what_remains(work: PageAnalysis) -> None:
    left = "That file leaves out the table, its IDs and groups' names, and any checked rows. It still holds:"
    say("\n".join([left, *(f"• {line}" for line in what_remains(work))]), "info")
