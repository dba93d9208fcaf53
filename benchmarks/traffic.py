"""What crosses the network: a first load, and a click on each map, beside an earlier version."""

from functools import partial
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.driving import chromium, serve, settle
from benchmarks.history import ROOT, checked_out
from benchmarks.pages import CHARTS, time_to_rest
from benchmarks.timing import print_table, show_time

MEGABITS, EARLIER = 5, "3192bf9"
MAPS = ("/regions", "/regions?map=answers", "/regions?dataset=vehicle&map=answers")


def count_bytes(page: Page) -> list[int]:
    """A list that gains the size of each response as it was sent, and of each message before compression."""
    sizes: list[int] = []
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame))))
    return sizes


def slow_down(page: Page) -> None:
    slow: dict[str, Any] = {"offline": False, "latency": 20, "uploadThroughput": -1}
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", slow | {"downloadThroughput": MEGABITS * 1e6 / 8})


def first_load(slow: bool, browser: Browser, url: str) -> tuple[float, float]:
    """The bytes received, and the seconds until the first chart."""
    with browser.new_context() as context:
        sizes = count_bytes(page := context.new_page())
        if slow:
            slow_down(page)
        page.goto(url)
        page.locator(f"{CHARTS} .main-svg").first.wait_for(timeout=120_000)
        seconds = page.evaluate("performance.now() / 1000")
        settle(page)
        return sum(sizes), seconds


def map_click(path: str, slow: bool, browser: Browser, url: str) -> tuple[float, float]:
    """The bytes received, and the seconds until the map is at rest."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        sizes, sent, times = count_bytes(page := context.new_page()), [], []
        if slow:
            slow_down(page)
        page.goto(url + path)
        (plot := page.locator(".nsewdrag").first).wait_for(timeout=120_000)
        settle(page)
        for turn in range(7):
            sizes.clear()
            # No click repeats an earlier one, whose result would be cached.
            click = partial(plot.click, position={"x": 60 + 30 * turn, "y": 150 + 20 * slow}, force=True)
            times.append(time_to_rest(page, "pointerup", CHARTS, click))
            sent.append(sum(sizes))
        return median(sent), median(times)


def main() -> None:
    jobs = {"First load": partial(first_load)}
    jobs |= {f"A click on `{path}`": partial(map_click, path) for path in MAPS}
    lines = {name: [name] for name in jobs}
    with chromium() as browser, checked_out(EARLIER) as earlier:
        for folder in (ROOT, earlier):
            with serve(PYTHONPATH=str(folder), NDCORE_BLEND_SECONDS="0") as server:
                for name, job in jobs.items():
                    (size, slowly), (_, locally) = (job(slow, browser, server.url) for slow in (True, False))
                    lines[name] += [f"{size / 1e3:,.0f} kB", show_time(slowly), show_time(locally)]
    heads = [f"At {MEGABITS} Mbit/s", "Locally"]
    print_table(["Job", "Received", *heads, f"At {EARLIER}: received", *heads], list(lines.values()))


if __name__ == "__main__":
    main()
