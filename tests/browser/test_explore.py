import io
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

import ndcore as nd
from benchmarks.driving import serve

VEHICLE = nd.load_dataset("vehicle")


@pytest.fixture(scope="module")
def post():
    return nd.cross_val_posteriors("logistic", VEHICLE.X, VEHICLE.y)


def scores(post, beta, **options):
    return nd.score_sets(nd.predict_sets(post.proba, beta, **options), post.y)


def test_it_opens_on_a_result_that_fits_a_laptop(visitor, post):
    visitor.open()
    visitor.shows_scores(scores(post, 1))
    assert visitor.drawn("curves", "data.map(t => t.name).filter(Boolean)") == [
        "Recall",
        "F2",
        "F1",
        "Precision",
        "β",
    ]
    for chart in ("curves", "sizes", "classes"):
        expect(visitor.chart(chart)).to_be_in_viewport(ratio=1)


def test_everything_follows_the_drag_without_the_server(visitor, server, post):
    visitor.open()
    sent, jobs = len(visitor.sent), server.log.read_text().count("started")
    pixels = visitor.chart("sizes").screenshot()
    sets = nd.predict_sets(post.proba, 2)
    with visitor.dragging(2):
        visitor.shows_scores(scores(post, 2))
        expect(visitor.figure("sentence")).to_contain_text(f"{scores(post, 2)['recall']:.1%}")
        assert visitor.drawn("curves", "data.find(t => t.name == 'β').x") == [2, 2]
        assert visitor.drawn("sizes", "data[0].y[1]") == pytest.approx(
            (sets.sum(axis=1) == 2).mean(), abs=1e-5
        )
        assert visitor.drawn("classes", "data[0].x[1]") == pytest.approx(
            sets[post.y == 1, 1].mean(), abs=1e-5
        )
        assert visitor.chart("sizes").screenshot() != pixels
        assert len(visitor.sent) == sent
    assert "beta=2" in visitor.page.url
    assert server.log.read_text().count("started") == jobs


def test_the_keyboard_and_typing_reach_any_beta(visitor, post):
    visitor.open()
    visitor.slider.press("ArrowRight")
    visitor.has_beta("1.05")
    visitor.slider.press("End")
    expect(visitor.page).to_have_url(re.compile("beta=inf"))
    expect(visitor.figure("size")).to_have_text("4.00")
    assert visitor.drawn("curves", "layout.xaxis.range[1]") > 5
    visitor.type_beta("1,000")
    visitor.has_beta("1000")
    visitor.type_beta("1,23")
    visitor.has_beta("1.23")
    visitor.shows_scores(scores(post, 1.23))
    for unclear in ("-3", "1,500"):
        visitor.type_beta(unclear)
        assert "beta=1.23" in visitor.page.url
    assert (
        visitor.page.locator(".nd-slider :invalid").evaluate("box => box.validationMessage")
        == "Type 1500 or 1.500."
    )


def test_settings_follow_the_visitor_and_live_in_the_url(visitor, new_visitor):
    visitor.open()
    visitor.pick("Data set", "Yeast")
    visitor.pick("Learner", "Forest")
    visitor.type_beta(2)
    recall = visitor.figure("recall").inner_text()
    for page in ("Bands", "Choose β", "Explore"):
        visitor.go(page)
        visitor.has_beta("2")
    assert visitor.page.url.endswith("/?dataset=yeast&learner=forest&beta=2")
    other = new_visitor()
    other.open("/?dataset=yeast&learner=forest&beta=2")
    other.has_beta("2")
    expect(other.figure("recall")).to_have_text(recall)
    visitor.page.go_back()
    visitor.sees("Which β fits my needs?")


def test_nonsense_in_the_url_falls_back_to_the_defaults(visitor, post):
    visitor.open("/?dataset=upload&learner=x&beta=nan&folds=-1&floors=1,2&merge=0,9&lesson=77&noise=9")
    visitor.shows_scores(scores(post, 1))


def test_the_headline_the_matrix_the_row_list_and_the_export_agree(visitor):
    visitor.open()
    found, total = map(
        int, re.search(r"saab, found in (\d+) of its (\d+)", visitor.figure("sentence").inner_text()).groups()
    )
    cells = visitor.drawn("matrix", "data[0].text[2]")
    assert sum(int(cell) for cell in cells if cell.isdigit()) == found
    column = visitor.drawn("matrix", "layout.xaxis.ticktext").index("opel<br>or saab")
    visitor.click_chart("matrix", column, 2)
    visitor.sees(f"{cells[column]} answers: saab, answered “opel or saab”")
    expect(visitor.page.locator("table[role=grid]")).to_have_attribute(
        "aria-rowcount", str(int(cells[column]) + 1)
    )
    visitor.press("Download", role="tab")
    saab = pd.read_csv(io.BytesIO(visitor.download("Every row's answer (CSV)"))).query("true_class == 'saab'")
    assert (saab.hit.sum(), len(saab), (saab.answer == "opel or saab").sum()) == (
        found,
        total,
        int(cells[column]),
    )


def test_one_row_step_by_step(visitor, post):
    visitor.open()
    visitor.press("One row, step by step", role="tab")
    visitor.enter("Row", 3)
    visitor.sees(f"Its true class is {VEHICLE.y[2]}.")
    assert visitor.drawn("probabilities", "data[0].y") == pytest.approx(sorted(post.proba[2])[::-1], abs=1e-5)
    losses = visitor.drawn("losses", "data[0].y")
    assert losses.index(min(losses)) + 1 == nd.predict_sets(post.proba, 1)[2].sum()


def test_a_saved_chart_names_its_data_and_beta(visitor):
    def saved(chart, kind):
        visitor.chart(chart).hover()
        with visitor.page.expect_download() as download:
            visitor.chart(chart).get_by_role("button", name=f"Save as {kind}").click()
        return download.value.suggested_filename, download.value.path().read_bytes()

    visitor.open("/?beta=2")
    assert saved("curves", "PNG")[1].startswith(b"\x89PNG")
    assert saved("curves", "SVG")[0] == "ndcore-curves-Vehicle-silhouettes-beta-2.svg"
    for chart in ("curves", "matrix"):
        assert "Vehicle silhouettes, β = 2" in "".join(
            ElementTree.fromstring(saved(chart, "SVG")[1]).itertext()
        )


def test_grouped_folds_score_lower_and_intervals_are_a_switch(visitor):
    visitor.open("/?dataset=vowel")
    grouped = float(visitor.figure("f1").inner_text()[:-1])
    visitor.tap("Test on new speakers")
    assert float(visitor.figure("f1").inner_text()[:-1]) > grouped + 5
    wine = nd.load_dataset("wine_quality")
    visitor.open("/?dataset=wine_quality&beta=3")
    visitor.tap("Answer with intervals")
    visitor.shows_scores(scores(nd.analyse(wine).post, 3, ordinal=True))


@pytest.mark.parametrize("path", ["/bands", "/paper"])
def test_a_link_straight_to_a_page_works_on_a_fresh_server(new_visitor, path):
    with serve() as fresh:
        visitor = new_visitor(fresh.url)
        visitor.open(path)
        expect(visitor.page.get_by_test_id("stTopNavLink").first).to_be_visible()
        visitor.sees({"/bands": "The model says “both”", "/paper": "our run supports"}[path])
