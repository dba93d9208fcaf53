from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.analysis.claims import say_claim
from ndcore.data.folds import find_copies, join_groups
from ndcore.export.report import write_report
from ndcore.export.script import write_script
from ndcore.posteriors.reading import sample_probabilities
from ndcore.sets.base import Rule
from ndcore.sets.randomised import Randomised
from ndcore.sets.rules import RULES
from ndcore.study.rules import rule_curve, rule_table

VEHICLE = nd.load_dataset("vehicle")


def shuffled(data):
    rows = np.random.default_rng(1).permutation(len(data.y))
    groups = None if data.groups is None else data.groups.iloc[rows]
    return replace(data, X=data.X.iloc[rows, ::-1], y=data.y.iloc[rows], groups=groups)


def test_beta_comes_from_ten_folds_and_the_model_from_all_rows():
    work = nd.analyse(VEHICLE, need=nd.RecallNeed(0.95))
    post = nd.cross_val_posteriors("logistic", VEHICLE.X, VEHICLE.y, folds=10, repeats=1)
    assert work.decision.beta == nd.beta_for_recall(post.proba, post.y, 0.95)
    model = nd.NondeterministicClassifier(beta=work.decision.beta).fit(VEHICLE.X, VEHICLE.y)
    np.testing.assert_array_equal(work.predict(VEHICLE.X).filter(like="in("), model.predict_set(VEHICLE.X))
    assert (work.choice.decision, work.choice.recall.value) == (work.decision, work.scores["recall"])
    assert not work.promised


@pytest.mark.parametrize(("name", "protect"), [("vehicle", ()), ("car", ()), ("car", ("acc",))])
def test_a_guarantee_is_the_calibrated_classifier(name, protect):
    data = nd.load_dataset(name)
    work = nd.analyse(data, need=nd.RecallNeed(0.9, protect=protect), guarantee=True, seed=3)
    model = nd.CalibratedSetClassifier(recall=0.9, protect=protect, random_state=3).fit(data.X, data.y)
    columns = [f"in({label})" for label in model.classes_]
    np.testing.assert_array_equal(work.predict(data.X)[columns], model.predict_set(data.X))
    assert work.promised
    assert work.post.n_rows == len(data.y) // 4


def test_a_table_that_cannot_spare_the_rows_says_so():
    work = nd.analyse(nd.sample_rows(VEHICLE, 60), need=nd.RecallNeed(0.95), guarantee=True)
    assert (work.promised, work.post.held_out) == (False, "folds")
    assert "too small" in say_claim(work)


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("vehicle", {"learner": "forest", "folds": 3, "need": nd.RecallNeed(0.8)}),
        ("vowel", {"need": nd.RecallNeed(0.9), "sample": 500}),
        ("wine_quality", {"need": nd.RecallNeed(0.9), "guarantee": True}),
        ("zoo", {"learner": "svm", "need": nd.ScoreNeed(), "repeats": 2}),
        ("iris", {"learner": "nb", "need": nd.SizeNeed(1.5), "repeats": 2}),
        ("car", {"learner": "nb", "need": nd.SizeNeed(1.2), "ordinal": True}),
    ],
)
def test_the_order_of_rows_and_columns_changes_nothing(name, asked):
    data = nd.load_dataset(name)
    one, other = nd.analyse(data, **asked), nd.analyse(shuffled(data), **asked)
    assert (one.decision, one.scores) == (other.decision, other.scores)
    for figure in ("recall", "size"):
        assert vars(getattr(one.choice, figure)) == pytest.approx(vars(getattr(other.choice, figure)))
    np.testing.assert_array_equal([one.choice.low, one.choice.high], [other.choice.low, other.choice.high])
    pd.testing.assert_frame_equal(one.predict(data.X), other.predict(data.X))


@pytest.mark.parametrize(
    ("name", "has_copies"),
    [("wine_quality", True), ("image", True), ("zoo", False), ("contraceptive", False)],
)
def test_equal_rows_are_copies_only_where_chance_would_give_none(name, has_copies):
    data = nd.load_dataset(name)
    folds = pd.Series(nd.analyse(data, "nb").post.fold).groupby([column for _, column in data.X.items()])
    assert data.X.duplicated().any()
    assert (folds.nunique().max() == 1) == has_copies


