"""The upload of rows to predict for. It outlives page changes. A failed one can be discarded."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from ndcore.analysis.new_cases import read_cases
from ndcore.analysis.upload import File
from ndcore.analysis.work import Analysis
from ndcore.data.reading.new_rows import NewRows
from ndcore.data.reading.options import ReadOptions
from pages.ui.forms.questions import dialect_form, explain
from pages.ui.state.cache import cached
from pages.ui.state.upload import take_file
from pages.ui.text import say


@dataclass(frozen=True)
class _NewFile:
    file: File
    source: Hashable
    options: ReadOptions = field(default_factory=ReadOptions)


def new_rows(work: Analysis) -> tuple[Hashable, NewRows] | None:
    """The newest file, if it can be read for this analysis's source, and a key that stands for it."""
    state, source = st.session_state, work.source_key
    if file := take_file(
        "Upload new rows. Columns are matched by name, and all of them come back with the answers.", "new"
    ):
        state.new_draft = _NewFile(file, source)

    def store(**options: Any) -> None:
        # Nothing that was said of one sheet holds for another.
        before = ReadOptions() if "sheet" in options else state.new_draft.options
        state.new_draft = replace(state.new_draft, options=replace(before, **options))

    def attempt(new: _NewFile) -> tuple[Hashable, NewRows]:
        key = ("new rows", source, new.file.digest, new.options)
        return key, cached(key, lambda: read_cases(new.file.raw, work.source, new.options, new.file.name))

    draft, found = state.get("new_draft"), None
    if draft is None:
        return None
    try:
        found = attempt(draft)
        state.new_accepted = draft
    except ValueError as error:
        if draft.source != source:
            return None  # These rows were for other data.
        say(f"{draft.file.name} was not read.")
        explain(error, "new", store)
        st.button("Discard these rows", on_click=lambda: state.update(new_draft=state.get("new_accepted")))
    with st.expander("How the new rows are written"):
        dialect_form("new", found[1].dialect if found else None, draft.options, store)
    if found:
        sheet = f", sheet {found[1].dialect.sheet}" * bool(found[1].dialect.sheet)
        say("\n".join([f"Read {draft.file.name}{sheet}.", *found[1].messages()]), "small")
    return found
