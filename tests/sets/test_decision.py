import numpy as np
import pandas as pd
import pytest

import ndcore as nd

PROBA = pd.DataFrame(np.random.default_rng(0).dirichlet([1, 1, 1], 200), columns=["low", "mid", "high"])


@pytest.mark.parametrize("form", [{"floors": (0, 0, 4)}, {"ordinal": True}])
@pytest.mark.parametrize("columns", [["high", "mid", "low"], ["mid", "high", "low"]])
def test_a_frames_columns_are_matched_by_name(form, columns):
    decision = nd.Decision(1.0, classes=PROBA.columns, **form)
    expected = pd.DataFrame(decision.sets(PROBA.to_numpy()), columns=PROBA.columns)
    np.testing.assert_array_equal(decision.sets(PROBA[columns]), expected[columns])
    with pytest.raises(ValueError, match="named for the classes: low, mid, high"):
        decision.sets(PROBA.add_prefix("p_"))


def test_a_band_knows_which_class_is_second():
    decision = nd.Decision(band=(0.03, 0.4), classes=["well", "ill"])
    assert decision.sets(pd.DataFrame({"ill": [0.45, 0.1], "well": [0.55, 0.9]})).tolist() == [
        [True, False],
        [True, True],
    ]
    with pytest.raises(ValueError, match="for 2 classes"):
        decision.sets(PROBA)


@pytest.mark.parametrize("labels", [[1, 2, 3], ["low", "mid", "high"], [2, 1, 0]])
def test_labels_are_matched_to_named_columns(labels):
    codes = np.arange(200) % 2
    proba, y = PROBA.set_axis(labels, axis=1), np.array(labels)[codes]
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
