"""The static site, from a disk and from a plain web server."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import ndcore as nd
from ndcore.cli import main
from ndcore.scenes.lessons import LESSONS
from tests.browser.lessons import drag_the_case, fits_the_screen, play_a_round, shows_no_answer
from tests.browser.visitor import Visitor


class Reader(Visitor):
    def settle(self):
        self.page.wait_for_function(
            "[...document.querySelectorAll('[data-chart]')].every(chart => chart.data)"
        )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home work") / "site"
    assert main(["site", str(folder)]) == 0
    return folder


@pytest.fixture
def reader(browser, site):
    reader = Reader(browser, site.as_uri(), viewport={"width": 1280, "height": 720})
    reader.page.on("console", lambda message: message.type == "error" and reader.faults.append(message.text))
    yield reader
    assert reader.leave() == []


def test_every_link_of_the_first_page_draws_its_charts(reader, site):
    reader.open("/index.html")
    links = set(
        reader.page.locator("a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    )
    assert links == {page.name for page in site.glob("*.html")}
    for link in sorted(links - {"index.html"}):
        reader.open(f"/{link}")
        expect(reader.page.locator("[data-chart] .main-svg").first).to_be_visible()


def test_the_lessons_fit_a_projector_and_keep_their_answers_back(reader):
    reader.open("/lesson-1.html?present=1")
    for number, lesson in LESSONS.items():
        shows_no_answer(reader, lesson)
        reader.answer(lesson)
        fits_the_screen(reader, number)
        reader.page.locator("#question a").click()
        reader.page.wait_for_load_state()


def test_the_case_and_the_round_need_no_server(reader):
    reader.open("/lesson-1.html")
    drag_the_case(reader)
    reader.page.reload()
    reader.has_beta("1")
    reader.open("/lesson-6.html")
    reader.answer(LESSONS[6])
    play_a_round(reader)


def test_one_odd_point_takes_from_the_papers_region_what_a_few_errors_bring_back(reader):
    reader.open("/lesson-5.html")
    reader.answer(LESSONS[5])
    certain = []
    for choice in ("As drawn", "Add one B point", "Allow a few errors"):
        reader.press(choice, role="radio")
        certain.append(float(reader.figure("certain").inner_text()[:-1]))
    assert certain[1] < min(certain[0], certain[2]) - 5


def test_a_web_host_serves_the_librarys_numbers_under_any_path(browser, site):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        reader = Reader(browser, f"http://127.0.0.1:{host.server_port}/site")
        reader.open("/explore-yeast.html?beta=2")
        reader.shows_scores(nd.analyse(nd.load_dataset("yeast"), beta=2).scores)
        assert reader.leave() == []
        host.shutdown()


def test_a_folder_with_other_files_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("My own page")
    assert main(["site", str(tmp_path)]) == 2
    assert "holds other files" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My own page"]
