"""What the pages decide to show, without a browser."""

import re

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.analysis.upload import File, Upload
from ndcore.posteriors.reading import sample_probabilities
from ndcore.scoring.percent import percent

VEHICLE = nd.load_dataset("vehicle")
COSTS = "dataset=breast_cancer&need=cost&wrong=1000&pair=30&follow=1&alarm="


def test_choose_opens_with_its_need_in_force_and_predict_uses_it(tab):
    decision = nd.analyse(VEHICLE, need=nd.RecallNeed(0.95)).decision
    tab.open("/choose")
    assert float(tab.charts["choice"]["value"]) == decision.beta
    assert "Use this β" not in tab.buttons
    assert tab.query == {"dataset": "vehicle", "follow": "1"}
    assert f"Answers use {decision}." in tab.go("predict").text


@pytest.mark.parametrize("link", ["beta=1", "beta=2.5", "floors=0,3,0,0"])
def test_choose_keeps_a_beta_that_was_set_and_offers_the_need(tab, link):
    before = tab.open(f"/?{link}").shown("explore")["recall"]
    assert tab.go("choose").shown("choice")["recall"] == before
    assert "as you set it. Your need would put the true class in " in tab.text
    assert tab.press("Use this β").shown("choice")["recall"] == "95.2%"
    assert tab.query == {"dataset": "vehicle", "follow": "1"}


def test_moving_the_slider_ends_the_need_and_its_guarantee_but_keeps_the_floors(tab):
    tab.open("/choose?protect=1&guarantee=1")
    assert "95% recall for opel is a promise" in tab.text
    tab.move_slider(2)
    assert tab.query.keys() == {"dataset", "beta", "floors", "protect", "guarantee"}
    assert "Answers use β = 2" in tab.go("predict").text
    assert "no promise" in tab.text
    assert "is a promise" in tab.go("choose").press("Use this β").text


def test_a_need_stays_with_its_data_and_outlives_a_change_of_data(tab):
    assert "for opel" in tab.open("/choose?protect=1").go("bands").text
    tab.desk.settings.choose_data("yeast")
    assert tab.go("explore").shown("explore")["recall"] == "95.1%"


def test_a_claim_says_which_cases_it_is_for(tab):
    assert "95% recall for opel is an estimate" in tab.open("/predict?follow=1&protect=1").text
    assert "only for groups that are already" in tab.open("/choose?dataset=vowel&guarantee=1&grouped=0").text
    assert "needs 19 groups" in tab.open("/choose?dataset=vowel&guarantee=1").text
    assert "4.00 classes per answer (4.00 to 4.00)" in tab.open("/choose?recall=100").text


def test_the_way_to_remove_the_floors_comes_and_goes_with_them(tab):
    tab.open("/choose")
    assert "Remove the floors under β" not in tab.buttons
    tab.run(tab.app.multiselect[0].set_value([1]))
    assert re.search(r"Floors under β: [\d.]+ for opel", tab.text)
    tab.press("Remove the floors")
    assert "Remove the floors under β" not in tab.buttons
    assert "Floors under" not in tab.text


@pytest.mark.parametrize(("alarm", "edges"), [(50, "3.0% and 40.0%"), (100, "3.0% and 70.0%")])
def test_every_page_shows_the_decision_of_two_costs(tab, alarm, edges):
    post = nd.analyse(nd.load_dataset("breast_cancer")).post
    eta = post.proba[:, 1]
    cheapest = np.argmin([1000 * eta, np.full_like(eta, 30), alarm * (1 - eta)], axis=0)
    recall = percent(np.mean(np.where(post.y == 1, cheapest > 0, cheapest < 2)))
    tab.open(f"/?{COSTS}{alarm}")
    for page, chart in [("explore", "explore"), ("choose", "choice"), ("bands", "bands")]:
        assert tab.go(page).shown(chart)["recall"] == recall
        assert (tab.charts[chart]["scene"]["slider"] is None) == (alarm == 50)
    assert f"malignant is between {edges}" in tab.shown("bands")["sentence"]
    assert tab.open(f"/bands?{COSTS}{alarm}&plus=0").shown("bands")["recall"] == recall


def test_one_click_brings_the_slider_back(tab):
    assert tab.open(f"/regions?map=answers&{COSTS}50").charts["sets"]["scene"]["slider"] is None
    assert tab.press("Bring the β slider back").charts["sets"]["scene"]["slider"]


def test_ordered_classes_merge_with_their_neighbours(tab):
    tab.open("/choose?dataset=wine_quality&intervals=1&protect=0,5")
    assert "as “3 + 4”, “7 + 8”." in tab.text
    tab.press("Merge the rare classes")
    assert "for each of 3 + 4, 7 + 8" in tab.text
    assert "Answers are intervals" in tab.text
    before, link = tab.shown("choice"), "&".join(f"{name}={value}" for name, value in tab.query.items())
    assert tab.open(f"/choose?{link}").shown("choice") == before


