"""A visitor's own files. They stay in memory, on that visitor's desk alone."""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ndcore.analysis.upload import File, Upload
from ndcore.data.reading.limits import check_upload
from ndcore.data.reading.options import ReadOptions
from pages.ui.state.desk import desk
from pages.ui.state.saved import settings_of
from pages.ui.state.settings import UPLOAD, settings
from pages.ui.text import section


def take_file(label: str, key: str, keep: Callable[[File], None]) -> bool:
    """An uploader that hands each file to ``keep``, and says whether it just did. The widget forgets it.

    Any touch of the page interrupts a run, so a file waits in the inbox until one call of ``keep`` has ended.
    """
    inbox: list[File] = st.session_state.setdefault(f"{key}-inbox", [])
    turn = st.session_state.setdefault(f"{key}-uploads", 0)
    if isinstance(uploaded := st.session_state.get(f"{key}-file-{turn}"), UploadedFile):
        inbox[:] = [File.of(uploaded.name, uploaded.getvalue())]
        turn = st.session_state[f"{key}-uploads"] = turn + 1
        # Streamlit would hold every earlier upload until the visitor leaves.
        context = get_script_run_ctx()
        if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
            context.uploaded_file_mgr.remove_file(context.session_id, uploaded.file_id)
    st.file_uploader(label, key=f"{key}-file-{turn}")
    kept = False
    for file in inbox.copy():
        with section():
            check_upload(len(file.raw))
            keep(file)
            kept = True
        inbox[:] = [newer for newer in inbox if newer is not file]
    return kept


@dataclass(frozen=True, eq=False)
class NewFile:
    """A file of later rows, how to read it, and the key of the source that it was uploaded for."""

    file: File
    source: Hashable = None
    options: ReadOptions = field(default_factory=ReadOptions)

    @property
    def key(self) -> Hashable:
        return self.file.digest, self.options

    def corrected(self, **options: Any) -> "NewFile":
        """Nothing that was said of one sheet holds for another."""
        return replace(
            self, options=replace(ReadOptions() if "sheet" in options else self.options, **options)
        )


def accepted() -> Upload | None:
    """The upload that the visitor last chose to use."""
    return desk().upload


def draft() -> Upload | None:
    """The newest upload with its corrections, which need not be in use."""
    return desk().draft or accepted()


def set_draft(upload: Upload | None) -> None:
    desk().draft = upload


def start_draft(file: File) -> None:
    """Read a new file. One that was still waiting comes back if this one is discarded."""
    if (earlier := draft()) and earlier.file is file:
        return
    desk().earlier_draft = earlier if is_waiting() and earlier and earlier.table else None
    set_draft(Upload(file).read())


def discard_draft() -> None:
    desk().draft, desk().earlier_draft = desk().earlier_draft, None


def is_waiting() -> bool:
    """Whether an upload, or a correction of one, is not in use yet."""
    return draft() is not accepted()


def switch_data(name: str) -> None:
    """Change the data set. The settings of an upload are still there when one comes back to it."""
    own, current = desk(), settings()
    if name == UPLOAD and own.put_aside:
        vars(current).update(vars(own.put_aside), present=current.present)
    elif name == UPLOAD and own.upload and own.upload.saved:
        use_upload(own.upload)
    else:
        own.put_aside = copy(current) if current.dataset == UPLOAD else own.put_aside
        current.choose_data(name)


def use_upload(upload: Upload) -> None:
    """Put a file that could be read to use. A saved analysis brings its own settings."""
    before, own = accepted(), desk()
    own.upload, own.draft, own.earlier_draft, own.gone, own.before_lesson = upload, upload, None, None, None
    own.put_aside = None
    if upload.saved:
        vars(settings()).update(vars(settings_of(upload.saved)), present=settings().present)
        return
    same_table = before is not None and before.table is upload.table and settings().dataset == UPLOAD
    # What is set for these classes outlives a change to how the other columns are read.
    if not (
        same_table
        and before
        and before.result
        and upload.result
        and before.result.names == upload.result.names
    ):
        settings().choose_data(UPLOAD)
