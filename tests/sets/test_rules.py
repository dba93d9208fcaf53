"""Each rule against its definition, written out plainly, and the conformal ones against MAPIE."""

import numpy as np
import pandas as pd
import pytest
from mapie.classification import SplitConformalClassifier

import ndcore as nd
from ndcore.choosing.recall import conformal_value
from ndcore.scoring.sweep import tally
from ndcore.sets.rules import RULES, rule_sets


def conformal_scores(proba, y, rule):
    return RULES[rule].covering(np.array(proba, dtype=float), np.array(y))


def by_rank(row):
    return sorted(range(len(row)), key=lambda j: -row[j])


def shortest_run(row, total):
    order = by_rank(row)
    return next((order[:r] for r in range(1, len(row)) if sum(row[order[:r]]) >= total - 1e-12), order)


PLAIN = {
    "fbeta": ([0.0, 1.0, 3.0], None),
    **dict.fromkeys(("aps_random", "raps", "saps"), ([0.0, 0.7, 1.05], None)),
    "deterministic": ([0.0], lambda row, _: by_rank(row)[:1]),
    "top": ([1, 2, 4, 9], lambda row, r: by_rank(row)[:r]),
    "lambda": ([0.0, 0.5, 0.8, 1.0], shortest_run),
    "aps": ([0.6, 0.9], shortest_run),
    "chow": ([0.4, 0.6, 1.0], lambda row, least: by_rank(row)[: 1 if max(row) >= least - 1e-12 else None]),
    "lac": (-np.log([0.95, 0.25, 0.05]), lambda row, value: np.flatnonzero(row > np.exp(-value))),
}


@pytest.fixture(scope="module")
def tenths():
    """Probabilities in tenths, full of ties and zeros, and a true class for each row."""
    rng = np.random.default_rng(0)
    return rng.multinomial(10, rng.dirichlet(np.full(4, 0.7), 300)) / 10, rng.integers(0, 4, 300)


@pytest.mark.parametrize("rule", [rule for rule in RULES if PLAIN[rule][1]])
def test_sets_follow_the_definition(rule, tenths):
    values, plain = PLAIN[rule]
    for value in values:
        for row, chosen in zip(tenths[0], rule_sets(tenths[0], rule, value), strict=True):
            assert np.flatnonzero(chosen).tolist() == sorted(plain(row, value))


@pytest.mark.parametrize("beta", [0.0, 1.0, 3.0, np.inf])
def test_the_fbeta_entry_equals_predict_sets(beta, tenths):
    np.testing.assert_array_equal(rule_sets(tenths[0], "fbeta", beta), nd.predict_sets(tenths[0], beta))


@pytest.mark.parametrize("rule", RULES)
def test_the_one_sweep_scores_every_rule(rule, tenths):
    proba, y = tenths
    values = [*PLAIN[rule][0], np.inf]
    swept = pd.DataFrame(tally(proba, y, RULES[rule], values).scores())
    for value, (_, line) in zip(values, swept.iterrows(), strict=True):
        assert line.to_dict() == pytest.approx(nd.score_sets(rule_sets(proba, rule, value), y))


@pytest.mark.parametrize("rule", RULES)
def test_no_rule_adds_a_class_to_a_certain_row_through_rounding(rule):
    certain = [[1, 0, 0], [1 - 2e-17, 1e-17, 1e-17]]
    value = (
        conformal_value(conformal_scores(certain * 10, [0] * 20, rule), 0.9) if rule in ("lac", "aps") else 1
    )
    assert rule_sets(certain, rule, value).tolist() == [[True, False, False]] * 2


@pytest.mark.parametrize("recall", [0.5, 0.8, 0.9, 0.97])
def test_lac_equals_mapies(recall):
    data = nd.load_dataset("vehicle")
    X, y = data.X.to_numpy(), np.unique(data.y, return_inverse=True)[1]
    train, calibration, test = slice(0, None, 3), slice(1, None, 3), slice(2, None, 3)
    model = nd.make_learner().fit(X[train], y[train])
    mapie = SplitConformalClassifier(model, confidence_level=recall, conformity_score="lac", prefit=True)
    expected = mapie.conformalize(X[calibration], y[calibration]).predict_set(X[test])[1][..., 0]
    value = conformal_value(
        conformal_scores(model.predict_proba(X[calibration]), y[calibration], "lac"), recall
    )
    np.testing.assert_array_equal(rule_sets(model.predict_proba(X[test]), "lac", value), expected)


@pytest.mark.parametrize("rule", ["lac", "aps"])
@pytest.mark.parametrize("recall", [0.3, 0.6, 0.9])
def test_calibration_covers_its_rows_despite_ties_and_zeros(rule, recall, tenths):
    value = conformal_value(conformal_scores(*tenths, rule), recall)
    assert nd.score_sets(rule_sets(tenths[0], rule, value), tenths[1])["recall"] >= recall


def test_the_aps_score_is_the_running_sum_with_the_true_class():
    np.testing.assert_allclose(conformal_scores([[0.2, 0.5, 0.3]] * 3, [0, 1, 2], "aps"), [1.0, 0.5, 0.8])


def test_too_few_calibration_rows_give_every_class():
    assert rule_sets([[1, 0, 0]], "lac", conformal_value(np.zeros(5), 0.9)).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0.5, 0.5]], "best"), "Choose from: fbeta"),
        (([[0.5, 0.2]], "top", 1), "Row 0"),
        (([[0.5, 0.5]], "top", [1, 2]), "one for each of the 1 rows"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        rule_sets(*arguments)
