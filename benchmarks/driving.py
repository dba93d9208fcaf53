"""A real server and a real Chromium, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

APP = (sys.executable, "-m", "ndcore.cli", "app", "--no-browser", "--port")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
IDLE = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stProgress"], [data-testid="stSkeleton"], [data-stale="true"]')
    && [...document.querySelectorAll('[class*=st-key-live-]')].every(c => c.querySelector('[data-chart]'))
    && [...document.querySelectorAll('[data-chart]')]
        .every(c => !c.clientWidth || c.querySelector('.main-svg'))"""


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    log: Path
    started: float


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serve(
    command: Sequence[str] = APP, base: str = "", port: int | None = None, **variables: str
) -> Iterator[Server]:
    """Run ``command`` with a free ``port`` as its last argument, in an empty folder, for this block.

    ``variables`` are added to its environment.
    """
    port, started = port or free_port(), time.perf_counter()
    with TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        environment = {**os.environ, "NDCORE_LOG_JOBS": "1", **variables}
        process = subprocess.Popen([*command, str(port)], cwd=folder, env=environment, stdout=log, stderr=log)
        server = Server(f"http://127.0.0.1:{port}{base}", process.pid, Path(log.name), started)
        try:
            while not _answers(server):
                if process.poll() is not None or time.perf_counter() - started > 120:
                    raise RuntimeError(f"The server did not start:\n{server.log.read_text()}")
                time.sleep(0.02)
            yield server
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            process.wait()


def _answers(server: Server) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), direct.open(f"{server.url}/_stcore/health", timeout=5):
        return True
    return False


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


def settle(page: Page, quiet: int = 250) -> None:
    """Wait until the page has been idle, with every chart drawn, for ``quiet`` milliseconds."""
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(
        f"() => ({IDLE})() ? performance.now() - busyAt > {quiet} : void (busyAt = performance.now())",
        polling=25,
    )
