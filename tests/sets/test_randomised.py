"""Randomised APS, RAPS and SAPS against their formulas and MAPIE, and rules set to one need."""

import numpy as np
import pytest
from mapie.classification import SplitConformalClassifier
from mapie.conformity_scores import RAPSConformityScore
from scipy import stats
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

import ndcore as nd
from ndcore.sets.randomised import RAPS, SAPS, RandomisedAPS


def many_classes(n, k=40, seed=0, sharpness=1.0):
    """Probabilities, which are true at a sharpness of 1 and have too long a tail below it."""
    rng = np.random.default_rng(seed)
    logits, rows = 3.5 * rng.normal(size=(n, k)), np.arange(n)
    y = (logits + rng.gumbel(size=(n, k))).argmax(axis=1)
    return nd.Posteriors(softmax(sharpness * logits, axis=1), y, np.arange(k), rows, rows % 5, 0 * rows)


def test_the_entry_points_follow_the_papers_with_one_even_draw_a_row():
    proba = -np.sort(-many_classes(2000, 5).proba, axis=1)
    u = 1 - RandomisedAPS().entries(proba)[:, :1] / proba[:, :1]
    assert stats.kstest(u.ravel(), "uniform").pvalue > 0.01
    aps, rank = proba.cumsum(axis=1) - u * proba, np.arange(1, 6)
    np.testing.assert_allclose(RandomisedAPS().entries(proba), aps)
    np.testing.assert_allclose(RAPS(penalty=0.1, free=2).entries(proba), aps + 0.1 * np.maximum(rank - 2, 0))
    saps = np.where(rank == 1, (1 - u) * proba, proba[:, :1] + (rank - 2 + 1 - u) * 0.2)
    np.testing.assert_allclose(SAPS(penalty=0.2).entries(proba), saps, atol=1e-12)


def test_a_case_gets_the_same_answer_alone_reordered_and_rounded_but_not_with_another_seed():
    proba, rule = many_classes(500).proba, RandomisedAPS()
    sets = rule.sets(proba, 0.9)
    np.testing.assert_array_equal(rule.sets(proba[::-1, ::-1] * (1 + 1e-14), 0.9), sets[::-1, ::-1])
    np.testing.assert_array_equal(rule.sets(proba[[7]], 0.9), sets[[7]])
    assert (RandomisedAPS(seed=1).sets(proba, 0.9) != sets).any()


@pytest.mark.parametrize("rule", [RandomisedAPS, RAPS, SAPS])
def test_a_wholly_sure_row_never_gets_an_empty_answer(rule):
    assert all((rule(seed).sets(np.eye(3), 0.5) == np.eye(3)).all() for seed in range(20))


class Given(ClassifierMixin, BaseEstimator):
    """A model whose features are its probabilities."""

    def fit(self, X, y):
        self.classes_, self.n_features_in_ = np.arange(X.shape[1]), X.shape[1]
        return self

    def predict_proba(self, X):
        return X

    def predict(self, X):
        return X.argmax(axis=1)


@pytest.mark.parametrize(("rule", "theirs"), [("aps_random", "aps"), ("raps", RAPSConformityScore())])
def test_recall_and_size_agree_with_mapies(rule, theirs):
    calibration, new = many_classes(6000, sharpness=0.6), many_classes(6000, seed=1, sharpness=0.6)
    model = Given().fit(calibration.proba, calibration.y)
    mapie = SplitConformalClassifier(model, 0.9, theirs, prefit=True, random_state=0).conformalize(
        calibration.proba, calibration.y
    )
    sets = mapie.predict_set(new.proba, conformity_score_params={"include_last_label": "randomized"})[1][
        ..., 0
    ]
    decision = nd.analyse(calibration, need=nd.RecallNeed(0.9), rule=rule).decision
    ours, expected = nd.score_sets(decision.sets(new.proba), new.y), nd.score_sets(sets, new.y)
    assert ours["recall"] == pytest.approx(0.9, abs=0.012)
    assert ours["size"] <= 1.05 * expected["size"]
    assert rule == "raps" or ours["size"] == pytest.approx(expected["size"], rel=0.05)


def test_the_contest_names_a_clear_winner_only_where_there_is_one():
    contest = nd.analyse(many_classes(1500), need=nd.RecallNeed(0.9)).compare_rules(
        ["lac", "top", "aps", "deterministic"]
    )
    assert contest.table["recall"].drop("deterministic").min() > 0.89
    assert contest.lead.best in ("lac", "fbeta") and not {"top", "aps"} & set(contest.lead.close)
    # With two classes these rules give the same answers, but for the rows at the edge.
    alike = nd.analyse(many_classes(600, 2), need=nd.RecallNeed(0.98)).compare_rules(["lac", "chow"])
    assert len(alike.lead.close) == 2


@pytest.mark.parametrize(
    "need",
    [nd.SizeNeed(2), nd.ScoreNeed(), nd.CostNeed(), nd.MissCostNeed(dict(enumerate([900, 50, 50, 50])), 20)],
)
def test_every_rule_can_be_set_to_every_need(need):
    contest = nd.analyse(many_classes(400, 4, sharpness=0.9), need=need).compare_rules(["lambda", "saps"])
    aims = contest.table["aim"]
    assert contest.lead.best == (aims.idxmin() if need.lower_is_better else aims.idxmax())
    assert not isinstance(need, nd.MissCostNeed) or contest.lead.best == "fbeta"
