"""An upload as it was read. It replaces the data in use only when the visitor says so."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ndcore.analysis.account import say_reading
from ndcore.analysis.claims import say_saved
from ndcore.analysis.upload import Upload
from ndcore.posteriors.table import HeldOut
from pages.ui.forms.questions import explain, pick
from pages.ui.forms.reading_form import reading_form
from pages.ui.state.cache import cached
from pages.ui.state.desk import desk
from pages.ui.state.upload import accepted, discard_draft, draft, is_waiting, set_draft, use_upload
from pages.ui.text import say, table

HELD_OUT = {
    None: "Not sure yet",
    "unseen": "No: one model, and it never saw these rows",
    "folds": "No: each row comes from a cross-validation fold without it",
    "trained": "Yes: it was trained on them",
}
PREVIEW_ROWS, PREVIEW_COLUMNS = 20, 30


def _set_held_out(upload: Upload, answer: HeldOut | None) -> None:
    """The answer is about the rows, so it holds at once for any reading of them that is in use."""
    before = accepted()
    set_draft(answered := replace(upload, held_out=answer))
    if before and before.file is upload.file and before.options.sheet == upload.options.sheet:
        desk().upload = answered if before is upload else replace(before, held_out=answer)


def _store(upload: Upload, **options: Any) -> None:
    set_draft(upload.read(**options))


def _waiting_name(upload: Upload) -> str:
    changed = (before := accepted()) is not None and before.file is upload.file
    return f"Your change to {upload.file.name}" if changed else upload.file.name


def your_file(upload: Upload) -> None:
    waiting = is_waiting()
    with st.container():
        if waiting:
            todo = (
                "Settle this first:"
                if upload.error
                else ""
                if upload.saved
                else "Check how it was read, and correct it below if need be."
            )
            say(f"{_waiting_name(upload)} is not in use yet. {todo}", "lead")
        if upload.error:
            explain(upload.error, "file", lambda **options: _store(upload, **options))
        elif saved := upload.saved:
            say("\n".join(cached(("saved", upload.key), lambda: say_saved(saved))), "info")
        elif result := upload.result:
            say("\n".join(cached(("reading", upload.key), lambda: say_reading(result))), "info")
    with st.container():
        if upload.result and upload.probabilities:
            question = "Was your model trained on these rows?"
            pick(question, "held-out", HELD_OUT, upload.held_out, lambda said: _set_held_out(upload, said))
            st.caption("Nothing is promised until you say no. Scores on training rows can be far too good.")
    with st.container(horizontal=True, key="waiting", vertical_alignment="center"):
        if waiting:
            st.button(
                "Use this file",
                type="primary",
                on_click=use_upload,
                args=(upload,),
                disabled=upload.result is None,
            )
            st.button("Discard it", on_click=discard_draft)
            st.caption("Not in use yet", width="content")
    if upload.saved or (upload.table is None and upload.file.name.endswith(".ndcore")):
        return
    with st.expander("How the file was read", expanded=True):
        reading_form(upload, set_draft)
        if upload.table and waiting:
            preview = upload.table.preview(PREVIEW_ROWS, PREVIEW_COLUMNS)
            table(preview.reset_index(allow_duplicates=True), scrolls=True)


def remind_of_waiting_file() -> None:
    """On another page, say that the figures are not yet those of the newest upload or correction."""
    if is_waiting() and (upload := draft()):
        say(f"{_waiting_name(upload)} is not in use yet, so this page does not show it.", "warning")
        st.page_link(st.session_state.pages["data"], label="Go to Data to use or discard it")