def test_groups_that_share_a_copy_are_held_out_together():
    X = pd.DataFrame(np.random.default_rng(0).random((12, 20)))
    X.iloc[2], X.iloc[4] = X.iloc[0], X.iloc[3]
    groups = np.repeat(list("abcdef"), 2)
    assert "".join(join_groups(groups, find_copies(X))) == "aaaaaaddeeff"
    X.iloc[::2] = 0
    assert "".join(join_groups(groups, find_copies(X))) == "aaabacadaeaf"


def test_a_beta_from_whole_speakers_holds_for_new_speakers():
    vowel, recalls = nd.load_dataset("vowel"), {True: [], False: []}
    for new in np.array_split(vowel.groups.unique(), 5):
        old = ~vowel.groups.isin(new)
        for grouped, found in recalls.items():
            data = nd.Dataset(vowel.X[old], vowel.y[old], vowel.groups[old])
            work = nd.analyse(data, need=nd.RecallNeed(0.95), grouped=grouped)
            found.append(
                nd.score_sets(work.predict(vowel.X[~old]).filter(like="in("), vowel.y[~old], work.names)
            )
    with_groups, without = (pd.DataFrame(found)["recall"].mean() for found in recalls.values())
    assert without < 0.9 < 0.93 < with_groups


def test_a_promise_with_unequal_groups_also_holds_for_rows():
    def population(rng, groups):
        """One group in five is large and hard."""
        hard = rng.random(groups) < 0.2
        group = np.repeat(np.arange(groups), np.where(hard, 12, 2))
        y = rng.integers(3, size=len(group))
        X = np.eye(3)[y] * np.where(hard[group], 0.7, 3)[:, None] + rng.normal(size=(len(y), 3))
        return nd.Dataset(pd.DataFrame(X), pd.Series(y), pd.Series(group))

    rng = np.random.default_rng(0)
    works = [nd.analyse(population(rng, 400), need=nd.RecallNeed(0.95), guarantee=True) for _ in range(20)]
    new = population(rng, 2000)
    recalls = [nd.score_sets(work.predict(new.X).filter(like="in("), new.y)["recall"] for work in works]
    assert np.mean(recalls) > 0.95 - 3 * np.std(recalls) / np.sqrt(20)
    assert "a random row of a random new group" in say_claim(works[0])


def test_merging_classes_that_are_not_neighbours_drops_their_order():
    wine = nd.load_dataset("wine_quality")
    assert nd.analyse(wine, "nb", merge=[3, 4], ordinal=True).names == ["3 + 4", "5", "6", "7", "8"]
    assert not nd.merge_classes(wine, [3, 5]).ordered
    assert not nd.merge_posteriors(nd.analyse(wine, "nb").post, [3, 5]).ordered
    with pytest.raises(ValueError, match="only neighbours"):
        nd.analyse(wine, merge=[3, 5], ordinal=True)


def test_new_cases_keep_their_index_and_other_columns_in_any_form(tmp_path):
    work, new = nd.analyse(VEHICLE), VEHICLE.X[5:9].iloc[:, ::-1].assign(plate=list("wxyz"))
    answers = work.predict(new)
    assert (answers.index.tolist(), answers["plate"].tolist()) == ([5, 6, 7, 8], list("wxyz"))
    new.to_csv(tmp_path / "new.csv", index=False)
    for other in (tmp_path / "new.csv", VEHICLE.X[5:9].to_numpy()):
        assert work.predict(other)["answer"].tolist() == answers["answer"].tolist()
    with pytest.raises(ValueError, match="lack columns"):
        work.predict(new.iloc[:, 1:])
    with pytest.raises(ValueError, match="lack columns"):
        work.predict([{"colour": 1}])


def test_given_probabilities_are_matched_by_name_and_merged():
    post = nd.read_posteriors(sample_probabilities())
    work = nd.analyse(post, merge=["opel", "saab"], floors={"van": 3}, beta=0)
    answers = work.predict(pd.DataFrame({"van": [0.15], "saab": 0.3, "opel": 0.3, "bus": 0.25}))
    assert answers.loc[0, ["answer", "p(opel + saab)"]].tolist() == ["opel + saab or van", 0.6]


