"""Slow library calls, as a page sees them: a result, or a progress bar with a way to cancel."""

import time
from collections.abc import Hashable
from typing import Any

import streamlit as st

from ndcore.machine import memory_limit, say_time_left, say_too_large
from pages.ui.jobs.job import Call, Job
from pages.ui.jobs.pool import Pool
from pages.ui.state.cache import size_of
from pages.ui.state.desk import DESKS, desk

SERVER = "server"
# Waiting this long keeps the old picture in place, where a progress bar would only flash.
PATIENCE = 1.0
_COPIES = 3

POOL = Pool(present=lambda visitor: visitor == SERVER or DESKS.present(visitor))


class Unready(Exception):
    """The page has said why it cannot go on yet."""


class Waiting(Unready):
    """The page shows a job's progress."""


def _visitor() -> str:
    return desk().token


def _slots() -> dict[str, Job]:
    return desk().jobs


def release(slot: str) -> None:
    """Stop waiting for this slot's job. It ends unless somebody else waits for it."""
    if job := _slots().pop(slot, None):
        POOL.leave(job, _visitor(), slot)


def started(slot: str, key: Hashable) -> bool:
    return POOL.knows(key) or (slot in _slots() and _slots()[slot].key == key)


def submit(
    slot: str, key: Hashable, call: Call, memory: float = 0, allowance: float | None = None
) -> Job | None:
    """This visitor's job in ``slot``, replacing any other there; None while they have it cancelled.

    Without an estimate of its ``memory``, a job counts as a few copies of its arguments.
    """
    cancelled = desk().cancelled
    if cancelled.get(slot) == key:
        return None
    cancelled.pop(slot, None)
    job = _slots().get(slot)
    if job is None or job.key != key or not job.done.is_set():
        if job is not None and job.key != key:
            release(slot)
        if not POOL.knows(key) and (memory := memory or _COPIES * size_of(call[1])) > memory_limit():
            raise ValueError(f"{say_too_large('This', memory)} Fewer rows need less.")
        job = _slots()[slot] = POOL.watch(key, call, _visitor(), slot, memory, allowance)
    return job


def _cancel(slot: str, key: Hashable) -> None:
    release(slot)
    desk().cancelled[slot] = key


def _say_state(job: Job) -> str:
    if not job.started:
        return ": waiting for a turn…"
    if not 0 < job.progress < 1 or job.reached < 2 * PATIENCE:
        return "…"
    return f": {say_time_left(job.progress, job.reached, time.monotonic() - job.started - job.reached)}…"


@st.fragment(run_every=0.25)
def _progress(slot: str, doing: str) -> None:
    job = _slots().get(slot)
    if job is None or job.done.is_set() or job.stopped:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.progress, doing + _say_state(job))
        st.button("Cancel", key=f"cancel-{slot}", on_click=_cancel, args=(slot, job.key))


def start_again(slot: str) -> None:
    desk().cancelled.pop(slot, None)


def background(
    slot: str, key: Hashable, doing: str, call: Call, patience: float = PATIENCE, memory: float = 0
) -> Any:
    """The result of ``call``: a function as "module:name", and its arguments.

    ``key`` must say all that the result depends on. Until there is one, this shows ``doing`` (never users'
    text) with a progress bar and raises ``Unready``; the page runs again when the job ends.
    """
    job = submit(slot, key, call, memory)
    if job is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"{doing}: cancelled.", width="content")
            st.button("Start again", key=f"restart-{slot}", on_click=start_again, args=(slot,))
        raise Unready
    if not job.done.wait(max(job.created + patience - time.monotonic(), 0)):
        _progress(slot, doing)
        raise Waiting
    if job.lost:
        st.warning(job.error)
        st.button("Try again", key=f"again-{slot}", on_click=lambda: release(slot))
        raise Unready
    if job.error:
        raise ValueError(job.error)
    return job.result
