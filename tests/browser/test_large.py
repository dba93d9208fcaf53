"""The offer of a better model, large downloads, jobs that cannot fit, and what crosses the network."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import ndcore as nd
from benchmarks.driving import serve
from benchmarks.estimates import mixed_table
from benchmarks.memory import probabilities_file
from benchmarks.traffic import count_bytes
from ndcore.data.reading.limits import MAX_UPLOAD_BYTES
from tests.analysis.test_offer import rings
from tests.browser.visitor import wait_for


@pytest.fixture(scope="module")
def host():
    with serve(NDCORE_BLEND_SECONDS="120", NDCORE_MEMORY_GB="0.6") as running:
        yield running
        assert "Traceback" not in running.log.read_text()


def as_csv(data):
    return data.X.assign(label=data.y).to_csv(index=False)


def test_the_blend_is_offered_after_the_quick_result_and_taken_without_training_again(new_visitor, host):
    visitor, data = new_visitor(host.url), nd.read_dataset(as_csv(rings()).encode())
    quick, slow = (nd.analyse(data, name, nd.RecallNeed(), folds=3) for name in ("logistic", "blend"))
    visitor.open("/data?folds=3")
    visitor.use(as_csv(rings()))
    visitor.go("Choose β")
    place = visitor.slider.bounding_box()
    visitor.page.get_by_role("button", name="Use the blend").wait_for()
    visitor.sees(f"{slow.scores['size']:.2f} classes per answer instead of {quick.scores['size']:.2f}")
    visitor.shows_scores(quick.scores)
    assert visitor.slider.bounding_box() == place
    visitor.press("Use the blend")
    visitor.shows_scores(slow.scores)
    expect(visitor.page.get_by_role("button", name="Use the blend")).to_have_count(0)
    started = [line for line in host.log.read_text().splitlines() if line.startswith("started ('testing'")]
    assert sum("'blend'" in line for line in started) == 1


def test_a_declined_offer_stays_away_after_a_reload(new_visitor, host):
    visitor = new_visitor(host.url)
    visitor.open("/?dataset=xor&folds=2")
    visitor.press("No, thanks")
    visitor.page.reload()
    expect(visitor.figure("recall")).to_be_visible()
    visitor.go("Choose β")
    expect(visitor.page.get_by_role("button", name="Use the blend")).to_have_count(0)


def test_training_that_cannot_fit_is_refused_with_a_sample_that_does(new_visitor, host):
    visitor = new_visitor(host.url)
    visitor.open("/data?learner=nb&folds=2")
    visitor.use(as_csv(mixed_table(60_000, 4, 0, 0, 400)))
    visitor.go("Explore")
    visitor.sees("a job may take 600 MB")
    expect(visitor.page.get_by_role("button", name="Train anyway")).to_have_count(0)
    visitor.press("Use a sample of 20,000 rows")
    visitor.sees("rows of a sample")


def test_a_large_workbook_is_a_job_that_can_be_cancelled(visitor, server, tmp_path):
    path = probabilities_file(tmp_path / "wide.parquet", 6000, 100)
    visitor.open("/data")
    visitor.use(path.read_bytes(), path.name)
    visitor.go("Explore")
    visitor.press("Save and download", role="tab")
    visitor.page.get_by_role("button", name="Prepare every row's answer (Excel)").click()
    visitor.press("Cancel")
    wait_for(lambda: "stopped ('file'" in server.log.read_text())
    visitor.press("Start again")
    sheet = pd.read_excel(io.BytesIO(visitor.download("Every row's answer (Excel)")), engine="openpyxl")
    assert np.array_equal(sheet["size"], nd.predict_sets(nd.read_posteriors(path).proba).sum(axis=1))
    visitor.type_beta(2)
    expect(visitor.page.get_by_role("button", name="Prepare every row's answer (Excel)")).to_be_visible()
    visitor.type_beta(1)
    visitor.settle()
    expect(visitor.page.get_by_role("button", name="Prepare every row's answer (Excel)")).to_be_visible()


def test_an_upload_past_the_limit_is_turned_away_with_the_reason(visitor, tmp_path):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_UPLOAD_BYTES + 1)
    visitor.open("/data")
    visitor.page.locator("input[type=file]").set_input_files(path)
    expect(visitor.page.get_by_test_id("stFileChip")).to_have_attribute("aria-invalid", "true")
    said = visitor.page.get_by_test_id("stFileUploader").evaluate(
        "e => getComputedStyle(e, '::after').content"
    )
    assert f"An upload may have {MAX_UPLOAD_BYTES // 10**6} MB" in said


def test_a_touch_of_the_page_while_a_file_is_read_does_not_lose_it(visitor):
    visitor.open("/data")
    wide = {
        "name": "wide.csv",
        "mimeType": "text/csv",
        "buffer": as_csv(mixed_table(60, 30_000, 0, 0, 3)).encode(),
    }
    visitor.page.locator("input[type=file]").set_input_files(wide)
    visitor.page.get_by_text("Reading the file…").wait_for()
    visitor.page.get_by_text("Present", exact=True).click()
    expect(visitor.page.get_by_role("button", name="Use this file")).to_be_visible()


def test_a_first_load_and_a_click_on_the_map_stay_small(visitor):
    sizes = count_bytes(visitor.page)
    visitor.open("/")
    assert 1e6 < sum(sizes) < 3e6
    visitor.open("/regions?map=answers")
    sizes.clear()
    visitor.click_chart(
        "sets", *(np.mean(visitor.drawn("sets", f"layout.{a}axis.range")) + 0.31 for a in "xy")
    )
    visitor.sees("Added a point")
    assert 1e4 < sum(sizes) < 1e5
