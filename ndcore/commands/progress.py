"""Messages and progress on standard error."""

import os
import sys
import time
from collections.abc import Iterable
from typing import TextIO

from ndcore.machine import say_time_left

_PATIENCE = 5


def silence(stream: TextIO) -> None:
    """Send all further output nowhere, once the reader of a pipe has gone."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def tell(messages: Iterable[str], end: str = "\n") -> None:
    """The work goes on if nobody reads its messages."""
    try:
        for message in messages:
            print(message, end=end, file=sys.stderr, flush=True)
    except BrokenPipeError:
        silence(sys.stderr)


class Progress:
    """One line that counts up in a terminal, or a line for each twentieth in a log.

    With ``resumes``, the first report is of work that an earlier run finished.
    """

    def __init__(self, resumes: bool = False) -> None:
        self.resumes = resumes
        self.shown: int | None = None
        self.reused, self.started = 0, time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if self.resumes and self.shown is None and done:
            self.reused = done
            tell([f"Reusing {done} finished folds."])
        live, line, took = sys.stderr.isatty(), f"{done} of {total} folds", time.monotonic() - self.started
        if took > _PATIENCE and self.reused < done < total:
            line += f", {say_time_left((done - self.reused) / (total - self.reused), took)}"
        if live or 20 * done // total != self.shown:
            tell([line.ljust(50 * live)], "\r" if live and done < total else "\n")
        self.shown = 20 * done // total
        if done == total:
            self.started = time.monotonic()
