"""Worker processes shared by all visitors. Equal calls run once, and a call that nobody waits for stops."""

import atexit
import logging
import os
import pickle
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loky.backend import get_context

from pages.ui.jobs.worker import serve
from pages.ui.state.cache import Cache

CORES = os.cpu_count() or 1
WARM = 2
MOST_WORKERS = max(8, CORES)
PER_VISITOR = 2
# A job that has run this long no longer holds up the queue: another worker is started beside it.
LONG_SECONDS = 2.0
IDLE_SECONDS = 30.0

log = logging.getLogger("ndcore.jobs")
if os.environ.get("NDCORE_LOG_JOBS"):
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
Call = tuple[str, tuple[Any, ...]]


@dataclass(eq=False)
class Job:
    """``watchers`` has a (visitor, slot) pair for each place that waits for the result.

    ``lost`` says that its worker died, which another try may not repeat.
    """

    key: Hashable
    call: Call | None = None
    watchers: set[tuple[str, str]] = field(default_factory=set)
    done: threading.Event = field(default_factory=threading.Event)
    progress: float = 0.0
    created: float = field(default_factory=time.monotonic)
    started: float | None = None
    result: Any = None
    error: str | None = None
    stopped: bool = False
    lost: bool = False


class _Worker:
    def __init__(self) -> None:
        # multiprocessing's own processes would run `__main__` again, which Streamlit has made app.py.
        context = get_context("loky")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end,), daemon=True)
        with far_end:
            self.process.start()
        self.job: Job | None = None
        self.since = time.monotonic()
        self.yielding = False

    def give_way(self) -> None:
        """Let pages and quick jobs go first. That cannot be undone, so the worker ends with its job."""
        if not self.yielding and hasattr(os, "setpriority"):
            with suppress(OSError):
                # Linux keeps a priority for each thread.
                threads = [int(thread.name) for thread in Path(f"/proc/{self.process.pid}/task").glob("*")]
                for pid in threads or [self.process.pid]:
                    os.setpriority(os.PRIO_PROCESS, pid, 15)
        self.yielding = True

    def end(self) -> None:
        self.process.terminate()
        self.process.join()


class Pool:
    """``present(visitor)`` says whether that visitor's tab is still open."""

    def __init__(self, present: Callable[[str], bool]) -> None:
        self._present = present
        self._finished = Cache(max_bytes=1 << 30, max_entries=300)
        self._active: dict[Hashable, Job] = {}
        self._workers: list[_Worker] = []
        self._changed = threading.Condition()
        self._closed = False
        os.environ["PYTHONSAFEPATH"] = "1"  # Or a random.py in the current folder would run in each worker.
        atexit.register(self.close)
        threading.Thread(target=self._supervise, daemon=True, name="ndcore-pool").start()

    def knows(self, key: Hashable) -> bool:
        """Whether this job is done or under way."""
        return key in self._active or self._finished.get(key) is not None

    def watch(self, key: Hashable, call: Call, visitor: str, slot: str) -> Job:
        """The job with this key, queued if it is new."""
        with self._changed:
            job: Job = self._finished.get(key) or self._active.setdefault(key, Job(key, call))
            if not job.done.is_set():
                job.watchers.add((visitor, slot))
                self._changed.notify()
            return job

    def leave(self, job: Job, visitor: str, slot: str) -> None:
        with self._changed:
            job.watchers.discard((visitor, slot))
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for worker in self._workers:
                worker.end()

    def _supervise(self) -> None:
        with self._changed:
            while not self._closed:
                self._stop_unwatched()
                self._start_queued()
                self._resize()
                self._changed.wait(0.25 if self._active else 5)

    def _stop_unwatched(self) -> None:
        for job in list(self._active.values()):
            job.watchers = {watcher for watcher in job.watchers if self._present(watcher[0])}
            if not job.watchers:
                log.info("stopped %s", job.key)
                job.stopped = True
                del self._active[job.key]
                for worker in self._workers:
                    if worker.job is job:
                        worker.process.terminate()

    def _start_queued(self) -> None:
        now = time.monotonic()
        busy = Counter(visitor for w in self._workers if w.job for visitor in {v for v, _ in w.job.watchers})
        for job in self._active.values():
            visitors = {visitor for visitor, _ in job.watchers}
            if job.started is not None or min(busy[visitor] for visitor in visitors) >= PER_VISITOR:
                continue
            worker = next((w for w in self._workers if w.job is None), None)
            if worker is None:
                quick = sum(now - w.since < LONG_SECONDS for w in self._workers)
                if quick >= CORES or len(self._workers) >= MOST_WORKERS:
                    return
                self._workers.append(worker := _Worker())
            log.info("started %s in process %s", job.key, worker.process.pid)
            worker.job, worker.since, job.started = job, now, now
            busy.update(visitors)
            threading.Thread(target=self._run, args=(worker, job), daemon=True).start()

    def _resize(self) -> None:
        now = time.monotonic()
        for worker in list(self._workers):
            if worker.job and now - worker.since > 3 * LONG_SECONDS:
                worker.give_way()
            elif not worker.job and now - worker.since > IDLE_SECONDS and len(self._workers) > WARM:
                self._workers.remove(worker)
                worker.end()
        if all(worker.yielding for worker in self._workers) and len(self._workers) < MOST_WORKERS:
            self._workers.append(_Worker())

    def _run(self, worker: _Worker, job: Job) -> None:
        size, alive = 0, True
        try:
            worker.pipe.send(job.call)
            kind = "progress"
            while kind == "progress":
                reply = worker.pipe.recv_bytes()
                kind, value = pickle.loads(reply)
                setattr(job, kind, value)
            size = len(reply)
        except Exception as error:
            log.info("lost %s: %r", job.key, error)
            job.error = "The computation ended early, perhaps for lack of memory. Fewer rows need less."
            job.lost, alive = True, False
        with self._changed:
            job.call, worker.job, worker.since = None, None, time.monotonic()
            if not alive or job.stopped or worker.yielding:
                self._workers.remove(worker)
                worker.end()
            if not job.stopped:
                del self._active[job.key]
                if job.error is None:
                    self._finished.put(job.key, job, size)
                job.done.set()
            self._changed.notify()
