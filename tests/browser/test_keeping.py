"""A visitor's work outlives a reload, a sleep and a lesson, and a saved file outlives the server."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

import ndcore as nd
from benchmarks.driving import APP, free_port, serve
from tests.analysis.test_checking import ward

OLD, NEW = (ward(n, seed).to_csv(index=False) for n, seed in ((400, 0), (600, 1)))


def test_a_reload_keeps_the_upload_and_its_settings_until_they_are_forgotten(visitor, new_visitor):
    visitor.open("/data")
    visitor.use(OLD)
    visitor.go("Explore")
    visitor.type_beta(2.5)
    for _ in range(2):
        visitor.page.reload()
        visitor.has_beta("2.5")
        visitor.shows_scores(nd.analyse(nd.read_dataset(OLD.encode()), beta=2.5).scores)
    token = visitor.page.evaluate("JSON.parse(sessionStorage.ndcore).token")
    assert not any(
        token in text for text in (visitor.page.url, *visitor.requests, str(visitor.context.cookies()))
    )
    other = visitor.context.new_page()
    other.goto(visitor.url + "/data")
    expect(other.get_by_test_id("stMain")).to_contain_text("In use: Vehicle")
    visitor.page.bring_to_front()
    visitor.press("Forget my files")
    visitor.sees("Your files and edits are forgotten")
    expect(visitor.slider).to_have_count(0)
    visitor.press("Go on with the bundled data")
    visitor.page.reload()
    visitor.settle()
    visitor.go("Data")
    visitor.sees("In use: Vehicle")


def test_a_lesson_gives_the_work_back(visitor):
    visitor.open("/data")
    visitor.use(OLD)
    visitor.go("Explore")
    visitor.type_beta(3)
    visitor.open("/bands?lesson=2")
    visitor.sees("1/3")
    visitor.go("Explore")
    visitor.has_beta("3")
    visitor.shows_scores(nd.analyse(nd.read_dataset(OLD.encode()), beta=3).scores)


def test_choose_save_restart_predict_and_check(new_visitor, tmp_path):
    port = free_port()
    with serve(port=port) as first:
        visitor = new_visitor(first.url)
        visitor.open("/data")
        visitor.use(OLD)
        visitor.go("Choose β")
        visitor.tap("Save and download")
        visitor.press("Add a note")
        visitor.page.get_by_label("Your note").fill("Agreed on <b>Monday</b>")
        expect(visitor.page.get_by_role("button", name="Save the analysis")).to_have_count(0)
        visitor.press("Keep this note")
        saved = visitor.download("Save the analysis")
    work = nd.analyse(nd.read_dataset(OLD.encode()), need=nd.RecallNeed(0.95))
    assert nd.load(saved).decision == work.decision
    with serve(port=port) as second:
        visitor.sees("Your files and edits are gone")
        visitor.go("Predict")
        visitor.sees("Your files and edits are gone")
        expect(visitor.page.get_by_test_id("stMain")).not_to_contain_text("van")
        visitor.go("Data")
        visitor.use(saved, "ward.ndcore")
        visitor.sees("Agreed on <b>Monday</b>")
        visitor.go("Predict")
        visitor.upload(NEW, "march.csv")
        answers = pd.read_csv(io.BytesIO(visitor.download("(CSV)")))
        assert answers["answer"].tolist() == work.predict(NEW.encode())["answer"].tolist()
        visitor.go("Check")
        visitor.upload(NEW, "march.csv")
        visitor.sees("Recall holds.")
        visitor.upload(ward(600, 2, shift=2).to_csv(index=False), "april.csv")
        visitor.sees("Recall is below the target.")
        visitor.sees("of 1,200 cases")
        visitor.sees("1 column moved: 'marker'")
        visitor.tap("Save the analysis with this check, or download its report")
        (file := tmp_path / "checked.ndcore").write_bytes(visitor.download(re.compile("Save the analysis$")))
        # Nothing is trained: the one job for this file is the report's search for weak spots.
        jobs = [line for line in second.log.read_text().splitlines() if "started" in line]
        assert ["weak spots" in job for job in jobs if "vehicle" not in job] == [True]
        visitor.page.close()
    with serve((*APP[:-1], str(file), "--port")) as third:
        colleague = new_visitor(third.url)
        colleague.open("/check")
        colleague.sees("of 1,200 cases")
        student = new_visitor(third.url)
        student.open("/?dataset=iris&beta=2")
        student.has_beta("2")


def test_after_a_restart_the_first_click_and_download_work(new_visitor):
    port = free_port()
    with serve(port=port) as first:
        visitor = new_visitor(first.url)
        visitor.open("/?dataset=iris")
        visitor.type_beta(2)
    expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    with serve(port=port):
        expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(1)
        visitor.page.wait_for_timeout(500)
        visitor.settle()
        visitor.has_beta("2")
        visitor.tap("Save and download")
        assert (
            nd.load(visitor.download("Save the analysis")).scores
            == nd.analyse(nd.load_dataset("iris"), beta=2).scores
        )


def test_the_report_moves_offline_and_prints_without_its_controls(visitor, tmp_path):
    visitor.open("/?dataset=glass&beta=2")
    visitor.tap("Save and download")
    (file := tmp_path / "report.html").write_bytes(visitor.download("Report"))
    visitor.context.set_offline(True)
    visitor.page.goto(file.as_uri())
    visitor.has_beta("2")
    visitor.slider.press("Home")
    visitor.shows_scores(nd.analyse(nd.load_dataset("glass"), beta=0).scores)
    visitor.page.emulate_media(media="print")
    expect(visitor.slider).to_be_hidden()
