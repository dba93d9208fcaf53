"""What crosses the network: a first load, and a click on each map."""

from functools import partial
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.driving import chromium, serve, settle
from benchmarks.pages import CHARTS, time_to_rest
from benchmarks.timing import print_table, show_time

MEGABITS = 5
MAPS = ("/regions", "/regions?map=answers", "/regions?dataset=vehicle&map=answers")


def count_bytes(page: Page) -> list[int]:
    """A list that gains the size of each response as it was sent, and of each message before compression."""
    sizes: list[int] = []
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame))))
    return sizes


def first_load(browser: Browser, url: str) -> list[str]:
    with browser.new_context() as context:
        sizes = count_bytes(page := context.new_page())
        slow: dict[str, Any] = {"offline": False, "latency": 20, "uploadThroughput": -1}
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", slow | {"downloadThroughput": MEGABITS * 1e6 / 8})
        page.goto(url)
        page.locator(f"{CHARTS} .main-svg").first.wait_for(timeout=120_000)
        seconds = page.evaluate("performance.now() / 1000")
        settle(page)
        return [f"First load, at {MEGABITS} Mbit/s", f"{sum(sizes) / 1e6:.2f} MB", show_time(seconds)]


def map_click(browser: Browser, url: str, path: str) -> list[str]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        sizes, sent, times = count_bytes(page := context.new_page()), [], []
        page.goto(url + path)
        (plot := page.locator(".nsewdrag").first).wait_for()
        settle(page)
        for turn in range(7):
            sizes.clear()
            click = partial(plot.click, position={"x": 60 + 30 * turn, "y": 150}, force=True)
            times.append(time_to_rest(page, "pointerup", CHARTS, click))
            sent.append(sum(sizes))
        return [f"A click on `{path}`", f"{median(sent) / 1e3:.0f} kB", show_time(median(times))]


def main() -> None:
    with chromium() as browser, serve() as server:
        lines = [first_load(browser, server.url), *(map_click(browser, server.url, path) for path in MAPS)]
    print_table(["Job", "Received", "Time"], lines)


if __name__ == "__main__":
    main()
