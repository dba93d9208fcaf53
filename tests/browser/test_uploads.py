import io
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import ndcore as nd

HOSTILE = ["![x](/pixel.png)", "<b>x</b>", "$5-$9", "=1+1"]


def table(n=400, classes=("ash", "beech", "cedar"), seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % len(classes)
    width, height = (rng.normal(size=(2, n)) + 1.5 * np.array([y % 2, y // 2])).round(2)
    return pd.DataFrame(
        {"id": np.arange(n) + 1, "width": width, "height": height, "kind": np.array(classes)[y]}
    )


def scores(csv, beta=1):
    post = nd.analyse(nd.read_dataset(csv.encode())).post
    return nd.score_sets(nd.predict_sets(post.proba, beta), post.y)


def test_an_upload_stays_through_pages_and_failures_and_is_one_visitors_alone(visitor, new_visitor):
    csv = table().to_csv(index=False, sep=";", decimal=",")
    visitor.open("/data")
    visitor.upload(csv)
    visitor.sees("In use: Vehicle")
    visitor.sees("The true class is the column 'kind', which has 3 classes")
    visitor.press("Use this file")
    visitor.sees("In use: mine.csv, with 400 rows, 3 classes and 2 columns")
    visitor.sees("Left out 1 column (an ID): 'id'")
    expect(visitor.page.get_by_role("combobox", name="Separator")).to_have_value("semicolons")
    visitor.upload(b"%PDF-1.4\n\x00\x01", "paper.pdf")
    visitor.sees("paper.pdf is not in use yet.")
    visitor.sees("In use: mine.csv")
    visitor.upload("Variable,Type\nAge,number\nSize,number\nSite,category\nWard,category\n", "codebook.csv")
    visitor.press("Discard it")
    visitor.sees("In use: mine.csv, with 400 rows")
    visitor.go("Explore")
    with visitor.dragging(2):
        pass
    for page in ("Bands", "Regions", "Choose β", "Predict", "Compare"):
        visitor.go(page)
        expect(visitor.page.locator(".nd-error")).to_have_count(0)
        expect(visitor.page.locator("[data-chart] .main-svg").first).to_be_visible()
    visitor.go("Explore")
    visitor.shows_scores(scores(csv, 2))
    assert visitor.page.url.endswith("/?beta=2")
    other = new_visitor()
    other.open("/data?dataset=upload")
    other.sees("In use: Vehicle")
    assert "mine.csv" not in other.page.content()


def test_one_changed_cell_in_a_long_file_gives_new_results(visitor):
    long = table(60_000)
    for found in ("20,000", "19,999"):
        visitor.open("/data") if found == "20,000" else visitor.go("Data")
        visitor.use(long.to_csv(index=False), f"long-{found}.csv")
        visitor.go("Explore")
        assert visitor.drawn("classes", "data[0].hovertext[0]").endswith(f"of {found}")
        long.loc[30_000, "kind"] = "beech"


def test_the_reading_can_be_corrected_and_an_ambiguity_is_a_question(visitor):
    frame = table(classes=("low", "Low", "mid", "high")).assign(ward=lambda t: t.id % 10)
    visitor.open("/data")
    visitor.upload(frame.to_csv(index=False))
    visitor.pick("The column of true classes", "kind")
    visitor.sees(re.compile("letter case.*'[Ll]ow'|'[Ll]ow'.*letter case"))
    visitor.pick("Which is right?", "the same class")
    visitor.sees("learns from 3 columns")
    visitor.sees("Left out 1 column (an ID): 'id'")
    visitor.pick("Role of ward", "Group")
    visitor.pick("Role of height", "Leave it out")
    visitor.sees("learns from 1 column")
    visitor.tap("The classes have an order")
    for label in ("low", "mid", "high"):
        visitor.pick("To change it", label)
    visitor.sees(re.compile("[Ll]ow < mid < high"))
    visitor.pick("The column of true classes", "ward")
    visitor.sees("which has 10 classes")
    visitor.sees("Left out 1 column (by your choice): 'height'")
    visitor.pick("The column of true classes", "kind")
    visitor.sees("The rows form 10 groups")
    visitor.sees(re.compile("[Ll]ow < mid < high"))
    visitor.go("Explore")
    visitor.sees("mine.csv is not in use yet")
    visitor.go("Data")
    visitor.page.get_by_role("combobox", name="Encoding").scroll_into_view_if_needed()
    expect(visitor.page.get_by_role("button", name="Use this file")).to_be_in_viewport()
    visitor.press("Use this file")
    visitor.go("Explore")
    visitor.sees("cross-validation, with whole groups")
    visitor.tap("Answer with intervals")
    visitor.sees("Answers are intervals")


def test_names_stay_text_everywhere(visitor, tmp_path):
    frame = table(classes=HOSTILE).rename(
        columns={"width": "![w](/pixel.png)", "height": "<img src=/pixel.png>"}
    )
    visitor.open("/data")
    visitor.use(frame.to_csv(index=False), "![f](pixel.png).csv")
    for page in ("Bands", "Regions", "Choose β", "Predict", "Explore"):
        visitor.go(page)
        if page == "Predict":
            visitor.sees("<img src=/pixel.png>")
    assert sorted(visitor.chart("classes").locator(".ytick").all_text_contents()) == sorted(HOSTILE)
    visitor.page.mouse.move(*visitor.spot("classes", 0.1, sorted(HOSTILE).index("<b>x</b>")), steps=3)
    expect(visitor.chart("classes").locator(".hovertext")).to_contain_text("<b>x</b>: ")
    visitor.press("Download", role="tab")
    sheet = openpyxl.load_workbook(io.BytesIO(visitor.download("Every row's answer (Excel)"))).active
    assert {(cell.value, cell.data_type) for cell in sheet["G"][1:]} == {(name, "s") for name in HOSTILE}
    (tmp_path / "report.html").write_bytes(visitor.download("Report (HTML)"))
    visitor.page.goto((tmp_path / "report.html").as_uri())
    for name in HOSTILE:
        expect(visitor.page.locator("table").last).to_contain_text(name)
        expect(visitor.page.locator("#charts")).to_contain_text(name)
    assert not [url for url in visitor.requests if "pixel" in url]


def test_own_probabilities_need_no_training_and_promise_nothing_until_confirmed(visitor, server):
    visitor.open("/data")
    sample = visitor.download("Sample file")
    post = nd.read_posteriors(sample)
    visitor.use(sample, "model.csv")
    visitor.go("Explore")
    visitor.shows_scores(nd.score_sets(nd.predict_sets(post.proba), post.y))
    visitor.sees("These may be training scores")
    visitor.go("Bands")
    visitor.sees("The model says “both”")
    visitor.go("Regions")
    visitor.sees("your file has only probabilities")
    visitor.go("Choose β")
    visitor.go("Predict")
    visitor.sees("Nothing is promised")
    visitor.go("Data")
    visitor.pick("Was your model trained on these rows?", "No: one model")
    visitor.go("Predict")
    visitor.sees("95% recall is a promise")
    visitor.go("Data")
    visitor.pick("The model's columns hold", "votes")
    for answer, claim in (("Yes", "Nothing is promised"), ("No: one model", "is a promise")):
        visitor.pick("Was your model trained on these rows?", answer)  # While a correction waits.
        visitor.go("Predict")
        visitor.sees(claim)
        visitor.go("Data")
    visitor.press("Discard it")
    visitor.go("Predict")
    visitor.upload(sample, "new.csv")
    several = (
        nd.predict_sets(post.proba, nd.beta_for_recall(post.proba, post.y, 0.95)).sum(axis=1) > 1
    ).sum()
    visitor.sees(f"{post.n_rows} new rows: {several} get several")
    visitor.go("Compare")
    blurred = pd.DataFrame((post.proba + 0.5) / 3, columns=post.names).assign(truth=post.classes[post.y])
    visitor.upload(blurred.to_csv(index=False), "blurred.csv")
    visitor.sees(re.compile("model.csv has the best F1.*beyond the noise"))


def test_a_slow_learner_asks_first_and_offers_a_sample(visitor):
    visitor.open("/data?learner=rbf")
    visitor.use(table(200_000).to_csv(index=False))
    visitor.go("Explore")
    visitor.sees("would take roughly")
    visitor.press("Use a sample of")
    visitor.sees("rows of a sample")


def test_from_an_upload_to_a_report_the_numbers_agree(visitor, tmp_path):
    csv, new = (
        table(800).to_csv(index=False),
        table(50, seed=1).drop(columns="kind").assign(id=lambda t: "00" + t.id.astype(str)),
    )
    data = nd.read_dataset(csv.encode())
    post = nd.cross_val_posteriors("logistic", data.X, data.y)
    beta = nd.beta_for_recall(post.proba, post.y, 0.9, post.repeat)
    expected = nd.score_sets(nd.predict_sets(post.proba, beta), post.y)
    visitor.open("/data")
    visitor.use(csv)
    visitor.go("Choose β")
    visitor.enter("The true class is in the answer (%)", 90)
    visitor.sees(f"This takes β = {beta:.4g}")
    claim = visitor.page.locator(".nd-lead").inner_text()
    visitor.shows_scores(expected)
    visitor.go("Explore")
    visitor.has_beta(f"{beta:.4g}")
    visitor.shows_scores(expected)

    visitor.go("Predict")
    model = nd.NondeterministicClassifier(beta=beta).fit(data.X, data.y)
    visitor.sees(f"Answers use β = {beta:.4g}.")
    visitor.upload(new.drop(columns="height").to_csv(index=False), "short.csv")
    visitor.sees(re.compile("lack 1 column.*'height'"))
    visitor.upload(new[["height", "id", "width"]].to_csv(index=False), "new.csv")
    answers = pd.read_csv(io.BytesIO(visitor.download("Predictions (CSV)")), dtype={"id": str})
    assert answers.id.tolist() == new.id.tolist()
    np.testing.assert_array_equal(answers.filter(like="in("), model.predict_set(new[["width", "height"]]))

    visitor.tap("Save the analysis, or download a record of the decision")
    (tmp_path / "mine.csv").write_text(csv)
    (tmp_path / "reproduce.py").write_bytes(visitor.download("Python script"))
    printed = subprocess.check_output([sys.executable, "reproduce.py"], cwd=tmp_path, text=True)
    assert f"β = {beta:.4g}.\nrecall {expected['recall']:.1%}\n" in printed
    assert re.search(r"expected recall (\S+)", printed)[1] + " of answers" in claim
    (tmp_path / "report.html").write_bytes(visitor.download("Report (HTML)"))
    visitor.context.set_offline(True)
    visitor.page.goto((tmp_path / "report.html").as_uri())
    visitor.shows_scores(expected)
    for text in (claim, "at least 90% of the time", "an estimate and no promise"):
        expect(visitor.page.locator("body")).to_contain_text(text)
    expect(visitor.page.locator("#charts .js-plotly-plot")).to_have_count(4)


def test_a_typed_row_gets_its_answer(visitor):
    iris = nd.load_dataset("iris")
    visitor.open("/predict?dataset=iris")
    visitor.sees("the answer is “Iris-setosa”")
    visitor.enter("petal length", 6.5)
    expected = nd.make_learner().fit(iris.X, iris.y).predict_proba(iris.X[:1].assign(petal_length=6.5))[0]
    assert visitor.drawn("probabilities", "data[0].y") == pytest.approx(sorted(expected)[::-1], abs=1e-4)


def test_a_typed_case_takes_a_blank_and_a_new_category_and_outlives_a_page_change(visitor):
    frame = table().assign(soil=lambda t: np.where(t.width > 0.5, "clay", "sand"))
    frame = frame[["id", "width", "height", "soil", "kind"]]
    data = nd.read_dataset(frame)
    model = nd.make_learner().fit(data.X, data.y)

    def answers(**case):
        expected = sorted(model.predict_proba(pd.DataFrame([case]))[0])[::-1]
        assert visitor.drawn("probabilities", "data[0].y") == pytest.approx(expected, abs=1e-4)

    visitor.open("/data")
    visitor.use(frame.to_csv(index=False))
    visitor.go("Predict")
    visitor.enter("width", "")
    visitor.pick("soil", "peat")
    for _ in range(2):
        visitor.sees("'peat' in 'soil' was not seen in training")
        answers(width=np.nan, height=frame.height[0], soil="peat")
        visitor.go("Explore")
        visitor.go("Predict")
    visitor.upload("id,width,height,soil\n7,0.5,1,clay\n8,90,2,sand\n9,,,\n", "new.csv")
    visitor.sees("3 new rows")
    visitor.sees("1 cannot be answered")
    visitor.pick("Start from a row of", "the new rows")
    visitor.enter("Line in the file", 3)
    visitor.sees("In 'width', 90 is far outside the training range")
    answers(width=90, height=2, soil="sand")
    visitor.page.get_by_label("width", exact=True).fill("")
    visitor.page.keyboard.type("0,5\n")
    visitor.settle()
    answers(width=0.5, height=2, soil="sand")
    visitor.upload("width,height,soil\n1,1,clay\n", "next.csv")
    answers(width=0.5, height=2, soil="sand")
