"""The server's hold on one worker process."""

import os
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from loky.backend import get_context

from pages.ui.jobs.job import Job
from pages.ui.jobs.worker import serve


class Worker:
    """A ``spare`` one runs only jobs that nobody asked for, at the lowest priority."""

    def __init__(self, spare: bool = False) -> None:
        # multiprocessing's own processes would run `__main__` again, which Streamlit has made app.py.
        context = get_context("loky")
        self.pipe, far_end = context.Pipe()
        self.folder = TemporaryDirectory(prefix="ndcore-", ignore_cleanup_errors=True)
        self.process = context.Process(target=serve, args=(far_end, self.folder.name), daemon=True)
        with far_end:
            self.process.start()
        self.job: Job | None = None
        self.since = time.monotonic()
        self.spare, self.yielding, self.spent = spare, False, 0.0
        if spare:
            self._lower_priority(19)

    def _lower_priority(self, niceness: int) -> None:
        if hasattr(os, "setpriority"):
            with suppress(OSError):
                # Linux keeps a priority for each thread.
                threads = [int(thread.name) for thread in Path(f"/proc/{self.process.pid}/task").glob("*")]
                for pid in threads or [self.process.pid]:
                    os.setpriority(os.PRIO_PROCESS, pid, niceness)

    def give_way(self) -> None:
        """Let pages and quick jobs go first. That cannot be undone, so the worker ends with its job."""
        if not (self.yielding or self.spare):
            self._lower_priority(15)
            self.yielding = True

    def end(self) -> None:
        self.process.terminate()
        self.process.join()
        self.folder.cleanup()

    def usage(self) -> tuple[int, float]:
        """Its bytes of memory, and the seconds of one core that it has used."""
        with suppress(psutil.Error):
            process = psutil.Process(self.process.pid)
            return process.memory_info().rss, sum(process.cpu_times()[:2])
        return 0, 0.0
