"""Why a case gets its answer."""

import io
from itertools import permutations

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from sklearn.compose import make_column_transformer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import ndcore as nd
from benchmarks.subgroups import settled
from ndcore.analysis.explaining.explanation import held_out_model
from ndcore.analysis.explaining.pulls import OTHER_COLUMNS, find_pulls
from ndcore.cli import main
from ndcore.learners.registry import LEARNERS
from ndcore.scenes.why import case_table, why_scene


def cases(n=240, seed=0):
    """The class is "ill" where the marker is high. Nothing else matters."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {"noise": rng.normal(size=n), "marker": rng.normal(size=n), "ward": rng.choice(list("NS"), n)}
    )
    return nd.Dataset(X, pd.Series(np.where(X.marker + rng.normal(0, 0.4, n) > 0, "ill", "well")))


DATA = cases()
HIGH = pd.DataFrame({"noise": [0.3], "marker": [1.8], "ward": ["N"]})
FOREIGN = make_pipeline(
    make_column_transformer((OneHotEncoder(), ["ward"]), remainder="passthrough"), KNeighborsClassifier()
)


def test_pulls_are_shapley_values():
    def predict(X):
        return np.array(X.a * X.b + np.sin(X.c) * (X.a > 0))[:, None]

    rng = np.random.default_rng(0)
    case, others = (
        pd.DataFrame({"a": [1.0], "b": [2.0], "c": [1.0]}),
        pd.DataFrame(rng.normal(size=(100, 3)), columns=list("abc")),
    )
    exact = dict.fromkeys("abc", 0.0)
    for order in permutations("abc"):
        for step, name in enumerate(order):
            before, after = (
                predict(others.assign(**case.loc[0, list(order[:n])])).mean() for n in (step, step + 1)
            )
            exact[name] += (after - before) / 6
    pulls = find_pulls(predict, case, others)[0]
    assert pulls.to_dict() == pytest.approx(exact, abs=0.03)
    assert pulls.sum() == pytest.approx(predict(case).item() - predict(others).mean())


@pytest.mark.parametrize("learner", [*LEARNERS, FOREIGN])
def test_with_any_learner_the_measurement_that_matters_pulls_most(learner):
    why = nd.analyse(DATA, learner, folds=2).explain(HIGH)
    assert why.answer == ["ill"] and why.pulls.index[0] == "marker"
    assert why.pulls.loc["marker", "ill"] > 0.3
    assert "not causes" in str(why)


def test_similar_cases_are_the_nearest_with_their_labels():
    why = nd.analyse(DATA).explain(HIGH)
    numbers = DATA.X[["noise", "marker"]]
    distance = (((numbers - HIGH[["noise", "marker"]].iloc[0]) / numbers.std()) ** 2).sum(axis=1) + 2 * (
        DATA.X.ward != "N"
    )
    nearest = distance.nsmallest(5).index
    assert why.similar["true_class"].to_dict() == dict(zip(nearest + 1, DATA.y[nearest], strict=True))


@pytest.mark.parametrize(
    "asked", [{}, {"learner": "forest"}, {"need": nd.RecallNeed(0.9), "guarantee": True}]
)
def test_a_held_out_row_is_explained_by_a_model_that_never_saw_it(asked):
    work = nd.analyse(DATA, **asked)
    listed = work.answers().iloc[5]
    why, (model, past) = work.explain(row=listed["row"]), held_out_model(work, 5)
    assert (" or ".join(why.answer), why.truth) == (listed["answer"], listed["true_class"])
    assert listed["row"] - 1 not in past and listed["row"] not in why.similar.index
    np.testing.assert_allclose(
        model.predict_proba(DATA.X.iloc[[listed["row"] - 1]])[0], why.probabilities, atol=1e-9
    )


def test_the_measurement_that_would_settle_a_case_is_named_even_without_the_table():
    work, gaps = nd.analyse(DATA, beta=2), HIGH.assign(noise=np.nan, marker=np.nan)
    work.save(file := io.BytesIO(), with_data=False)
    for each in (work, nd.load(file)):
        why = each.explain(gaps)
        assert (len(why.answer), why.next_measurement) == (2, "marker")
        assert "marker is the likeliest to give a single answer" in why_scene(why).sentences[0]
    assert why.similar.empty
    assert work.explain(HIGH.assign(noise=np.nan)).next_measurement is None


def test_the_suggested_measurement_settles_more_cases_than_a_random_one():
    suggested, at_random, _ = settled("vehicle", cases=60)
    assert suggested > at_random + 0.1


def test_a_wide_table_and_a_table_of_categories_are_explained():
    for name in ("srbct", "car"):
        work = nd.analyse(nd.load_dataset(name), folds=2)
        why = work.explain(row=3)
        assert (OTHER_COLUMNS in why.pulls.index) == (name == "srbct")
        assert len(case_table(why)) == 6
        assert all(go.Figure(chart.at(30)).data for chart in why_scene(why, live=True).charts)


def test_the_command_explains_a_held_out_row_or_a_new_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    DATA.X.assign(state=DATA.y).to_csv("mine.csv", index=False)
    pd.concat([HIGH.assign(marker=-2), HIGH]).to_csv("new.csv", index=False)
    assert main(["explain", "mine.csv", "new.csv", "--row", "3"]) == 0
    assert "Toward “ill”: marker = 1.8" in capsys.readouterr().out
    assert main(["explain", "mine.csv", "--row", "2"]) == 0
    assert f"Its true class is {DATA.y[0]}." in capsys.readouterr().out
    assert main(["explain", "mine.csv", "--row", "999"]) == 2


def test_a_table_of_arrays_is_explained():
    work = nd.analyse(nd.Dataset(DATA.X.iloc[:, :2].to_numpy(), DATA.y.to_numpy()))
    assert work.explain(row=3).pulls.index[0] == work.explain(np.array([[0, 2.0]])).pulls.index[0] == 1
