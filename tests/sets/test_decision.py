import numpy as np
import pandas as pd
import pytest

import ndcore as nd

PROBA = pd.DataFrame(np.random.default_rng(0).dirichlet([1, 1, 1], 200), columns=["low", "mid", "high"])


@pytest.mark.parametrize("form", [{"floors": (0, 0, 4)}, {"ordinal": True}])
@pytest.mark.parametrize("columns", [["high", "mid", "low"], ["mid", "high", "low"]])
def test_a_frames_columns_must_be_the_classes_in_order(form, columns):
    decision = nd.Decision(1.0, classes=PROBA.columns, **form)
    np.testing.assert_array_equal(decision.sets(PROBA), decision.sets(PROBA.to_numpy()))
    for other in (PROBA[columns], PROBA.add_prefix("p_")):
        with pytest.raises(ValueError, match="in this order: low, mid, high"):
            decision.sets(other)


def test_a_band_knows_which_class_is_second():
    decision, proba = nd.Decision(band=(0.03, 0.4), classes=["well", "ill"]), [[0.55, 0.45], [0.9, 0.1]]
    assert decision.sets(proba).tolist() == [[False, True], [True, True]]
    with pytest.raises(ValueError, match="in this order"):
        decision.sets(pd.DataFrame(proba, columns=["ill", "well"]))
    with pytest.raises(ValueError, match="for 2 classes"):
        decision.sets(PROBA)


def test_numbers_name_columns_by_value_and_an_array_that_could_be_either_is_refused():
    sets = pd.DataFrame(np.eye(3, dtype=bool), columns=[2, 1, 0])
    assert nd.score_sets(sets, pd.Series([2.0, 1.0, 0.0]))["recall"] == 1
    assert nd.score_sets(sets, [2, 1, 0], classes=[0, 1, 2])["recall"] == 1
    with pytest.raises(ValueError, match="labels or column numbers"):
        nd.score_sets(sets, np.arange(3))


@pytest.mark.parametrize("labels", [[1, 2, 3], ["low", "mid", "high"], [2, 1, 0]])
def test_labels_are_matched_to_named_columns(labels):
    codes = np.arange(200) % 2
    proba, y = PROBA.set_axis(labels, axis=1), pd.Series(np.array(labels)[codes])
    sets = nd.predict_sets(proba)
    expected = nd.score_sets(sets, codes)
    assert nd.score_sets(sets, y, classes=labels) == expected
    assert nd.score_sets(pd.DataFrame(sets, columns=labels), y) == expected
    assert nd.sweep(proba, y, [1]).recall[0] == expected["recall"]
    assert nd.beta_for_recall(proba, y) == nd.beta_for_recall(PROBA.to_numpy(), codes)


@pytest.mark.parametrize("y", [np.arange(200) % 3 + 1, pd.Series(np.arange(200) % 2 + 1)])
def test_labels_from_one_do_not_pass_for_column_numbers(y):
    with pytest.raises(ValueError, match="To give labels instead"):
        nd.score_sets(nd.predict_sets(PROBA), y)


@pytest.mark.parametrize("seed", range(3))
def test_an_intervals_covering_beta_is_the_least_from_which_the_class_stays_in(seed):
    rng = np.random.default_rng(seed)
    proba, y, betas = rng.dirichlet(np.full(6, 2), 100), rng.integers(6, size=100), np.arange(0, 30, 0.02)
    covering = nd.Decision(ordinal=True).rule.covering(proba, y)
    held = np.array([nd.predict_sets(proba, beta, ordinal=True)[np.arange(100), y] for beta in betas])
    assert held[betas[:, None] >= covering].all()
    for row, true, beta in zip(proba, y, covering, strict=True):
        assert beta == 0 or not nd.predict_sets([row], beta * (1 - 1e-5), ordinal=True)[0, true]
