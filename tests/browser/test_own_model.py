"""An engineer's way in: a notebook, ``show``, free text with many classes, and another host name."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import psutil
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

import ndcore as nd
from benchmarks.driving import serve
from tests.browser.visitor import wait_for
from tests.learners.test_text import csv, requests

ROOT = Path(__file__).parents[2]


def dashboards_on(port):
    commands = ((each, each.info["cmdline"] or []) for each in psutil.process_iter(["cmdline"]))
    return [each for each, words in commands if "--piped" in words and port in words]


def test_the_example_notebook_runs_and_its_slider_works_offline(browser, tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "own_model.ipynb", 4)
    NotebookClient(notebook, timeout=180, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.output_type != "execute_result"] == []
    live, *_, shown = (output.data for output in outputs)
    wait_for(lambda: not dashboards_on(shown["text/plain"].rpartition(":")[2]))

    with browser.new_context(offline=True) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.set_content(live["text/html"] * 2)
        first, second = (page.frame_locator("iframe").nth(n) for n in (0, 1))
        expect(first.locator("[data-chart=curves] .main-svg").first).to_be_visible(timeout=30_000)
        expect(first.get_by_test_id("recall")).to_have_text(re.compile(r"95\.\d%"))
        first.get_by_role("slider", name="β").press("Home")
        expect(first.get_by_test_id("size")).to_have_text("1.00")
        expect(second.get_by_test_id("recall")).to_have_text(re.compile(r"95\.\d%"))
        assert faults == []


def test_show_opens_the_analysis_and_ends_even_if_its_owner_is_killed(new_visitor):
    program = (
        "import ndcore as nd; from sklearn.naive_bayes import GaussianNB\n"
        "work = nd.analyse(nd.load_dataset('glass'), GaussianNB(), nd.RecallNeed(0.7))\n"
        "print(work.show(browser=False).url, f\"{work.scores['size']:.2f}\", flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        try:
            url, size = owner.stdout.readline().decode().split()
            visitor = new_visitor(url)
            visitor.open()
            expect(visitor.figure("size")).to_have_text(size)
            family = psutil.Process(owner.pid).children(recursive=True)
            visitor.page.goto("about:blank")
        finally:
            owner.kill()
    assert family
    wait_for(lambda: not any(each.is_running() and each.status() != "zombie" for each in family))


def test_many_classes_are_ranked_searched_and_lead_to_their_rows(visitor):
    work = nd.analyse(nd.load_dataset("yeast"), beta=2)
    some = work.sets[~work.sets.all(axis=1)]
    both = some.T.astype(int) @ some
    visitor.open("/?dataset=yeast&beta=2")
    visitor.click_chart("pairs", 10, 0)
    visitor.sees(f"{np.triu(both, 1).max():,} answers: ")
    visitor.pick("Find a class", "POX")
    wait_for(lambda: all(pair.startswith("POX") for pair in visitor.drawn("pairs", "layout.yaxis.ticktext")))
    visitor.pick("List the rows", "POX is missed")
    pox = work.names.index("POX")
    visitor.sees(f"{np.sum(~work.sets[work.post.y == pox, pox])} answers: POX is missed")


def test_free_text_is_uploaded_and_typed(visitor):
    visitor.open("/data")
    visitor.use(csv(requests(300)))
    visitor.go("Predict")
    box = visitor.page.get_by_role("textbox", name="text", exact=True)
    for text, answer in (("my flight and hotel", "travel"), ("a stolen card, blocked pin", "card")):
        box.fill(text)
        box.blur()
        visitor.sees(f"the answer is “{answer}”")


@pytest.mark.parametrize("told", [True, False])
def test_streamlit_run_under_another_host_name_works_or_says_how(browser, new_visitor, told):
    hosts = ["--server.allowedHosts", "sets.localhost"] * told
    run = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.headless", "true")
    with serve((*run, *hosts, "--browser.serverAddress", "localhost", "--server.port")) as server:
        url = server.url.replace("127.0.0.1", "sets.localhost")
        if told:
            (visitor := new_visitor(url)).open("/?beta=2")
            visitor.has_beta("2")
            visitor.page.goto("about:blank")
        else:
            with browser.new_page() as page:
                assert page.goto(url).status == 403
                expect(page.locator("body")).to_contain_text("--server.allowedHosts sets.localhost")
