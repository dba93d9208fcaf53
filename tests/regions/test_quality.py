"""What the default regions are worth on new points."""

import numpy as np
from sklearn.datasets import make_moons

from ndcore import UncertaintyRegions, make_toy
from ndcore.regions.logistic import fit_sides, one_sided_costs
from ndcore.regions.uses import measure_certainty


def test_two_moons():
    figures = []
    for seed in range(10):
        model = UncertaintyRegions().fit(*make_moons(400, noise=0.3, random_state=seed))
        found = measure_certainty(model, *make_moons(4000, noise=0.3, random_state=1000 + seed))
        figures.append([found.certain.value, found.wrong.value])
    certain, wrong = np.mean(figures, axis=0)
    assert certain >= 0.45
    assert wrong <= 0.02


def test_disc_against_ring():
    overlaps = []
    for seed in range(10):
        train, test = make_toy("ring", seed=seed), make_toy("ring", 4000, seed=1000 + seed)
        found = UncertaintyRegions().fit(train.X, train.y).predict_region(test.X) == 0
        true = np.hypot(test.X.x1, test.X.x2).between(0.9, 1.2)
        overlaps.append((found & true).sum() / (found | true).sum())
    assert np.mean(overlaps) >= 0.85


def test_leave_one_out_scores_are_close_to_refitting():
    X, y = make_moons(120, noise=0.4, random_state=0)
    features = np.column_stack([X, X**2])
    own = np.column_stack([y == 0, y == 1])
    costs = one_sided_costs(own)
    weights, left_out = fit_sides(features, own, costs)
    design = np.column_stack([features, np.ones(120)])
    refitted = np.array(
        [
            design[row] @ fit_sides(features, own, costs * (np.arange(120) != row)[:, None])[0]
            for row in range(120)
        ]
    )
    assert np.abs(left_out - refitted).mean() < 0.25 * np.abs(design @ weights - refitted).mean()