def test_a_revision_trains_nothing_twice():
    work = nd.analyse(VEHICLE, need=nd.RecallNeed(0.9))
    by_hand = work.revised(beta=2)
    assert (by_hand.decision.beta, by_hand.choice) == (2, None)
    assert by_hand.post is work.post
    assert by_hand.revised(need=nd.RecallNeed(0.9)).model is work.model


def test_a_later_change_to_the_callers_learner_does_not_reach_the_analysis():
    work = nd.analyse(VEHICLE, learner := nd.make_learner(C=1e-4), seed=np.int64(1))
    learner.set_params(C=100)
    assert work.model.C == 1e-4
    assert work.revised(learner=learner).post.accuracy > work.post.accuracy + 0.1
    assert "seed=1," in write_script(work)


def test_several_merges_give_a_table_and_its_probabilities_the_same_names():
    car, merge = nd.load_dataset("car"), [["unacc", "vgood"], ["good", "acc"]]
    table, given = nd.analyse(car, "nb", merge=merge), nd.analyse(nd.analyse(car, "nb").post, merge=merge)
    assert set(table.names) == set(given.names) == {"unacc + vgood", "acc + good"}


class Ratio(Rule):
    name, title, description = "ratio", "Ratio", "Every class within a factor of the likeliest."

    def entries(self, proba):
        return np.log(proba.max(axis=1, keepdims=True) / proba)

    def say(self, value):
        return f"a factor of {np.exp(value):.3g}"


def test_a_new_rule_works_everywhere(monkeypatch):
    monkeypatch.setitem(RULES, "ratio", Ratio())
    work = nd.analyse(VEHICLE, need=nd.RecallNeed(0.95), rule="ratio")
    proba = work.post.proba
    np.testing.assert_array_equal(work.sets, proba * np.exp(work.decision.value) > proba.max(axis=1)[:, None])
    assert work.scores["recall"] == 805 / 846
    assert work.revised(need=nd.SizeNeed(1.5)).scores["size"] == 1.5
    assert rule_table(work.post, recall=0.95).loc["ratio", "recall"] == pytest.approx(0.95, abs=0.01)
    assert rule_curve(work.post, "ratio")["size"].iloc[[1, -1]].tolist() == pytest.approx([1, 4], abs=0.02)
    assert "a factor of" in write_report(work)
    assert work.predict(VEHICLE.X)["size"].max() > 1


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_meets_every_need_that_has_no_costs(rule):
    work = nd.analyse(VEHICLE, need=nd.RecallNeed(0.9, protect=["saab"]), rule=rule)
    assert work.sets[work.post.y == 2, 2].mean() >= 0.9
    assert work.revised(need=nd.SizeNeed(1.4)).scores["size"] <= 1.4
    assert (work.revised(need=nd.ShareNeed(0.2)).sets.sum(axis=1) > 1).mean() <= 0.2
    if not isinstance(RULES[rule], Randomised):  # No value of these gives the single answer.
        assert work.revised(need=nd.ScoreNeed()).scores["f1"] >= work.post.accuracy


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"need": nd.SizeNeed(), "beta": 2}, "either the need"),
        ({"need": 0.95}, "such as RecallNeed"),
        ({"guarantee": True}, "Only a wanted recall"),
        ({"rule": "lac"}, "Give a need"),
        ({"rule": "lac", "need": nd.CostNeed()}, "Costs set β"),
        ({"rule": "best"}, "Choose from"),
        ({"ordinal": True}, "ordered classes"),
        ({"floors": {"audi": 2}}, "no class named 'audi'"),
        ({"merge": ["bus"]}, "two or more"),
        ({"beta": -1}, "β must be"),
        ({"held_out": True}, "held_out is one of"),
        ({"learner": "tree"}, "no learner named"),
        ({"learner": nd.RecallNeed(0.9)}, "classifier with predict_proba"),
        ({"floors": [0, 3, 0, 0]}, "by name"),
        ({"folds": 2.5}, "whole number"),
        ({"data": nd.load_dataset("car"), "ordinal": True, "floors": {"good": 2}}, "no floors"),
        ({"data": VEHICLE.X}, "Dataset or Posteriors"),
    ],
)
def test_bad_input_is_refused_at_once(asked, message):
    with pytest.raises(ValueError, match=message):
        nd.analyse(**{"data": VEHICLE, **asked})
