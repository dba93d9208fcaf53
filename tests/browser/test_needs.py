"""An expert states needs by class, looks for who is served worse, and asks why."""

import re

from playwright.sync_api import expect

import ndcore as nd
from tests.analysis.test_subgroups import TABLE

VEHICLE = nd.analyse(nd.load_dataset("vehicle"))


def click_row(visitor, row):
    grid = visitor.page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    visitor.page.wait_for_timeout(300)
    box = grid.bounding_box()
    visitor.page.mouse.click(box["x"] + 60, box["y"] + 35 * row + 52, delay=80)
    visitor.settle()


def test_a_target_for_a_class_and_a_limit_on_the_size_make_one_need(visitor):
    visitor.open("/choose")
    visitor.pick("For", "saab")
    visitor.enter("Target for saab", 99)
    visitor.press("Longest answer and rule")
    visitor.pick("Never more than", "2 classes")
    work = VEHICLE.revised(need=nd.RecallNeed(0.95, classes={"saab": 0.99}), max_size=2)
    for _ in range(2):
        visitor.shows_scores(work.scores)
        visitor.sees(
            re.compile(r"It finds 99\.\d% of “saab”\. Against 95% overall alone .* recall falls for “")
        )
        visitor.page.reload()


def test_a_cost_for_one_class(visitor):
    visitor.open("/choose?need=cost")
    visitor.pick("A cost of its own for", "van")
    visitor.enter("Missing van costs", 2000)
    visitor.shows_scores(
        VEHICLE.revised(need=nd.MissCostNeed(dict.fromkeys(VEHICLE.names, 200) | {"van": 2000}, 30)).scores
    )
    visitor.go("Bands")
    visitor.sees("The model says “both”")


def test_another_rule_becomes_the_decision_and_one_click_brings_beta_back(visitor):
    visitor.open("/compare")
    visitor.press("Rules", role="tab")
    visitor.sees(re.compile("does best.*noise"))
    visitor.pick("Answer with the rule", "RAPS")
    visitor.shows_scores(VEHICLE.revised(need=nd.RecallNeed(0.95), rule="raps").scores)
    visitor.go("Predict")
    visitor.sees("(RAPS)")
    visitor.open("/bands?dataset=vehicle&rule=raps&follow=1")
    visitor.press("Bring the β slider back")
    visitor.has_beta("1")


def test_a_weak_site_is_found_follows_the_slider_and_is_tested_apart(visitor):
    visitor.open("/data")
    visitor.use(TABLE.drop(columns="day").to_csv(index=False))
    visitor.go("Choose β")
    visitor.sees("Where site is C")
    visitor.pick("Recall by", "site")
    before, sent = visitor.drawn("by-recall", "data[2].x"), len(visitor.sent)
    slider = visitor.slider.first
    slider.focus()
    visitor.page.keyboard.down("Home")
    visitor.page.wait_for_function(
        "x => document.querySelector('[data-chart=by-recall]').data[2].x[2] < x", arg=before[2] - 0.2
    )
    assert len(visitor.sent) == sent
    visitor.page.keyboard.up("Home")
    visitor.press("Will it hold elsewhere?", role="tab")
    visitor.pick("Test on each site", "site")
    visitor.sees("The lowest is C")
    visitor.press("Save and download", role="tab")
    report = visitor.download("Report (HTML)").decode()
    assert "Recall by site" in report and "The lowest is C" in report


def test_a_listed_row_opens_its_case_and_is_remembered(visitor):
    visitor.open("/choose")
    visitor.press("Rows whose answer changes", role="tab")
    click_row(visitor, 1)
    expect(visitor.chart("pulls")).to_be_visible()
    opened = re.search(
        r"Row (\d+)\. Its true class is \w+", visitor.page.get_by_test_id("stMain").inner_text()
    )
    visitor.go("Explore")
    visitor.press("One row, step by step", role="tab")
    visitor.sees(opened[0])
    visitor.go("Predict")
    expect(visitor.page.get_by_label("Row", exact=True)).to_have_value(opened[1])
    expect(visitor.chart("losses")).to_have_count(0)


def test_an_uploaded_row_with_gaps_is_told_what_to_measure(visitor):
    new = nd.load_dataset("iris").X.iloc[[0, 149]].copy()
    new.iloc[1, 2:] = None
    visitor.open("/predict?dataset=iris&beta=4")  # Only from here on does the row get two classes.
    visitor.upload(new.to_csv(index=False), "new.csv")
    click_row(visitor, 1)
    visitor.sees(
        re.compile("petal_(length|width) (is the likeliest to give a single answer|would tell the most)")
    )
    visitor.sees("not causes")
