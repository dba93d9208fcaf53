"""What a person does on a page, in their terms."""

import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.driving import settle

expect.set_options(timeout=30_000)


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Visitor:
    def __init__(self, browser, url, **options):
        self.url = url
        self.context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        self.page = self.context.new_page()
        self.page.set_default_timeout(90_000)
        self.requests, self.sent, self.faults = [], [], []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on(
            "websocket", lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame))
        )

    def leave(self):
        if not self.page.is_closed():
            self.faults += self.page.get_by_test_id("stException").all_inner_texts()
        self.context.close()
        host = "/".join(self.url.split("/")[:3])
        return self.faults + [
            url for url in self.requests if not url.startswith((host, "blob:", "data:", "file:"))
        ]

    def settle(self):
        settle(self.page)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    def open(self, path="/"):
        self.page.goto(self.url + path)
        self.page.locator("h1").wait_for()
        self.settle()

    def go(self, title):
        heading = self.page.locator("h1").inner_text()
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        expect(self.page.locator("h1")).not_to_have_text(heading)
        self.settle()

    def press(self, name, role="button", exact=False):
        self.page.get_by_role(role, name=name, exact=exact).first.click()
        self.settle()

    def tap(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def pick(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        self.page.wait_for_timeout(100)  # A scroll would close the list.
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()
        self.page.evaluate("document.activeElement.blur()")  # Closes a list that takes several.

    def enter(self, label, value):
        field = self.page.get_by_label(label, exact=True).first
        field.fill(str(value))
        field.press("Enter")
        self.settle()

    def upload(self, content, name="mine.csv"):
        raw = content.encode() if isinstance(content, str) else content
        self.page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": raw}
        )
        expect(
            self.page.get_by_test_id("stMain").locator("p[class^=nd-]", has_text=name).first
        ).to_be_visible()
        self.settle()

    def use(self, content, name="mine.csv"):
        self.upload(content, name)
        self.press("Use this file")

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).click()
        return Path(download.value.path()).read_bytes()

    def sees(self, text):
        expect(self.page.get_by_test_id("stMain")).to_contain_text(text)

    def figure(self, name):
        return self.page.get_by_test_id(name).first

    def shows_scores(self, scores):
        for name in ("recall", "precision", "f1"):
            expect(self.figure(name)).to_have_text(f"{scores[name]:.1%}")
        expect(self.figure("size")).to_have_text(f"{scores['size']:.2f}")

    @property
    def slider(self):
        return self.page.get_by_role("slider", name="β", exact=True)

    def has_beta(self, text):
        expect(self.slider).to_have_attribute("aria-valuetext", text)

    def type_beta(self, beta):
        self.enter("Type a value for beta", beta)

    @contextmanager
    def dragging(self, place, name="β"):
        """Hold a slider at this place, which is β up to 4. It is released when the block ends."""
        slider = self.page.get_by_role("slider", name=name, exact=True)
        slider.scroll_into_view_if_needed()
        box, mouse = slider.bounding_box(), self.page.mouse
        low, high = (float(slider.get_attribute(end)) for end in ("min", "max"))

        def at(value):
            return box["x"] + 8 + (box["width"] - 16) * (value - low) / (high - low), box["y"] + box[
                "height"
            ] / 2

        mouse.move(*at(float(slider.input_value())))
        mouse.down()
        mouse.move(*at(place), steps=4)
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        yield
        mouse.up()
        self.settle()

    def chart(self, name):
        return self.page.locator(f"[data-chart={name}]").first

    def drawn(self, name, expression):
        """A value of the figure that Plotly holds, such as ``data[0].y``."""
        return self.chart(name).evaluate(f"chart => chart.{expression}")

    def spot(self, name, x, y):
        """Where a point of a chart is on the screen."""
        self.chart(name).scroll_into_view_if_needed()
        box = self.chart(name).locator(".nsewdrag").first.bounding_box()
        (left, right), (bottom, top) = (self.drawn(name, f"layout.{axis}axis.range") for axis in "xy")
        return (
            box["x"] + box["width"] * (x - left) / (right - left),
            box["y"] + box["height"] * (top - y) / (top - bottom),
        )

    def click_chart(self, name, x, y, **options):
        self.page.mouse.click(*self.spot(name, x, y), **options)
        self.settle()

    def drag_chart(self, name, start, end):
        self.page.mouse.move(*self.spot(name, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.spot(name, *end), steps=4)
        self.page.mouse.up()
        self.settle()

    def touch(self, *places):
        """Put a finger down at the first place on the screen, and lift it at the last."""
        screen = self.context.new_cdp_session(self.page)
        for kind, (x, y) in zip(["touchStart", *["touchMove"] * len(places)], places, strict=False):
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.page.wait_for_timeout(300)
        self.settle()

    def answer(self, lesson):
        self.press(lesson.choices[lesson.right], role="radio", exact=True)
