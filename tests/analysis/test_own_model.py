"""A model of the user's own: trained or not, as arrays, in a saved file, and shown from Python."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import ndcore as nd
from tests.learners.test_text import requests

VEHICLE = nd.load_dataset("vehicle")
# NumPy puts "10" before "2", and tables put it after.
Y = VEHICLE.y.astype(str).map({"bus": "10", "opel": "2", "saab": "3", "van": "1"}).rename("kind")
TRAIN, TEST, NEW = (slice(0, 400), slice(400, 750), slice(750, None))
NEED = nd.RecallNeed(0.9)


def pipeline():
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def trained():
    return pipeline().fit(VEHICLE.X[TRAIN], Y[TRAIN])


def held_back():
    return nd.Dataset(VEHICLE.X[TEST], Y[TEST])


def reopened(work, **saving):
    work.save(file := io.BytesIO(), **saving)
    return nd.load(file)


def memberships(answers):
    return answers.filter(like="in(").sort_index(axis=1).to_numpy().tolist()


@pytest.mark.parametrize("wrap", [lambda model: model, FrozenEstimator])
def test_a_trained_model_is_tested_as_it_is(wrap):
    model = trained()
    work = nd.analyse(held_back(), wrap(model), NEED, held_out="unseen")
    np.testing.assert_allclose(work.post.proba, model.predict_proba(VEHICLE.X[TEST]))
    assert work.promised and 0.9 <= work.scores["recall"] < 0.91
    expected = model.predict(VEHICLE.X[NEW]).tolist()
    model.fit(VEHICLE.X[TRAIN], np.roll(Y[TRAIN], 1))
    assert work.predict(VEHICLE.X[NEW].iloc[:, ::-1])["likeliest"].tolist() == expected
    assert work.by(VEHICLE.X.columns[0])["rows"].sum() == 350
    assert len(work.explain(row=3).pulls) == len(work.explain(VEHICLE.X.tail(1)).pulls) == 18
    assert work.check(VEHICLE.X[700:].assign(kind=Y[700:])).labelled == 96
    assert "did not see" not in work.report()


def test_a_trained_models_scores_are_in_doubt_until_its_owner_says_otherwise():
    work = nd.analyse(nd.Dataset(VEHICLE.X[TRAIN], Y[TRAIN]), trained(), NEED)
    assert not work.promised
    assert all("may be training scores" in text for text in (repr(work), work._repr_html_(), work.report()))
    assert work.revised(learner=pipeline()).post.held_out == "folds"


@pytest.mark.parametrize("with_data", [True, False])
@pytest.mark.parametrize("learner", [pipeline, trained])
@pytest.mark.parametrize(
    "asked", [{}, {"merge": ["2", "3"]}, {"repeats": 2, "sample": 300}, {"guarantee": True}]
)
def test_a_saved_decision_answers_from_the_models_own_array(learner, with_data, asked):
    work = nd.analyse(held_back(), learner(), NEED, folds=3, **asked)
    check = work.check(VEHICLE.X[NEW].assign(kind=Y[NEW]))
    saved = reopened(work, with_data=with_data, check=check)
    assert not saved.has_model and (saved.decision, saved.scores) == (work.decision, work.scores)
    answers = saved.predict(work.model.predict_proba(VEHICLE.X[NEW]))
    assert memberships(answers) == memberships(work.predict(VEHICLE.X[NEW]))
    assert (VEHICLE.X.columns[0] in saved.answers()) == with_data
    assert not with_data or saved.check().overall == check.overall


def test_no_part_of_a_foreign_model_is_saved():
    nd.analyse(held_back(), trained()).save(file := io.BytesIO())
    assert b'"model"' not in zipfile.ZipFile(file).read("analysis.json")


@pytest.mark.parametrize("ready", [False, True])
@pytest.mark.parametrize("form", ["list", "read"])
def test_a_text_pipeline_gets_one_text_a_row(form, ready):
    table, model = requests(300), make_pipeline(TfidfVectorizer(), LogisticRegression(C=30))
    model = model.fit(*requests(300, seed=1).to_numpy().T) if ready else model
    data = nd.Dataset(table["text"].tolist(), table["intent"]) if form == "list" else nd.read_dataset(table)
    work = nd.analyse(data, model, folds=3)
    assert work.post.accuracy > 0.8
    for new in (["my card is blocked"], pd.Series(["my card is blocked"]), b"text\nmy card is blocked\n"):
        assert work.predict(new)["likeliest"].tolist() == ["card"]
    assert reopened(work).answers()["text"].tolist() == table["text"].tolist()
    assert len(work.explain(row=1).similar) == 5


def test_a_sparse_table_is_analysed_and_answers_sparse_rows():
    X = csr_array(VEHICLE.X.to_numpy(float))
    work, dense = (nd.analyse(nd.Dataset(rows, Y), folds=3) for rows in (X, X.toarray()))
    assert work.predict(X[:50])["likeliest"].tolist() == dense.predict(X[:50].toarray())["likeliest"].tolist()
    assert reopened(work).scores == work.scores


def test_arrays_take_probabilities_or_logits_and_new_rows_in_either():
    logits = np.random.default_rng(0).normal(0, 2, (200, 3))
    proba, classes = softmax(logits, axis=1), ["z", "a", "m"]
    y = np.random.default_rng(1).integers(3, size=200)
    for given in (logits, proba, np.log(proba), proba.astype(np.float32)):
        post = nd.Posteriors.from_arrays(given, np.array(classes)[y], classes)
        np.testing.assert_allclose(post.proba, proba, atol=1e-6)
        assert (post.names, post.y.tolist(), post.held_out) == (classes, y.tolist(), None)
        work = reopened(nd.analyse(post, beta=2))
        for new in (given, proba):
            assert (work.predict(new).filter(like="in(").to_numpy() == nd.predict_sets(proba, 2)).all()
    assert nd.Posteriors.from_arrays(proba, y).names == ["0", "1", "2"]


def test_ordered_labels_order_the_columns_and_arrays_keep_the_models_order():
    y = pd.Categorical(["low", "high", "mid"], ["low", "mid", "high"], ordered=True)
    proba = np.array([[0.1, 0.8, 0.1], [0.7, 0.1, 0.2], [0.1, 0.2, 0.7]])
    post = nd.Posteriors.from_arrays(proba, y, ["high", "low", "mid"])
    assert (post.names, post.ordered, post.accuracy) == (["low", "mid", "high"], True, 1)
    assert nd.analyse(post, beta=0).predict(proba)["answer"].tolist() == list(y)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0.5, 0.2], [0.3, 0.3]], [0, 1]), "do not sum to 1"),
        (([[0.5, 0.5], [np.nan, 0.3], [1, 0]], [0, 1, 0]), "Row 1"),
        (([[0.5, 0.5], [0.3, 0.7]], ["a", "b"]), "classes=model.classes_"),
        (([[0.5, 0.5], [0.3, 0.7]], ["a", "c"], ["a", "b"]), "y has 'c'"),
        (([[0.5, 0.5], [0.3, 0.7]], [0]), "each of the 2 rows"),
        (([0.5, 0.5], [0, 1]), "one column a class"),
    ],
)
def test_bad_arrays_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        nd.Posteriors.from_arrays(*arguments)


def test_a_model_without_probabilities_is_told_how_to_get_them():
    with pytest.raises(ValueError, match="CalibratedClassifierCV"):
        nd.analyse(held_back(), LinearSVC())


def test_results_print_as_a_few_lines_however_many_classes_there_are():
    rng = np.random.default_rng(0)
    y = rng.integers(300, size=1500)
    post = nd.Posteriors.from_arrays(rng.normal(size=(1500, 300)) + 5 * np.eye(300)[y], y, held_out="unseen")
    work = nd.analyse(post, need=NEED)
    results = [work, work.choice, work.decision, post, VEHICLE, work.compare_rules(["lac"])]
    assert [text for text in map(repr, results) if len(text) > 700 or text.count("\n") > 5] == []
    assert f"{work.choice.size.value:.2f}" in repr(work.choice)


def test_figures_comparisons_and_the_report_are_public(tmp_path):
    work = nd.analyse(VEHICLE, beta=2, folds=3)
    figures = work.figures()
    assert set(figures) == {"curves", "sizes", "classes", "tradeoff", "together"}
    assert figures["sizes"].data[0].y[0] == pytest.approx(work.scores["single"], abs=1e-5)
    assert "together" in nd.analyse(nd.load_dataset("yeast"), need=NEED, rule="lac", folds=2).figures()
    both = nd.compare({"ours": work, "nb": work.revised(learner="nb")})
    assert both.table.loc["ours", "recall"] == work.scores["recall"] and both.lead.best == "ours"
    assert list(both.figures()) == ["ours", "nb", "reliability"] and "ours has the best" in repr(both)
    work.report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text("utf-8") == work.report()


@pytest.mark.parametrize("form", [list, pd.DataFrame])
def test_cases_with_the_same_probabilities_all_count_in_a_check(form):
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(C=30)).fit(*requests(300).to_numpy().T)
    old, new = requests(300, seed=1), requests(300, seed=2)
    old.loc[0, "text"], new.loc[:149, "text"] = "unheard of", [f"strange{n} tongue" for n in range(150)]
    work = nd.analyse(nd.Dataset(form(old["text"]), old["intent"]), model, beta=0, held_out="unseen")
    later = nd.Posteriors.from_arrays(model.predict_proba(new["text"]), new["intent"], model.classes_)
    checks = (
        work.check(new),
        work.check(nd.Dataset(new[["text"]], new["intent"])),
        reopened(work).check(later),
    )
    assert [(check.verdict, check.labelled) for check in checks] == [("below", 300)] * 3


def test_copies_in_a_sparse_table_stay_in_one_fold():
    table = pd.concat([requests(100)] * 2)
    post = nd.analyse(nd.Dataset(TfidfVectorizer().fit_transform(table["text"]), table["intent"]), "nb").post
    assert post.fold[:100].tolist() == post.fold[100:].tolist()


@pytest.mark.parametrize("classes", [["z", "a", "m"], [2, 0, 1], [2, 1, 0]])
def test_a_numpy_file_of_new_rows_is_matched_by_its_classes(classes):
    proba = softmax(np.random.default_rng(0).normal(size=(60, 3)), axis=1)
    work = nd.analyse(nd.Posteriors.from_arrays(proba, np.resize(classes, 60), classes))
    np.savez(file := io.BytesIO(), probs=proba[:, ::-1], classes=classes[::-1])
    assert work.predict(file.getvalue())["answer"].tolist() == work.predict(proba)["answer"].tolist()
