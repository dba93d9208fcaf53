"""Rules, learners and calibration side by side."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

import ndcore as nd
from ndcore.choosing.search import value_for_score
from ndcore.sets.rules import RULES
from ndcore.study.calibration import brier, recalibrate, reliability
from ndcore.study.credal import credal_sets
from ndcore.study.learners import best_of, learner_table
from ndcore.study.rules import held_out_sets, rule_curve, rule_table


def honest(rows=2000, k=4, seed=0):
    """A table whose true classes are drawn from its own probabilities."""
    rng = np.random.default_rng(seed)
    proba = rng.dirichlet(np.full(k, 0.5), rows)
    y = rng.multinomial(1, proba).argmax(axis=1)
    return nd.Posteriors(
        proba, y, np.arange(k), np.arange(rows), np.arange(rows) % 5, np.zeros(rows, dtype=int)
    )


def raised(post, power):
    return replace(post, proba=post.proba**power / (post.proba**power).sum(axis=1, keepdims=True))


def repeated(post, times):
    return replace(post.take(np.tile(post.row, times)), repeat=np.repeat(np.arange(times), len(post.y)))


def test_on_true_probabilities_fbeta_has_the_best_f1_and_conformal_rules_keep_their_promise():
    table = rule_table(honest(20_000), recall=0.9)
    assert table.index.tolist() == list(RULES)
    assert table["f1"].idxmax() == "fbeta"
    assert table.loc["lac", "recall"] == pytest.approx(0.9, abs=0.005)
    assert table.loc["aps", "recall"] >= 0.9
    assert table.loc[["deterministic", "top"], "size"].tolist() == [1, 2]


def test_an_empty_set_is_a_miss_and_is_counted():
    line = rule_table(honest(), ["lac"], recall=0.3).loc["lac"]
    assert line["empty"] > 0.5
    assert line["recall"] <= 1 - line["empty"]


@pytest.mark.parametrize("beta", [0, 1, 2.5, np.inf])
def test_with_two_classes_chows_rule_is_fbeta(beta):
    post = honest(k=2)
    np.testing.assert_array_equal(held_out_sets(post, "chow", beta)[0], nd.predict_sets(post.proba, beta))


def test_a_folds_own_labels_never_shape_its_sets_or_its_recalibration():
    post = repeated(honest(500), 2)
    own = post.fold == 0
    spoiled = replace(post, y=np.where(own, post.proba.argmin(axis=1), post.y))
    outcomes = [lambda p, rule=rule: held_out_sets(p, rule)[0] for rule in ("lambda", "lac", "aps")]
    for outcome in [*outcomes, lambda p: recalibrate(p).proba]:
        before, after = outcome(post), outcome(spoiled)
        np.testing.assert_array_equal(before[own], after[own])
        assert (before[~own] != after[~own]).any()


def test_lambda_is_the_best_of_six_steps_from_the_accuracy():
    # Accuracy is 0.4, so the steps are 0.4, 0.518, … Two classes score 0.667 against 0.4, and need λ > 0.6.
    proba, y = np.tile([0.6, 0.3, 0.1], (10, 1)), np.repeat([0, 1], [4, 6])
    assert value_for_score(
        proba, y, "f1", RULES["lambda"], RULES["lambda"].papers_steps(proba, y)
    ) == pytest.approx(0.636)


@pytest.mark.parametrize("rule", RULES)
def test_a_curve_runs_from_the_smallest_sets_to_every_class(rule):
    post = honest()
    curve = rule_curve(post, rule)
    assert curve["size"].is_monotonic_increasing
    assert curve["recall"].is_monotonic_increasing
    first = (
        [0, 0]
        if rule in ("lac", "aps_random", "raps", "saps")
        else [1, np.mean(post.proba.argmax(axis=1) == post.y)]
    )
    assert curve[["size", "recall"]].iloc[0].tolist() == first
    assert curve[["size", "recall"]].iloc[-1].tolist() == (first if rule == "deterministic" else [4, 1])
    assert len(curve) == {"deterministic": 1, "top": 4}.get(rule) or curve["size"].diff().max() < 0.15


def test_credal_sets_come_from_the_same_folds():
    data = nd.load_dataset("glass")
    post = nd.cross_val_posteriors(nd.make_learner(), data.X, data.y, repeats=2)
    sets, lines = credal_sets(data.X, data.y, post), (post.repeat == 1) & (post.fold == 3)
    held = post.row[lines]
    model = nd.NaiveCredalClassifier().fit(data.X.drop(index=held), data.y.drop(index=held))
    expected = model.predict_set(data.X.iloc[held])[:, np.searchsorted(model.classes_, post.classes)]
    np.testing.assert_array_equal(sets[lines], expected)
    assert rule_table(post, [], credal=sets).loc["credal", "size"] == sets.sum(axis=1).mean()
    with pytest.raises(ValueError, match="not cross-validated on this table"):
        credal_sets(data.X[:100], data.y[:100], post)


def test_brier_and_reliability_equal_scikit_learns():
    post = raised(honest(), 2)
    assert brier(post) == pytest.approx(brier_score_loss(post.y, post.proba) / 2)
    truth = np.eye(4)[post.y].ravel()
    observed, predicted = calibration_curve(truth, post.proba.ravel(), n_bins=10, strategy="uniform")
    diagram = reliability(repeated(post, 2))
    np.testing.assert_allclose(diagram[["observed", "predicted"]].T, [observed, predicted])
    assert diagram["count"].sum() == 8000
    assert reliability(post, top=True)["count"].sum() == 2000


@pytest.mark.parametrize("power", [0.4, 1, 3])
def test_recalibration_undoes_a_power(power):
    post = honest(5000)
    repaired = recalibrate(raised(post, power))
    assert np.abs(repaired.proba - post.proba).mean() < 0.01
    np.testing.assert_array_equal(repaired.proba.argmax(axis=1), post.proba.argmax(axis=1))


def test_recalibration_lifts_zeros():
    post = honest()
    hard = replace(post, proba=np.eye(4)[post.proba.argmax(axis=1)])
    accuracy = learner_table({"hard": hard}).loc["hard", "accuracy"]
    np.testing.assert_allclose(recalibrate(hard).proba.max(axis=1), accuracy, atol=0.03)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda post: best_of({"a": post}), "at least two"),
        (lambda post: best_of({"a": post, "b": post}, score="auc"), "Choose from: brier"),
        (lambda post: rule_table(post.take(post.fold == 0)), "at least two folds"),
        (lambda post: rule_table(post, recall=90), "fraction"),
        (lambda post: rule_table(post, top=0), "whole number"),
        (lambda post: reliability(post, bins=0), "at least one bin"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(honest(50))


def test_what_pages_import_loads_neither_scikit_learn_nor_scipy():
    modules = ", ".join(f"ndcore.study.{name}" for name in ("rules", "learners", "calibration", "markdown"))
    code = f"import sys, {modules}; ndcore.study.markdown.as_markdown(ndcore.study.results.stored_results())"
    run = subprocess.run(
        [sys.executable, "-c", f"{code}; print(*sys.modules)"], capture_output=True, text=True, check=True
    )
    assert not {"sklearn", "scipy"} & set(run.stdout.split())
