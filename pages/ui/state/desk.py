"""Each tab's work, kept in the server's memory under a token. It outlives a reload and a lost connection."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.ui.state.cache import forget_everywhere

if TYPE_CHECKING:
    from ndcore.analysis.explaining.explanation import Explanation
    from ndcore.analysis.upload import File, Upload
    from ndcore.data.points import Edit
    from pages.ui.jobs.job import Job
    from pages.ui.state.settings import Settings
    from pages.ui.state.upload import NewFile

KEEP_HOURS = 8
MOST_GB = 4
MOST_DESKS = 2000
# A tab that is away this long has been closed, and its jobs stop.
GRACE_SECONDS = 15


@dataclass(eq=False)
class Desk:
    """``upload`` is in use, and ``draft`` is the newest with its corrections.

    ``gone`` says why work was lost. ``put_aside`` has the upload's settings during a look at other data.
    ``later`` and ``notes`` have the rows to check and the visitor's note for each data set. ``guesses`` has
    the answer to each lesson. A chart's messages name the ``visit``, and ``heard`` has the time of its last.
    ``rows`` has the row that was last opened in each data set, with its repeat. ``declined`` has the data
    sets for which no slower model is wanted, and ``wanted_files`` the large downloads that were asked for.
    """

    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    session: str = ""
    used: float = field(default_factory=time.time)
    seen: float = field(default_factory=time.monotonic)
    gone: Literal["lost", "forgotten"] | None = None
    settings: "Settings | None" = None
    before_lesson: "Settings | None" = None
    put_aside: "Settings | None" = None
    lesson_link: str | None = None
    guesses: dict[int, int] = field(default_factory=dict)
    visit: str = field(default_factory=lambda: secrets.token_hex(8))
    heard: dict[str, int] = field(default_factory=dict)
    upload: "Upload | None" = None
    draft: "Upload | None" = None
    earlier_draft: "Upload | None" = None
    opening: "Upload | None" = None
    rivals: "list[Upload]" = field(default_factory=list)
    new_draft: "NewFile | None" = None
    new_accepted: "NewFile | None" = None
    later: "dict[Hashable, list[NewFile]]" = field(default_factory=dict)
    notes: dict[Hashable, str] = field(default_factory=dict)
    typed: Any = None
    rows: dict[Hashable, tuple[int, int]] = field(default_factory=dict)
    last_case: "tuple[Hashable, Explanation] | None" = None
    last_scene: tuple[str, str, dict[str, Any]] | None = None
    edits: "dict[tuple[int, Hashable], list[Edit]]" = field(default_factory=dict)
    jobs: "dict[str, Job]" = field(default_factory=dict)
    cancelled: dict[str, Hashable] = field(default_factory=dict)
    approved: set[Hashable] = field(default_factory=set)
    declined: set[Hashable] = field(default_factory=set)
    wanted_files: dict[str, Hashable] = field(default_factory=dict)

    def _uploads(self) -> "set[Upload]":
        """The visitor's own. The ``opening`` file is the server's."""
        return {
            each
            for each in (self.upload, self.draft, self.earlier_draft, *self.rivals)
            if each and each is not self.opening
        }

    def _new_files(self) -> "Iterator[File]":
        yield from (new.file for new in (self.new_draft, self.new_accepted) if new)
        yield from (new.file for files in self.later.values() for new in files)

    @property
    def holds_work(self) -> bool:
        """Whether it has anything that the address does not."""
        return bool(
            self._uploads() or any(self._new_files()) or any(self.edits.values()) or any(self.notes.values())
        )

    @property
    def nbytes(self) -> int:
        uploads = {upload.file: upload.nbytes for upload in self._uploads()}
        return sum(uploads.values()) + sum(len(file.raw) for file in set(self._new_files()))

    def clear(self, why: Literal["lost", "forgotten"]) -> None:
        """Drop the work, and all that was computed from its files."""
        digests = {file.digest for file in (*(upload.file for upload in self._uploads()), *self._new_files())}
        gone, settings = why if self.holds_work else self.gone, self.settings
        for job in self.jobs.values():
            job.watchers = {watcher for watcher in job.watchers if watcher[0] != self.token}
        vars(self).update(vars(Desk(self.token, self.session, gone=gone, settings=settings)))
        if settings and settings.dataset == "upload":
            settings.choose_data(None)
        forget_everywhere(digests)


class Desks:
    """``connected(session)`` says whether a tab is connected as that session."""

    def __init__(self, connected: Callable[[str], bool], seconds: float, most_bytes: int) -> None:
        self._connected, self._seconds, self._most_bytes = connected, seconds, most_bytes
        self._desks: dict[str, Desk] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._expire, daemon=True, name="ndcore-desks").start()

    def use(self, desk: Desk, session: str) -> None:
        """Keep this desk as the most recently used, and make room for it."""
        desk.session, desk.used, desk.seen = session, time.time(), time.monotonic()
        with self._lock:
            self._desks[desk.token] = desk
            others = sorted(
                (each for each in self._desks.values() if each is not desk), key=lambda each: each.used
            )
            if (excess := len(self._desks) - MOST_DESKS) > 0:
                for each in sorted(others, key=lambda each: each.holds_work)[:excess]:
                    self._drop(each)
            sizes = {each: each.nbytes for each in self._desks.values()}
            for each in others:
                if sizes.get(each) and sum(sizes.values()) > self._most_bytes:
                    del sizes[each]
                    self._drop(each)

    def claim(self, token: str, session: str) -> Desk | None:
        """The desk under this token. A duplicated tab brings the token of one still open, and gets a copy."""
        desk = self._desks.get(token)
        if desk is None or desk.session == session or not self._connected(desk.session):
            return desk
        own = {
            name: copy(getattr(desk, name))
            for name in (
                "settings",
                "before_lesson",
                "put_aside",
                "rivals",
                "notes",
                "approved",
                "declined",
                "guesses",
                "heard",
                "rows",
            )
        }
        lists = {name: {k: list(v) for k, v in getattr(desk, name).items()} for name in ("later", "edits")}
        fresh = {
            name: getattr(Desk(), name) for name in ("token", "typed", "jobs", "cancelled", "wanted_files")
        }
        return Desk(**{**vars(desk), **own, **lists, **fresh})

    def present(self, token: str) -> bool:
        """Whether the tab is connected, or was a moment ago."""
        if (desk := self._desks.get(token)) is None:
            return False
        if self._connected(desk.session):
            desk.seen = time.monotonic()
        return time.monotonic() - desk.seen < GRACE_SECONDS

    def _drop(self, desk: Desk) -> None:
        del self._desks[desk.token]
        desk.clear("lost")

    def _expire(self) -> None:
        # The clock on the wall, because the monotonic one stands still while the machine sleeps.
        while True:
            time.sleep(min(self._seconds / 4, 60))
            with self._lock:
                for desk in [
                    each for each in self._desks.values() if time.time() - each.used > self._seconds
                ]:
                    self._drop(desk)


def _connected(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


DESKS = Desks(_connected, KEEP_HOURS * 3600, MOST_GB << 30)


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def desk() -> Desk:
    """This tab's desk."""
    if "desk" not in st.session_state:
        st.session_state.desk = Desk()
    found: Desk = st.session_state.desk
    return found
