"""Learning from free text."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import ndcore as nd
from ndcore.analysis.saving.leaving_out import what_remains
from ndcore.learners.registry import LEARNERS

TOPICS = {
    "card": "card blocked stolen pin chip",
    "loan": "loan mortgage interest borrow rate",
    "travel": "flight hotel luggage airport visa",
}


def requests(rows, seed=0):
    """Two words of the class's own, and one of any class, among filler."""
    rng, every = np.random.default_rng(seed), " ".join(TOPICS.values()).split()
    intents = rng.choice(list(TOPICS), rows)
    filler = ["my", "is", "the", "please", "help", *(f"w{n}" for n in range(60))]
    texts = [
        " ".join(
            rng.permutation([*rng.choice(TOPICS[each].split(), 2), rng.choice(every), *rng.choice(filler, 4)])
        )
        for each in intents
    ]
    return pd.DataFrame({"text": texts, "intent": intents})


def csv(table):
    return table.to_csv(index=False).encode()


@pytest.mark.parametrize("columns", [["text", "intent"], ["intent", "text"], ["id", "text", "intent"]])
def test_text_is_learned_from_when_there_is_nothing_else(columns):
    table = requests(300).assign(id=range(1000, 1300))[columns]
    data = nd.read_dataset(csv(table), "intent")
    assert list(data.X) == ["text"] and "by its words" in " ".join(data.report.messages())
    work = nd.analyse(data, folds=3)
    assert work.answers()["text"].tolist() == table["text"].tolist()
    assert work.predict(b'text\nMy CARD was stolen!\n"a hotel, and a flight"\n')["answer"].tolist() == [
        "card",
        "travel",
    ]


def test_beside_other_columns_it_takes_a_request():
    table = requests(300).assign(age=np.random.default_rng(0).normal(size=300))[["age", "text", "intent"]]
    assert nd.read_dataset(csv(table)).report.columns_left_out == {"text": "free text"}
    assert nd.cross_val_posteriors("logistic", table[["age", "text"]], table["intent"], 3).accuracy < 0.45
    for asked in ({"roles": {"text": "feature"}}, {"features": ["age", "text"]}):
        assert nd.analyse(nd.read_dataset(csv(table), **asked), folds=3).post.accuracy > 0.9


def test_it_is_as_accurate_as_the_plain_pipeline_at_its_best():
    train, test = requests(150), requests(2000, seed=1)
    plain = (make_pipeline(TfidfVectorizer(), LogisticRegression(C=C)) for C in (1, 10, 100))
    best = max(each.fit(train["text"], train["intent"]).score(test["text"], test["intent"]) for each in plain)
    ours = nd.make_learner().fit(train["text"], train["intent"])
    assert ours.score(test["text"], test["intent"]) >= best - 0.01


def test_notes_that_say_nothing_do_not_spoil_the_other_columns():
    iris = nd.load_dataset("iris")
    table = iris.X.assign(note=requests(150)["text"].to_numpy(), kind=iris.y)
    accuracy = [
        nd.analyse(nd.read_dataset(table, roles={"note": role})).post.accuracy
        for role in ("left out", "feature")
    ]
    assert accuracy[1] >= accuracy[0] - 0.02


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("with_data", [True, False])
def test_every_learner_takes_text_and_saves_it(learner, with_data):
    table = requests(120)
    table.loc[3, "text"] = None
    work = nd.analyse(nd.read_dataset(csv(table)), learner, folds=2)
    assert work.post.accuracy > 0.6
    work.save(file := io.BytesIO(), with_data)
    new = csv(requests(20, seed=2))
    pd.testing.assert_frame_equal(nd.load(file).predict(new), work.predict(new))
    assert "words that occur in 'text'" in " ".join(what_remains(work))


def test_the_order_of_the_rows_changes_nothing():
    table = requests(200)
    models = [nd.make_learner().fit(rows[["text"]], rows["intent"]) for rows in (table, table[::-1])]
    np.testing.assert_array_equal(*(model.predict_proba(table[["text"]]) for model in models))


def test_similar_cases_share_words():
    work = nd.analyse(nd.read_dataset(requests(200)), folds=2)
    assert set(work.explain(["flight hotel luggage"]).similar["true_class"]) == {"travel"}


def test_the_pulls_of_a_text_are_those_of_its_words():
    why = nd.analyse(nd.read_dataset(requests(200)), folds=2).explain(["please help my luggage"])
    assert why.pulls["travel"].idxmax() == "“luggage”"


def test_new_texts_may_come_one_a_line(tmp_path):
    (file := tmp_path / "new.txt").write_text('my card, my pin\n\n"hotel" and flight\n')
    answers = nd.analyse(nd.read_dataset(requests(200)), folds=2).predict(file)
    assert answers["likeliest"].fillna("").tolist() == ["card", "", "travel"]
