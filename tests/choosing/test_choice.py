import math
import re

import numpy as np
import pytest

import ndcore as nd
from tests.exact import tied_counts


def table(proba, y):
    n = len(y)
    classes = np.array(list("ABCDE"))[: np.shape(proba)[1]]
    return nd.Posteriors(
        np.array(proba), np.array(y), classes, np.arange(n), np.arange(n) % 5, np.zeros(n, int)
    )


def held_out(name):
    data = nd.load_dataset(name)
    return nd.cross_val_posteriors("logistic", data.X, data.y)


@pytest.mark.parametrize("ordinal", [False, True])
@pytest.mark.parametrize("budget", [0, 0.1, 0.5, 0.9])
def test_a_budget_is_kept_and_no_larger_answers_would_keep_it(budget, ordinal):
    proba = tied_counts(0, 100, 4) / 12
    sizes = np.array([nd.predict_sets(proba, beta, ordinal).sum(axis=1) for beta in np.arange(0, 6, 0.01)])
    for beta, spent in [
        (nd.beta_for_size(proba, 1 + budget, ordinal), lambda size: (size - 1).mean(axis=-1)),
        (nd.beta_for_share(proba, budget, ordinal), lambda size: (size > 1).mean(axis=-1)),
    ]:
        best = spent(sizes)[spent(sizes) <= budget].max()
        assert spent(nd.predict_sets(proba, beta, ordinal).sum(axis=1)) == best


def test_a_budget_for_everything_takes_everything():
    assert nd.beta_for_size([[0.7, 0.3]], 2) == nd.beta_for_share([[0.7, 0.3]], 1) == math.inf


@pytest.mark.parametrize("positive", ["A", "B"])
@pytest.mark.parametrize("costs", [(200, 50, 10), (200, 50, 35), (200, 50, 45), (80, 80, 10), (80, 80, 60)])
def test_two_costs_give_the_cheapest_answer(costs, positive):
    eta = np.random.default_rng(0).random(1000)
    order = slice(None, None, 1 if positive == "B" else -1)
    post = table(np.c_[1 - eta, eta][:, order], np.arange(1000) % 2)
    cheapest = np.argmin([eta * costs[0], np.full(1000, costs[2]), (1 - eta) * costs[1]], axis=0)
    sets = nd.choose(post, nd.TwoCostNeed(positive, *costs)).decision.sets(post.proba)[:, order]
    np.testing.assert_array_equal(sets, np.c_[cheapest < 2, cheapest > 0])


def test_a_searched_beta_is_scored_on_other_rows():
    post = held_out("glass")
    choice = nd.choose(post, nd.ScoreNeed("f2"))
    betas = np.append(np.arange(81) / 20, [5, 6, 8, 10])
    total = 0
    for split in range(10):
        held = post.take(post.split == split)
        rest = post.take((post.split != split) & (post.repeat == held.repeat[0]))
        best = betas[nd.sweep(rest.proba, rest.y, betas).f2.round(12).argmax()]
        total += nd.score_sets(nd.predict_sets(held.proba, best), held.y)["f2"] * len(held.y)
    assert choice.scores["f2"] == pytest.approx(total / len(post.y))
    assert choice.scores["f2"] < nd.sweep(post.proba, post.y, betas).f2.max()
    assert choice.deviation["f2"] > 0


@pytest.mark.parametrize("ordinal", [False, True])
def test_a_recall_need_is_met_within_its_interval(ordinal):
    choice = nd.choose(held_out("wine_quality"), nd.RecallNeed(0.9), ordinal)
    assert choice.recall.low < 0.9 < choice.recall.high < 0.93
    assert choice.low[0] < choice.decision.beta < choice.high[0]
    assert choice.obstacle is None


def test_protected_classes_get_floors_and_the_rest_do_not():
    post = held_out("vehicle")
    choice = nd.choose(post, nd.RecallNeed(0.95, protect=("opel",)))
    assert [floor > 0 for floor in choice.decision.floors] == [False, True, False, False]
    assert choice.class_hits[1] / np.sum(post.y == 1) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(
    ("post", "need", "reason"),
    [
        (table([[0.6, 0.4]] * 5, [0, 1, 0, 1, 0]), nd.RecallNeed(0.9), "9 rows are the least"),
        (table([[1.0, 0.0]] * 100, [0] * 80 + [1] * 20), nd.RecallNeed(0.9), "0 in 20.0%.*smooth"),
        (
            table([[0.6, 0.4]] * 100, [0] * 95 + [1] * 5),
            nd.RecallNeed(0.95, protect=("B",)),
            "“B” has 5 of the 19 rows.*14 more",
        ),
        (table([[0.6, 0.4]] * 100, [0, 1] * 50), nd.RecallNeed(1), "100%"),
    ],
)
def test_an_impossible_need_says_why(post, need, reason):
    choice = nd.choose(post, need)
    assert np.isinf(choice.decision.values).any()
    assert re.search(reason, choice.obstacle)


def test_single_answers_may_suffice():
    assert nd.choose(held_out("iris"), nd.RecallNeed(0.8)).decision.beta == 0


def test_merging_classes_adds_their_rows_and_their_probabilities():
    merged = nd.merge_classes(nd.load_dataset("vehicle"), ["saab", "opel"])
    assert merged.y.value_counts().to_dict() == {"opel + saab": 429, "bus": 218, "van": 199}
    post = nd.merge_posteriors(table([[0.1, 0.2, 0.7]] * 3, [0, 1, 2]), ["A", "C"])
    assert (post.names, post.y.tolist()) == (["A + C", "B"], [0, 1, 0])
    np.testing.assert_allclose(post.proba[0], [0.8, 0.2])


def test_a_sample_keeps_proportions_and_rare_classes():
    counts = nd.sample_rows(nd.load_dataset("yeast"), 148).y.value_counts()
    assert (counts["CYT"], counts["ERL"]) == (46, 2)
