"""A visitor's own files. They stay in memory, in that visitor's session alone."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ndcore.analysis.source import build_source, holds_probabilities
from ndcore.data.dataset import Dataset
from ndcore.data.reading.table import Table, read_table
from ndcore.posteriors.reading import FilePosteriors, PosteriorOptions
from ndcore.posteriors.table import HeldOut

HELD_OUT = {
    None: "Not sure yet",
    "unseen": "No: one model, and it never saw these rows",
    "folds": "No: each row comes from a cross-validation fold without it",
    "trained": "Yes: it was trained on them",
}


@dataclass(frozen=True, eq=False)
class File:
    name: str
    raw: bytes
    digest: str


def take_file(label: str, key: str) -> File | None:
    """An uploader that hands over each file once.

    The caller keeps it: the widget forgets on a page change.
    """
    turn = st.session_state.setdefault(f"{key}-uploads", 0)

    def receive() -> None:
        if uploaded := st.session_state[f"{key}-file-{turn}"]:
            raw = uploaded.getvalue()
            st.session_state[f"{key}-received"] = File(uploaded.name, raw, hashlib.sha256(raw).hexdigest())
            st.session_state[f"{key}-uploads"] += 1
            # Streamlit would hold every earlier upload until the visitor leaves.
            if (context := get_script_run_ctx()) and isinstance(
                context.uploaded_file_mgr, MemoryUploadedFileManager
            ):
                context.uploaded_file_mgr.remove_file(context.session_id, uploaded.file_id)

    st.file_uploader(label, key=f"{key}-file-{turn}", on_change=receive)
    file: File | None = st.session_state.pop(f"{key}-received", None)
    return file


@dataclass(frozen=True, eq=False)
class Upload:
    """A file, how to read it, and the ``result`` or else the ``error``. ``held_out`` is a key of HELD_OUT."""

    file: File
    options: PosteriorOptions = field(default_factory=PosteriorOptions)
    probabilities: bool | None = None
    table: Table | None = None
    result: Dataset | FilePosteriors | None = None
    error: ValueError | None = None
    held_out: HeldOut | None = None

    @property
    def key(self) -> tuple[object, ...]:
        return self.file.digest, self.probabilities, self.options

    def read(self, **options: Any) -> "Upload":
        """The same file read with these options changed. It is split again only if they call for that."""
        # Choices that name columns or classes do not outlive a change of what those are.
        if options.keys() & {"separator", "encoding", "header", "sheet"}:
            options = {"target": None, "group": None, "kinds": None} | options
        if "target" in options:
            group = None if self.options.group == options["target"] else self.options.group
            options = {"features": None, "order": None, "match": None, "group": group} | options
        upload = replace(self, result=None, error=None)
        try:
            upload = replace(upload, options=replace(self.options, **options))
            table = self.table
            if table is None or upload.options.for_table() != self.options.for_table():
                upload = replace(upload, table=None)
                table = read_table(self.file.raw, upload.options, name=self.file.name)
            upload = replace(upload, table=table)
            if upload.probabilities is None:
                upload = replace(upload, probabilities=holds_probabilities(table, upload.options))
            return replace(upload, result=build_source(table, upload.options, bool(upload.probabilities)))
        except ValueError as error:
            return replace(upload, error=error.with_traceback(None))


def accepted() -> Upload | None:
    """The last upload that could be read."""
    upload: Upload | None = st.session_state.get("upload")
    return upload
