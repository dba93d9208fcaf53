"""Worker processes shared by all visitors. Equal calls run once, and a call that nobody waits for stops."""

import atexit
import logging
import os
import pickle
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable

from ndcore.machine import CORES, memory_limit, say_outgrown
from pages.ui.jobs.job import Call, Job
from pages.ui.jobs.process import Worker
from pages.ui.state.cache import Cache

WARM = 2
MOST_WORKERS = max(8, CORES)
PER_VISITOR = 2
# A job that has run this long no longer holds up the queue: another worker is started beside it.
LONG_SECONDS = 2.0
IDLE_SECONDS = 30.0
# What a worker takes with its libraries loaded, and how many jobs of the largest size may run together.
RESTING_BYTES, LARGEST_JOBS = 300_000_000, 2

log = logging.getLogger("ndcore.jobs")
if os.environ.get("NDCORE_LOG_JOBS"):
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)


class Pool:
    """``present(visitor)`` says whether that visitor's tab is still open."""

    def __init__(self, present: Callable[[str], bool]) -> None:
        self._present = present
        self._finished = Cache(max_bytes=1 << 30, max_entries=300)
        self._active: dict[Hashable, Job] = {}
        self._workers: list[Worker] = []
        self._changed = threading.Condition()
        self._closed = False
        os.environ["PYTHONSAFEPATH"] = "1"  # Or a random.py in the current folder would run in each worker.
        atexit.register(self.close)
        threading.Thread(target=self._supervise, daemon=True, name="ndcore-pool").start()

    def knows(self, key: Hashable) -> bool:
        """Whether this job is done or under way."""
        return key in self._active or self._finished.get(key) is not None

    def watch(
        self,
        key: Hashable,
        call: Call,
        visitor: str,
        slot: str,
        memory: float = 0,
        allowance: float | None = None,
    ) -> Job:
        """The job with this key, queued if it is new. Once somebody asks for it, it has no ``allowance``."""
        with self._changed:
            job: Job = self._finished.get(key) or self._active.setdefault(
                key, Job(key, call, memory, allowance)
            )
            if not job.done.is_set():
                job.allowance = allowance and job.allowance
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
                self._stop_greedy()
                self._start_queued()
                self._start_spare()
                self._resize()
                self._changed.wait(0.1 if self._active else 5)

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

    def _stop_greedy(self) -> None:
        for worker in self._workers:
            if (job := worker.job) and job.error is None:
                memory, seconds = worker.usage()
                if memory > RESTING_BYTES + memory_limit():
                    job.error = f"{say_outgrown()} A sample of the rows needs less."
                elif job.allowance and seconds - worker.spent > job.allowance:
                    job.error = "This took longer than its budget."
                if job.error:
                    worker.process.terminate()

    def _has_room(self, job: Job) -> bool:
        taken = sum(worker.job.memory for worker in self._workers if worker.job)
        return not taken or taken + job.memory <= LARGEST_JOBS * memory_limit()

    def _start(self, worker: Worker, job: Job) -> None:
        log.info("started %s in process %s", job.key, worker.process.pid)
        worker.job, worker.spent = job, worker.usage()[1]
        worker.since = job.started = time.monotonic()
        threading.Thread(target=self._run, args=(worker, job), daemon=True).start()

    @property
    def _usual(self) -> list[Worker]:
        return [worker for worker in self._workers if not worker.spare]

    def _start_queued(self) -> None:
        now = time.monotonic()
        busy = Counter(visitor for w in self._usual if w.job for visitor in {v for v, _ in w.job.watchers})
        for job in self._active.values():
            visitors = {visitor for visitor, _ in job.watchers}
            if job.started is not None or job.allowance or not self._has_room(job):
                continue
            if min(busy[visitor] for visitor in visitors) >= PER_VISITOR:
                continue
            worker = next((w for w in self._usual if w.job is None), None)
            if worker is None:
                quick = sum(now - w.since < LONG_SECONDS for w in self._usual)
                if quick >= CORES or len(self._usual) >= MOST_WORKERS:
                    return
                self._workers.append(worker := Worker())
            self._start(worker, job)
            busy.update(visitors)

    def _start_spare(self) -> None:
        """Jobs that nobody asked for run one at a time, and only while no other job waits for a turn."""
        queued = [job for job in self._active.values() if job.started is None]
        worker = next((worker for worker in self._workers if worker.spare), None)
        if not queued or not all(job.allowance for job in queued) or (worker and worker.job):
            return
        if self._has_room(queued[0]):
            if worker is None:
                self._workers.append(worker := Worker(spare=True))
            self._start(worker, queued[0])

    def _resize(self) -> None:
        now = time.monotonic()
        for worker in list(self._workers):
            if worker.job and now - worker.since > 3 * LONG_SECONDS:
                worker.give_way()
            elif (
                not worker.job
                and now - worker.since > IDLE_SECONDS
                and (worker.spare or len(self._usual) > WARM)
            ):
                self._workers.remove(worker)
                worker.end()
        if all(worker.yielding for worker in self._usual) and len(self._usual) < MOST_WORKERS:
            self._workers.append(Worker())

    def _run(self, worker: Worker, job: Job) -> None:
        size, alive = 0, True
        try:
            worker.pipe.send(job.call)
            kind = "progress"
            while kind == "progress":
                reply = worker.pipe.recv_bytes()
                kind, value = pickle.loads(reply)
                job.reached = time.monotonic() - worker.since
                setattr(job, kind, value)
            size = len(reply)
        except Exception as error:
            log.info("lost %s: %r", job.key, error)
            job.lost, alive = job.error is None, False
            job.error = (
                job.error or "The computation ended early, perhaps for lack of memory. Fewer rows need less."
            )
        with self._changed:
            job.call, worker.job, worker.since = None, None, time.monotonic()
            swollen = worker.usage()[0] > 2 * RESTING_BYTES
            if not alive or job.stopped or worker.yielding or swollen:
                self._workers.remove(worker)
                worker.end()
            if not job.stopped:
                del self._active[job.key]
                if job.error is None:
                    self._finished.put(job.key, job, size)
                job.done.set()
            self._changed.notify()
