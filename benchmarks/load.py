"""A class of thirty browsers on one local server: errors, mixed-up data, repeated training and memory."""

import asyncio
import io
import random
import re
import shutil
import time
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import psutil
from playwright.async_api import Browser, FilePayload, Page, async_playwright, expect

import ndcore as nd
from benchmarks.driving import IDLE, QUIET, Server, serve
from benchmarks.timing import print_table, show_time

VISITORS, UPLOADERS, INTERACTIONS = 30, 10, 1000
PAGES = {
    "Explore": "What does β",
    "Bands": "With two",
    "Regions": "Where is",
    "Choose β": "Which β",
    "Predict": "What are",
}
LONG_JOB = "/?dataset=letter&learner=blend&repeats=10"
PATIENCE = 300_000


@dataclass
class Tally:
    server: Server
    begun: int = 0
    offered: set[int] = field(default_factory=set)
    seconds: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    memory: list[tuple[int, int, int]] = field(default_factory=list)

    def note_memory(self) -> None:
        process = psutil.Process(self.server.pid)
        self.cpu.append(sum(process.cpu_times()[:2]))
        workers = sum(child.memory_info().rss for child in process.children())
        self.memory.append((len(self.seconds), process.memory_info().rss >> 20, workers >> 20))


def own_table(visitor: int) -> bytes:
    """Its class names say whose it is."""
    rng = np.random.default_rng(visitor)
    y = rng.integers(3, size=2000)
    table = pd.DataFrame(rng.normal(size=(2000, 4)) + y[:, None]).round(3).add_prefix("x")
    return str(table.assign(kind=[f"owner{visitor}x{label}" for label in y]).to_csv(index=False)).encode()


def own_file(visitor: int) -> FilePayload:
    """Every other uploader brings a saved analysis of their table."""
    if visitor % 2:
        return {"name": "mine.csv", "mimeType": "text/csv", "buffer": own_table(visitor)}
    data = nd.read_dataset(own_table(visitor), name="mine.csv")
    nd.analyse(data, need=nd.RecallNeed(0.9)).save(file := io.BytesIO())
    return {"name": "mine.ndcore", "mimeType": "application/zip", "buffer": file.getvalue()}


async def go(page: Page, title: str, heading: str) -> None:
    await page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    await expect(page.locator("h1")).to_contain_text(heading)
    if title == "Regions":  # The other map has no β.
        await page.get_by_role("radio", name="Answers at β").click()
        await page.get_by_text("Lay the answers over U").wait_for()


async def act(page: Page, rng: random.Random, uploader: bool) -> None:
    action = rng.choice(["drag", "drag", "type", "page", "page", "page" if uploader else "data"])
    if action == "page":
        await go(page, *rng.choice(list(PAGES.items())))
    elif action == "data":
        name, box = rng.choice(["vehicle", "yeast", "vowel"]), page.get_by_role("combobox", name="Data set")
        await box.click()
        await box.fill(f"({name})")
        await page.get_by_role("option", name=f"({name})").click()
    else:
        before = re.findall(r"beta=([^&]*)", page.url)
        if action == "drag":
            await page.get_by_role("slider", name="β", exact=True).press("ArrowRight")
        else:
            await page.get_by_label("Type a value for beta").fill(f"{rng.uniform(0, 3):.4f}")
            await page.keyboard.press("Enter")
        await page.wait_for_url(lambda url: re.findall(r"beta=([^&]*)", url) != before)
    await page.wait_for_function(IDLE, polling=100)


async def arrive(browser: Browser, tally: Tally, visitor: int) -> Page:
    page = await (await browser.new_context(viewport={"width": 1366, "height": 768})).new_page()
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: tally.faults.append(str(error)))
    await page.goto(tally.server.url + ("/data" if visitor < UPLOADERS else "/"))
    if visitor < UPLOADERS:
        await page.locator("input[type=file]").set_input_files(own_file(visitor))
        await expect(page.get_by_test_id("stMain")).to_contain_text("Use this file")
        await page.get_by_role("button", name="Use this file").click()
        await expect(page.get_by_test_id("stMain")).to_contain_text("In use: mine")
        await go(page, "Explore", PAGES["Explore"])
    await expect(page.get_by_test_id("recall")).to_be_visible()
    return page


async def work(page: Page, tally: Tally, visitor: int) -> None:
    rng = random.Random(visitor)
    while tally.begun < INTERACTIONS:
        tally.begun += 1
        start = time.perf_counter()
        await act(page, rng, visitor < UPLOADERS)
        tally.seconds.append(time.perf_counter() - start)
        if len(tally.seconds) % 100 == 0:
            tally.note_memory()
        tally.faults += await page.locator("[data-testid=stException], .nd-error").all_inner_texts()
        if await page.get_by_role("button", name="Use the blend").count():
            tally.offered.add(visitor)
        owners = set(re.findall(r"owner(\d+)x", await page.locator("body").inner_text()))
        if owners - {str(visitor)}:
            tally.faults.append(f"Visitor {visitor} saw the data of {owners}.")
    await go(page, "Explore", PAGES["Explore"])
    if visitor < UPLOADERS:
        await expect(page.locator("[data-chart=classes]")).to_contain_text(f"owner{visitor}x0")


async def run(server: Server) -> Tally:
    tally = Tally(server)
    expect.set_options(timeout=PATIENCE)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        patient = await browser.new_page()
        await patient.goto(server.url + LONG_JOB)
        await patient.get_by_role("button", name="Train anyway").click()
        pages = await asyncio.gather(*(arrive(browser, tally, visitor) for visitor in range(VISITORS)))
        tally.note_memory()
        await asyncio.gather(*(work(page, tally, visitor) for visitor, page in enumerate(pages)))
        await expect(patient.get_by_test_id("stProgress")).to_be_visible()
        await browser.close()
    await asyncio.sleep(20)  # A closed tab keeps its jobs for 15 seconds.
    return tally


def main() -> None:
    with serve() as server:
        tally = asyncio.run(asyncio.wait_for(run(server), timeout=2400))
        log = server.log.read_text()
    trained = Counter(re.findall(r"^started (\('testing'.*)", log, re.MULTILINE))
    stopped = Counter(re.findall(r"^stopped (\('testing'.*)", log, re.MULTILINE))
    twice = [key for key, count in (trained - stopped).items() if count > 1]
    freed = any("'letter'" in key for key in stopped)
    faults = [*tally.faults, *re.findall(r"^Traceback.*(?:\n .*)*\n.*", log, re.MULTILINE)]
    header = [
        "Errors or mixed-up data",
        "Trainings",
        "Done twice",
        "Long job freed on closing",
        "Visitors who saw an offer",
        "Median wait",
        "95th percentile",
        "Server CPU an interaction",
    ]
    waits = map(show_time, [*np.quantile(tally.seconds, [0.5, 0.95]), np.ptp(tally.cpu) / INTERACTIONS])
    print_table(header, [[len(faults), trained.total(), len(twice), freed, len(tally.offered), *waits]])
    done, *memory = zip(*tally.memory, strict=True)
    print_table(["Interactions", *map(str, done)], [["Server, MB", *memory[0]], ["Workers, MB", *memory[1]]])
    if faults or twice or not freed:
        raise SystemExit("\n".join(["The load run failed.", *faults, *twice]))


if __name__ == "__main__":
    main()
