"""What ends a command, or its workers, before the work is done."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from ndcore.machine import memory_limit, say_outgrown

_LOOK_SECONDS = 0.1


@contextmanager
def within_memory() -> Iterator[None]:
    """Interrupt the block with an error if it adds more to this process's memory than a job may take."""
    process, over, outgrown = psutil.Process(), threading.Event(), threading.Event()
    most = process.memory_info().rss + memory_limit()

    def watch() -> None:
        while not over.wait(_LOOK_SECONDS):
            if process.memory_info().rss > most:
                outgrown.set()
                _thread.interrupt_main()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        if outgrown.is_set():
            raise ValueError(f"{say_outgrown()} Use --sample, or allow more with NDCORE_MEMORY_GB.") from None
        raise
    finally:
        over.set()


@contextmanager
def tidy_when_killed() -> Iterator[None]:
    """Within the block, ``kill`` unwinds the program as Ctrl+C does, so that it stops its workers."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def end_with(owner: int) -> None:
    """In a worker: end as soon as the process with this number does, in whatever way."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process, pause = psutil.Process(owner), threading.Event()
            while process.status() != psutil.STATUS_ZOMBIE and process.is_running():
                pause.wait(5 * _LOOK_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
