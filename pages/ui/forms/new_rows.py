"""The upload of rows to predict for. It outlives page changes. A failed one can be discarded."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from ndcore.analysis.new_cases import read_cases
from ndcore.analysis.upload import File
from ndcore.analysis.work import Analysis
from ndcore.data.reading.new_rows import NewRows
from pages.ui.forms.questions import dialect_form, explain
from pages.ui.state.cache import cached
from pages.ui.state.desk import desk
from pages.ui.state.upload import NewFile, take_file
from pages.ui.text import say


def new_rows(work: Analysis) -> tuple[Hashable, NewRows] | None:
    """The newest file, if it can be read for this analysis's source, and a key that stands for it."""
    own, source = desk(), work.source_key
    label = "Upload new rows. Columns are matched by name, and all of them come back with the answers."

    def keep(file: File) -> None:
        own.new_draft = NewFile(file, source)

    take_file(label, "new", keep)
    if (draft := own.new_draft) is None:
        return None

    def store(**options: Any) -> None:
        own.new_draft = draft.corrected(**options)

    def discard() -> None:
        own.new_draft = None if own.new_accepted is draft else own.new_accepted

    key, found = ("new rows", source, draft.key), None
    try:
        found = (
            key,
            cached(key, lambda: read_cases(draft.file.raw, work.source, draft.options, draft.file.name)),
        )
        own.new_accepted = draft
    except ValueError as error:
        if draft.source != source:
            return None  # These rows were for other data.
        say(f"{draft.file.name} was not read.")
        explain(error, "new", store)
        st.button("Discard these rows", on_click=discard)
    with st.expander("How the new rows are written"):
        dialect_form("new", found[1].dialect if found else None, draft.options, store)
    if found:
        sheet = f", sheet {found[1].dialect.sheet}" * bool(found[1].dialect.sheet)
        say("\n".join([f"Read {draft.file.name}{sheet}.", *found[1].messages()]), "small")
    return found
