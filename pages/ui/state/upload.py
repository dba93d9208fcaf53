"""A visitor's own files. They stay in memory, in that visitor's session alone."""

import hashlib

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ndcore.analysis.upload import File, Upload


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


def accepted() -> Upload | None:
    """The upload that the visitor last chose to use."""
    upload: Upload | None = st.session_state.get("upload")
    return upload


def draft() -> Upload | None:
    """The newest upload with its corrections, which need not be in use."""
    upload: Upload | None = st.session_state.get("draft", accepted())
    return upload


def set_draft(upload: Upload | None) -> None:
    st.session_state.draft = upload


def start_draft(file: File) -> None:
    """Read a new file. One that was still waiting comes back if this one is discarded."""
    earlier = draft()
    st.session_state.earlier_draft = earlier if is_waiting() and earlier and earlier.table else None
    set_draft(Upload(file).read())


def discard_draft() -> None:
    set_draft(st.session_state.pop("earlier_draft", None) or accepted())


def is_waiting() -> bool:
    """Whether an upload, or a correction of one, is not in use yet."""
    return draft() is not accepted()