def test_the_merged_class_is_the_protected_one_among_numbered_classes(tab):
    y = np.repeat(np.arange(1, 12), [40, 12, 12, *[40] * 8])
    table = pd.DataFrame({"x": y + np.random.default_rng(0).normal(size=len(y)), "class": y})
    tab.open("/choose?protect=1,2", upload=table.to_csv(index=False).encode())
    assert "for 2 + 3," in tab.press("Merge the rare classes").text


@pytest.mark.parametrize("repeats", [1, 2])
def test_a_listed_row_opens_on_the_same_answer(tab, repeats):
    answers = nd.analyse(VEHICLE, repeats=repeats).answers()
    listed = answers.query("true_class == 'van' and size == 2").iloc[-1]
    tab.open(f"/?repeats={repeats}").go("explore", **{"explore-tab": "One row, step by step"})
    for field in tab.app.main.number_input:
        field.set_value(int(listed["row" if field.label == "Row" else "repeat"]))
    tab.go("explore", **{"explore-tab": "One row, step by step"})
    assert f"“{listed['answer']}”" in tab.shown("row")["sentence"]
    assert ("in repeat 2 of 2" in tab.text) == (repeats == 2)


def test_files_with_other_rows_get_no_verdict(tab):
    whole = sample_probabilities()
    lines = whole.splitlines(keepends=True)
    sure = nd.read_posteriors(whole).proba.max(axis=1) > 0.8
    some = b"".join([lines[0], *np.array(lines[1:], dtype=object)[sure]])
    rival = Upload(File("some.csv", some, "some")).read(probabilities=True)
    tab.open("/", upload=whole).desk.rivals.append(rival)
    tab.go("compare")
    assert "there is no verdict" in tab.text
    assert "beyond the noise" not in tab.text


def test_compare_gives_each_learner_the_need_and_the_chosen_one_its_usual_figures(tab):
    figures = tab.open("/choose?learners=logistic,nb").shown("choice")
    for recalibrated in (False, True):
        tab.desk.settings.recalibrate = recalibrated
        lines = re.findall(r"<td>β = [^<]*</td><td>([^<]*)</td><td>([^<]*)</td>", tab.go("compare").text)
        assert [recall for recall, _ in lines] == ["95.2%", "95.2%"]
        assert recalibrated or lines[0][1] == figures["size"]


def test_a_data_sets_groups_are_used_unless_a_link_switches_them_off(tab):
    grouped = tab.open("/?dataset=vowel").shown("explore")["recall"]
    assert "with whole groups" in tab.text
    assert (
        float(tab.open("/?dataset=vowel&grouped=0").shown("explore")["recall"][:-1]) > float(grouped[:-1]) + 5
    )


def test_toys_open_on_the_papers_rule_and_tables_on_five_percent(tab):
    assert tab.open("/regions").charts["regions"]["scene"]["slider"] is None
    assert "Overlapping discs" in tab.charts["regions"]["caption"]
    chart = tab.open("/regions?dataset=sonar").charts["regions"]
    assert (chart["value"], chart["scene"]["slider"]["setting"]) == ("5.0", "error")
    assert [each["name"] for each in chart["scene"]["readouts"]] == [
        "certain",
        "wrong",
        "certain-all",
        "wrong-all",
    ]
    assert tab.move_slider(8).query["error"] == "8"
    for link, axis in [("", "Discriminant axis"), ("&x=-1", "First principal component")]:
        figure = tab.open(f"/regions?dataset=sonar{link}").charts["regions"]["scene"]["charts"][0]["figure"]
        assert figure["layout"]["xaxis"]["title"]["text"] == axis
    for link in ("tolerance=2", "error=0", "family=halfplane"):
        assert tab.open(f"/regions?dataset=iris&{link}").charts["regions"]["scene"]["slider"] is None


def test_the_papers_options_are_offered_on_request_or_while_in_use(tab):
    def learners(link):
        return len(next(box for box in tab.open(link).app.selectbox if box.label == "Learner").options)

    assert [learners(link) for link in ("/", "/?learner=svm", "/?rare=1")] == [5, 6, 8]
    for link, shown in (("", False), ("?rare=1", True)):
        assert ("u65" in tab.open(f"/compare{link}").go("compare", **{"compare-tab": "Rules"}).text) == shown


def test_the_papers_tables_hold_numbers_so_that_they_sort_as_numbers(tab):
    table = tab.open("/paper").go("paper", **{"paper-tab": "Tables 4–8"}).app.dataframe[0].value
    assert list(table.select_dtypes(exclude="number")) == ["Data set", "Rule", "Note"]
    assert table["F1"].between(1, 100).all()


def test_a_slow_test_elsewhere_asks_first_although_the_usual_test_did_not(tab, monkeypatch):
    usual = nd.analyse(nd.load_dataset("vowel"), folds=2).effort().wait
    monkeypatch.setattr("pages.ui.state.analysis.SLOW_SECONDS", 2 * usual)
    tab.open("/choose?dataset=vowel&folds=2&elsewhere=1")
    assert "Train anyway" not in tab.buttons
    assert "Train anyway" in tab.go("choose", **{"choose-tab": "Will it hold elsewhere?"}).buttons
