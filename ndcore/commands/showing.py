"""The dashboard as a child of a notebook or script.

The analysis travels through the child's standard input, so it never touches the disk. When its owner ends,
in whatever way, that pipe closes and the dashboard stops.
"""

import io
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ndcore.analysis.work import Analysis

ADDRESS = "127.0.0.1"
_PATIENCE, _SIZE_BYTES = 120, 8


@dataclass(frozen=True, repr=False)
class Dashboard:
    """A running dashboard, at ``url``."""

    url: str
    process: subprocess.Popen[bytes]

    def stop(self) -> None:
        """End it, and wait until it has."""
        self.process.terminate()
        self.process.communicate()

    def __repr__(self) -> str:
        return (
            f"The dashboard is at {self.url}" if self.process.poll() is None else "The dashboard has stopped."
        )

    def _repr_html_(self) -> str:
        link = f'The dashboard is at <a href="{self.url}" target="_blank">{self.url}</a>'
        return link if self.process.poll() is None else repr(self)


_shown: list[Dashboard] = []


def _free_port(wanted: int | None) -> int:
    try:
        with socket.create_server((ADDRESS, wanted or 0)) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError):
        raise ValueError(f"Port {wanted} cannot be used. Choose another, or leave it out.") from None


def _wait_until_up(dashboard: Dashboard, port: int) -> None:
    deadline = time.monotonic() + _PATIENCE
    while dashboard.process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((ADDRESS, port), 1):
            return
        time.sleep(0.05)
    dashboard.stop()
    raise RuntimeError("The dashboard did not start. Run `ndcore app` in a terminal to see why.")


def show(work: "Analysis", port: int | None, browser: bool) -> Dashboard:
    work.save(file := io.BytesIO())
    while _shown:
        if (earlier := _shown.pop()).process.poll() is None:
            earlier.stop()
    port, content = _free_port(port), file.getvalue()
    start = "from ndcore.cli import main; main()"
    command = [sys.executable, "-P", "-c", start, "app", "--piped", "--no-browser", "--port", str(port)]
    # In a session of its own, it outlives an interrupt of the notebook's cell.
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    )
    _shown.append(dashboard := Dashboard(f"http://localhost:{port}", process))
    assert process.stdin
    with suppress(BrokenPipeError):
        process.stdin.write(len(content).to_bytes(_SIZE_BYTES) + content)
        process.stdin.flush()
    _wait_until_up(dashboard, port)
    if browser:
        webbrowser.open(dashboard.url)
    return dashboard


def receive() -> bytes:
    """In the dashboard: the saved analysis that ``show`` sent. From now on, it stops when its owner does."""
    content = sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(_SIZE_BYTES)))

    def stop_with_owner() -> None:
        os.read(sys.stdin.fileno(), 1)
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=stop_with_owner, daemon=True).start()
    return content
