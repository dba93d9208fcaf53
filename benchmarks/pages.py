"""The dashboard in Chromium, beside plain Streamlit apps."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

import ndcore as nd
from benchmarks.driving import APP, chromium, serve, settle
from benchmarks.timing import print_table, show_time
from ndcore.analysis.builtin import builtin_origin, load_builtin
from ndcore.analysis.maps import MapAnalysis
from ndcore.analysis.pairs import choose_pair
from ndcore.analysis.specification import Specification
from ndcore.plots.chart import Chart
from ndcore.scenes.bands import band_scene
from ndcore.scenes.explore import explore_scene
from ndcore.scenes.maps import set_scene

ROUNDS = 11
CHARTS = ".js-plotly-plot"
# From the event to the end of the frame that follows the last change inside ``scope``.
_WATCH = """([event, scope]) => {
  window.watcher?.disconnect();
  window.began = window.ended = null;
  addEventListener(event, (e) => (began = e.timeStamp), { capture: true, once: true });
  window.watcher = new MutationObserver((changes) => {
    const inside = (node) => (node.closest ? node : node.parentElement)?.closest(scope);
    if (!began || !changes.some((change) => inside(change.target))) return;
    const end = () => (ended = performance.now());
    requestAnimationFrame(() => scheduler.postTask(end, { priority: "user-blocking" }));
  });
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
}"""


def plain_command(figures: Path | None = None) -> tuple[str, ...]:
    script = str(Path(__file__).with_name("plain_app.py"))
    private = ("--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    return (
        sys.executable,
        "-m",
        "streamlit",
        "run",
        script,
        *([str(figures)] if figures else []),
        *private,
        "--server.port",
    )


def time_to_rest(page: Page, event: str, scope: str, act: Callable[[], object]) -> float:
    page.evaluate(_WATCH, [event, scope])
    act()
    page.wait_for_function("ended && performance.now() - ended > 500", polling=100)
    settle(page, 50)
    return float(page.evaluate("(ended - began) / 1000"))


@contextmanager
def opened(browser: Browser, url: str) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.goto(url)
        page.locator(f"{CHARTS} .main-svg").first.wait_for()
        yield page


def slider_times(page: Page, ours: bool) -> tuple[float, float]:
    """The medians from a key going down to redrawn charts, and from its release to a page at rest."""
    settle(page)
    (page.get_by_role("slider", name="β", exact=True) if ours else page.get_by_role("slider")).focus()
    down, up = partial(page.keyboard.down, "ArrowRight"), partial(page.keyboard.up, "ArrowRight")
    if not ours:
        press = partial(page.keyboard.press, "ArrowRight")
        return (median(time_to_rest(page, "keydown", CHARTS, press) for _ in range(ROUNDS)),) * 2
    times = [
        (time_to_rest(page, "keydown", CHARTS, down), time_to_rest(page, "keyup", "[data-testid=stApp]", up))
        for _ in range(ROUNDS)
    ]
    return median(move for move, _ in times), median(release for _, release in times)


def rival_charts() -> dict[str, Sequence[Chart]]:
    """The live charts that each page opens on."""
    vehicle, letter = (nd.analyse(nd.load_dataset(name)) for name in ("vehicle", "letter"))
    gaussians, discs = (
        nd.Analysis(load_builtin(origin), Specification(), origin)
        for origin in map(builtin_origin, ("gaussians", "discs"))
    )
    return {
        "/": explore_scene(vehicle.post, nd.Decision()).charts,
        "/?dataset=letter": explore_scene(letter.post, nd.Decision()).charts,
        "/bands": band_scene(gaussians, choose_pair(gaussians)).charts,
        "/regions?map=answers": set_scene(MapAnalysis(discs)).charts,
    }


def drags(browser: Browser, url: str, rerun: float) -> None:
    rows = []
    for path, charts in rival_charts().items():
        with TemporaryDirectory() as folder:
            file = Path(folder) / "figures.json"
            file.write_text(json.dumps([[chart.at(stop) for chart in charts] for stop in range(41)]))
            with serve(plain_command(file)) as server, opened(browser, server.url) as page:
                plain = slider_times(page, ours=False)[0]
        with opened(browser, url + path) as page:
            move, release = slider_times(page, ours=True)
        rows.append(
            [
                f"`{path}`",
                *map(show_time, (move, plain)),
                f"{plain / move:.1f}×",
                show_time(release),
                f"{release / rerun:.1f}",
            ]
        )
    print_table(["Page", "Slider move", "Plain Streamlit", "Faster by", "Release", "÷ one-chart rerun"], rows)


def page_changes(browser: Browser, url: str, rerun: float) -> None:
    with opened(browser, url) as page:
        links = page.get_by_test_id("stTopNavLink")
        titles = [title for title in dict.fromkeys(links.all_inner_texts()) if title]
        times: dict[str, list[float]] = {title: [] for title in titles}
        for title in [*titles[1:], titles[0]] * 6:
            link = links.filter(has_text=title).first
            times[title].append(time_to_rest(page, "click", "[data-testid=stMain]", link.click))
    rows = [
        [title, show_time(t[0]), show_time(median(t[1:])), f"{median(t[1:]) / rerun:.1f}"]
        for title, t in times.items()
    ]
    print_table(["Change to page", "First time", "Cached", "÷ one-chart rerun"], rows)


def start(browser: Browser, command: Sequence[str]) -> float:
    with serve(command) as server, opened(browser, server.url):
        return time.perf_counter() - server.started


def starts(browser: Browser) -> None:
    ours, plain = map(
        median, zip(*[(start(browser, APP), start(browser, plain_command())) for _ in range(7)], strict=True)
    )
    print_table(
        ["Start to the first chart", "One-chart app", "Ratio"],
        [[show_time(ours), show_time(plain), f"{ours / plain:.2f}"]],
    )


def main() -> None:
    with chromium() as browser:
        starts(browser)
        with serve(plain_command()) as server, opened(browser, server.url) as page:
            rerun = slider_times(page, ours=False)[0]
        print(f"A rerun of the one-chart app takes {show_time(rerun)}.\n")
        # A trial of the blend would run beside the plain app too, and slow both.
        with serve(NDCORE_BLEND_SECONDS="0") as server:
            drags(browser, server.url, rerun)
            page_changes(browser, server.url, rerun)


if __name__ == "__main__":
    main()
