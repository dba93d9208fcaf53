"""Targets and costs for each class, and a limit on the size, against brute force."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.scenes.choose import say_choice
from ndcore.scenes.compare import rule_summary, say_contest
from ndcore.scoring.sweep import tally
from ndcore.sets.rules import RULES, find_rule

VEHICLE = nd.analyse(nd.load_dataset("vehicle"))
NEED = nd.RecallNeed(0.95, classes={"saab": 0.98, "opel": 0.8})


def table(proba, y=None, **more):
    n, k = np.shape(proba)
    rows, y = np.arange(n), np.zeros(n, int) if y is None else y
    return nd.Posteriors(np.array(proba), y, np.array(list("abcdefg")[:k]), rows, rows % 5, 0 * rows, **more)


def honest(n, k=4, seed=0, **more):
    rng = np.random.default_rng(seed)
    proba = rng.dirichlet(np.full(k, 0.5), n)
    return table(proba, (rng.random((n, 1)) > proba.cumsum(axis=1)).sum(axis=1), **more)


def subsets(k, most=None):
    every = np.array(list(product([False, True], repeat=k)))[1:]
    return every[every.sum(axis=1) <= (most or k)]


def recalls(work):
    return pd.Series(work.sets[np.arange(846), work.post.y]).groupby(np.array(work.names)[work.post.y]).mean()


def test_every_target_is_met_by_the_least_beta_and_floors():
    work = VEHICLE.revised(need=NEED)
    assert 0.98 <= recalls(work)["saab"] < 0.99 and recalls(work)["opel"] >= 0.8
    assert work.scores["recall"] == 805 / 846
    lower = replace(work.decision, value=0.999 * work.decision.value)
    assert nd.score_sets(lower.sets(work.post.proba), work.post.y)["recall"] < 805 / 846


def test_the_headline_gives_each_named_class_and_what_the_others_lose():
    work = VEHICLE.revised(need=nd.RecallNeed(0.95, classes={"saab": 0.99}))
    now, before, said = (
        recalls(work),
        recalls(VEHICLE.revised(need=nd.RecallNeed(0.95))),
        say_choice(work.choice, work.post),
    )
    assert f"It finds {now['saab']:.1%} of “saab”" in said
    assert f"recall falls for “opel” from {before['opel']:.1%} to {now['opel']:.1%}" in said


def test_a_rare_class_is_told_how_many_more_rows_it_takes():
    work = nd.analyse(nd.load_dataset("glass"), need=nd.RecallNeed(0.9, classes={"containers": 0.98}))
    assert "“containers” has 13 of the 49 rows that 98% needs, so it takes 36 more" in work.obstacle
    merged = work.merging_rare_classes()
    assert merged.obstacle is None and list(merged.specification.need.targets.values()) == [0.98]


@pytest.mark.parametrize("asked", [{}, {"max_size": 3}, {"rule": "saps"}, {"ordinal": True}])
def test_promised_targets_hold_on_new_rows(asked):
    need, new, found = nd.RecallNeed(0.8, classes={"a": 0.9, "b": 0.7}), honest(4000, seed=999), []
    for seed in range(150):
        work = nd.analyse(honest(90, seed=seed, held_out="unseen", ordered=True), need=need, **asked)
        hit = work.decision.sets(new.proba)[np.arange(4000), new.y]
        found.append([hit.mean(), hit[new.y == 0].mean(), hit[new.y == 1].mean()])
    assert (np.mean(found, axis=0) > np.array([0.8, 0.9, 0.7]) - 0.005).all()


@pytest.mark.parametrize("most", [None, 1, 2])
@pytest.mark.parametrize("k", [2, 3, 5])
def test_costs_give_the_cheapest_of_all_sets(k, most):
    rng, post, every = np.random.default_rng(k), honest(200, k), subsets(k, most)
    for extra in (0.5, 8, 40, 500):
        misses = rng.uniform(1, 100, k)
        need = nd.MissCostNeed(dict(zip(post.names, misses, strict=True)), extra)
        costs = (post.proba * misses) @ ~every.T + extra * (every.sum(axis=1) - 1)
        np.testing.assert_array_equal(
            nd.analyse(post, need=need, max_size=most).sets, every[costs.argmin(axis=1)]
        )


def test_two_costs_are_the_special_case():
    post = honest(300, 2)
    for miss, alarm, referral in [(1000, 50, 30), (200, 100, 30), (50, 60, 45), (70, 70, 10)]:
        needs = nd.TwoCostNeed("b", miss, alarm, referral), nd.MissCostNeed({"a": alarm, "b": miss}, referral)
        one, other = (nd.analyse(post, need=need).decision for need in needs)
        assert one == other
        assert one.edges() == pytest.approx(nd.cost_band(miss, alarm, referral))


@pytest.mark.parametrize("ordinal", [False, True])
@pytest.mark.parametrize("beta", [0, 1, 3, 50])
def test_a_limited_answer_is_the_best_of_those_that_are_short_enough(beta, ordinal):
    post, every = honest(300, 6, ordered=True), subsets(6, 3)
    every = every[(np.abs(np.diff(np.pad(every, ((0, 0), (1, 1))) * 1)).sum(axis=1) == 2) | (not ordinal)]
    worth = (post.proba @ every.T) * (1 + beta**2) / (beta**2 + every.sum(axis=1))
    work = nd.analyse(post, beta=beta, ordinal=ordinal, max_size=3)
    np.testing.assert_array_equal(work.sets, every[worth.argmax(axis=1)])
    assert work.sweep([beta]).iloc[0, 1:].to_dict() == pytest.approx(work.scores)


@pytest.mark.parametrize("rule", RULES)
def test_no_rule_or_need_passes_the_limit(rule):
    post = honest(400, 6)
    for need in (
        nd.RecallNeed(0.99, classes={"a": 0.9}),
        nd.SizeNeed(4),
        nd.ShareNeed(0.9),
        nd.ScoreNeed("f2"),
    ):
        assert nd.analyse(post, need=need, rule=rule, max_size=2).sets.sum(axis=1).max() <= 2
    limited = find_rule(rule, max_size=2)
    swept = pd.DataFrame(tally(post.proba, post.y, limited, [0.9, np.inf]).scores())
    assert swept.to_dict("records") == [
        pytest.approx(nd.score_sets(limited.sets(post.proba, v), post.y)) for v in (0.9, np.inf)
    ]


def test_a_recall_that_the_limit_puts_out_of_reach_is_said_and_not_promised():
    post = honest(2000, 6, held_out="unseen")
    top_two = np.mean((np.argsort(-post.proba, axis=1)[:, :2] == post.y[:, None]).any(axis=1))
    work = nd.analyse(post, need=nd.RecallNeed(0.95), max_size=2)
    assert f"recall reaches only {top_two:.1%} overall" in work.obstacle
    assert not work.promised and work.choice.recall.value == top_two
    assert work.revised(need=nd.RecallNeed(0.7)).promised


def test_an_estimator_promises_intervals_in_the_classes_own_order():
    car = nd.load_dataset("car")
    model = nd.CalibratedSetClassifier(recall=0.97, ordinal=True).fit(car.X[::2], car.y[::2])
    sets = pd.DataFrame(model.predict_set(car.X[1::2]), columns=model.classes_)[car.names].to_numpy()
    assert model.promised_
    assert (np.abs(np.diff(np.pad(sets, ((0, 0), (1, 1))) * 1)).sum(axis=1) == 2).all()
    assert nd.score_sets(sets, car.y[1::2].cat.codes)["recall"] > 0.95


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: nd.RecallNeed(0.9, classes={"saab": 98}), "fraction"),
        (lambda: nd.RecallNeed(0.9, classes=["saab"]), "numbers by class"),
        (lambda: nd.RecallNeed(0.9, classes={"audi": 0.9}), "audi"),
        (lambda: nd.MissCostNeed({"saab": 5}, 1), "none for 'bus', 'opel'"),
        (lambda: nd.MissCostNeed({"saab": -5}, 1), "more than 0"),
    ],
)
def test_bad_needs_are_explained(make, message):
    with pytest.raises(ValueError, match=message):
        _ = VEHICLE.revised(need=make()).decision


def test_a_check_watches_the_classes_whose_miss_costs_more():
    work = nd.analyse(honest(2000, 3), need=nd.MissCostNeed({"a": 1000, "b": 50, "c": 50}, 30))
    later = pd.DataFrame([[0.01, 0.98, 0.01]] * 1000, columns=list("abc")).assign(
        truth=["a"] * 30 + ["b"] * 970
    )
    check = work.check(later, target="truth")
    assert (check.verdict, check.table["verdict"]["a"], check.overall.verdict) == ("below", "below", "holds")


def test_the_contest_says_which_rules_miss_a_target():
    need = nd.RecallNeed(0.7, classes={"a": 0.95})
    contest = nd.analyse(honest(1500, 5), need=need, max_size=2).compare_rules(["lac", "top"])
    assert say_contest(contest) == "Only Fβ can meet this need."
    assert rule_summary(contest, contest.table)["Meets the need"].tolist() == ["Yes", "No", "No"]
