import math

import numpy as np
import pytest

import ndcore as nd
from ndcore.sets.band import answer_losses, beta_for_cost, cost_band


def test_the_band_at_the_ends_and_at_one():
    assert nd.binary_band(1.0) == (1 / 3, 2 / 3)
    assert nd.binary_band(0) == (0.5, 0.5)
    assert nd.binary_band(math.inf) == (0, 1)


@pytest.mark.parametrize("beta", [0.3, 1.1, 2.5, 30])
def test_the_band_is_where_the_set_has_both_classes_and_both_loses_least(beta):
    eta = np.random.default_rng(0).random(2000)
    low, high = nd.binary_band(beta)
    both = nd.predict_sets(np.c_[1 - eta, eta], beta).all(axis=1)
    np.testing.assert_array_equal(both, (low < eta) & (eta < high))
    np.testing.assert_array_equal(both, np.argmin(answer_losses(eta, low, high), axis=0) == 1)


@pytest.mark.parametrize("costs", [(200, 50, 10), (200, 50, 35), (200, 50, 45), (10, 10, 0), (1, 9, 0.2)])
def test_the_cost_band_gives_the_cheapest_answer(costs):
    miss, false_alarm, referral = costs
    eta = np.random.default_rng(1).random(2000)
    cheapest = np.argmin([eta * miss, np.full_like(eta, referral), (1 - eta) * false_alarm], axis=0)
    np.testing.assert_array_equal(np.digitize(eta, cost_band(*costs)), cheapest)
    np.testing.assert_array_equal(answer_losses(eta, *cost_band(*costs)).argmin(axis=0), cheapest)


def test_equal_costs_are_one_beta():
    assert nd.binary_band(beta_for_cost(200, 30)) == pytest.approx(cost_band(200, 200, 30))
    assert beta_for_cost(200, 150) == 0
    with pytest.raises(ValueError, match="must cost"):
        beta_for_cost(0, 1)
