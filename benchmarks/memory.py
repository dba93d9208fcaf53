"""Ordinary files that take much memory or time, through the pages and the commands."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page
from scipy.special import softmax

from benchmarks.driving import APP, chromium, serve, settle
from benchmarks.estimates import mixed_table
from benchmarks.timing import print_table, show_time

Line = list[str]


@contextmanager
def measured(job: str, pid: int, lines: list[Line]) -> Iterator[None]:
    """Add a line with the block's time, and the peak memory of a process and of its largest child."""
    process, peaks, over, start = psutil.Process(pid), [0, 0], threading.Event(), time.perf_counter()

    def watch() -> None:
        while not over.wait(0.02):
            with suppress(psutil.Error):
                peaks[0] = max(peaks[0], process.memory_info().rss)
                peaks[1] = max([peaks[1], *(child.memory_info().rss for child in process.children())])

    threading.Thread(target=watch, daemon=True).start()
    yield
    over.set()
    lines.append(
        [
            job,
            show_time(time.perf_counter() - start),
            *(f"{peak / 1e6:,.0f}" if peak else "" for peak in peaks),
        ]
    )


def table_file(path: Path, *shape: int) -> Path:
    data = mixed_table(*shape)
    data.X.assign(label=data.y).to_csv(path, index=False)
    return path


def probabilities_file(path: Path, rows: int, k: int) -> Path:
    """Classes near the true one are the likelier."""
    rng, y = np.random.default_rng(0), np.arange(rows) % k
    guess = (y + rng.normal(0, 2, rows)).astype(np.float32)
    logits = -np.abs(np.arange(k, dtype=np.float32) - guess[:, None]).clip(0, 20) / 2
    proba = softmax(logits + rng.normal(0, 0.3, (rows, k)).astype(np.float32), axis=1)
    names = [f"c{j}" for j in range(k)]
    labels = pd.Categorical.from_codes(y, names, ordered=True)
    pd.DataFrame(proba, columns=names).add_prefix("prob_").assign(label=labels).to_parquet(path)
    return path


def command(job: str, lines: list[Line], *words: object, status: int = 0) -> None:
    arguments = [sys.executable, "-m", "ndcore.cli", *map(str, words)]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        with measured(job, process.pid, lines):
            said = process.communicate()[1]
        assert process.returncode == status, said


@contextmanager
def dashboard(browser: Browser, path: Path, lines: list[Line]) -> Iterator[tuple[Page, Callable[..., None]]]:
    """A page of a server that opens on this file, and a function that measures an action on it."""
    opening = (*APP[:-1], str(path), APP[-1])
    with serve(opening, NDCORE_BLEND_SECONDS="0") as server, browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(300_000)

        def act(job: str, action: str | Callable[[], object]) -> None:
            with measured(job, server.pid, lines):
                page.goto(server.url + action) if isinstance(action, str) else action()
                page.locator("h1").wait_for()
                settle(page)
            assert not page.locator(".nd-error").all_inner_texts()

        page.goto(f"{server.url}/lessons")  # The file stays in use for the links that follow.
        page.locator("h1").wait_for()
        settle(page)
        yield page, act


def excel(browser: Browser, folder: Path, lines: list[Line]) -> None:
    with dashboard(browser, probabilities_file(folder / "excel.parquet", 9000, 300), lines) as (page, act):
        act("9,000 × 300 probabilities: Explore", "/")
        page.get_by_role("tab", name="Save and download").click()
        act(
            "Its answers as Excel",
            page.get_by_role("button", name="Prepare every row's answer (Excel)").click,
        )


def many_classes(browser: Browser, folder: Path, lines: list[Line]) -> None:
    path = table_file(folder / "classes.csv", 300_000, 8, 0, 0, 1000)
    command(
        "300,000 rows in 1,000 classes: `choose` refuses", lines, "choose", path, "--learner", "nb", status=2
    )
    with dashboard(browser, path, lines) as (page, act):
        act("Explore refuses", "/?learner=nb")
        assert page.get_by_role("button", name="Use a sample").count()


def categories(browser: Browser, folder: Path, lines: list[Line]) -> None:
    path = table_file(folder / "categories.csv", 2000, 0, 2000, 50, 3)
    command("2,000 × 2,000 columns of 50 categories: `choose`", lines, "choose", path)
    with dashboard(browser, path, lines) as (_, act):
        for title, link in (("Explore", "/"), ("Bands", "/bands"), ("Regions", "/regions")):
            act(title, link)


def single_precision(browser: Browser, folder: Path, lines: list[Line]) -> None:
    path = probabilities_file(folder / "large.parquet", 50_000, 1000)
    command(f"50,000 × 1,000 as float32 ({path.stat().st_size / 1e6:.0f} MB): `sweep`", lines, "sweep", path)
    command("`choose`", lines, "choose", path)
    with dashboard(browser, path, lines) as (_, act):
        act("Explore", "/")


def intervals(browser: Browser, folder: Path, lines: list[Line]) -> None:
    with dashboard(browser, probabilities_file(folder / "ordered.parquet", 50_000, 100), lines) as (
        page,
        act,
    ):
        act("50,000 × 100 ordered classes, intervals: Explore", "/?intervals=1")
        page.get_by_label("Type a value for beta").fill("1.234")
        act("A typed β", lambda: page.keyboard.press("Enter"))


def main() -> None:
    lines: list[Line] = []
    cases = {case.__name__: case for case in (excel, many_classes, categories, single_precision, intervals)}
    with chromium() as browser, TemporaryDirectory() as folder:
        for name in sys.argv[1:] or cases:
            cases[name](browser, Path(folder), lines)
    print_table(["Job", "Time", "Server or command, MB", "Largest worker, MB"], lines)


if __name__ == "__main__":
    main()
