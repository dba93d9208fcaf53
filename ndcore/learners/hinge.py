"""Many linear support vector machines at once, by an interior-point method.

It takes a dozen or so steps of rows × features² whatever C is. libsvm's time grows with C and with the
square of the rows, which puts a search for C on a large table out of its reach.
"""

import numpy as np

from ndcore.arrays import Floats
from ndcore.learners.linear import with_intercept

_MAX_STEPS = 100


def fit_hinges(features: Floats, signs: Floats, C: float, tolerance: float = 1e-5) -> Floats:
    """For each problem, the slopes w and intercept b that minimise ½|w|² + C Σ max(0, 1 − sign (w·x + b)).

    ``features`` is (problems, rows, features) and ``signs`` is (problems, rows), with 0 for padding.
    ``tolerance`` bounds the duality gap as a share of the objective. A problem without both signs gets the
    constant answer of the sign it has.
    """
    weights = np.zeros((len(signs), features.shape[2] + 1))
    weights[:, -1] = np.sign(signs.sum(axis=1))
    posed = (signs > 0).any(axis=1) & (signs < 0).any(axis=1)
    features, signs = features[posed], signs[posed]
    if features.shape[1] < features.shape[2]:
        # The slopes lie in the span of a problem's rows.
        axes, coordinates = np.linalg.qr(features.mT)
        solved = _interior_point(coordinates.mT, signs, C, tolerance)
        weights[posed] = np.hstack([(axes @ solved[:, :-1, None])[..., 0], solved[:, -1:]])
    else:
        weights[posed] = _interior_point(features, signs, C, tolerance)
    return weights


def _interior_point(features: Floats, signs: Floats, C: float, tolerance: float) -> Floats:
    """Solve margin + shortfall − surplus = 1, where the multipliers of the two slacks sum to C."""
    design = np.ascontiguousarray((with_intercept(features) * signs[..., None]).mT)
    weights = np.zeros(design.shape[:2])
    # Rows 0 and 1 are surplus and shortfall, and rows 2 and 3 their multipliers. All stay positive.
    state = np.empty((4, *signs.shape))
    state[0], state[1], state[2:] = 1.0, 2.0, C / 2
    solved, active, real = weights.copy(), np.arange(len(signs)), signs != 0
    for _ in range(_MAX_STEPS):
        if not len(active):
            break
        _advance(design, weights, state)
        solved[active] = weights
        gap = np.vecdot(state[:2], state[2:]).sum(axis=0)
        objective = np.vecdot(weights[:, :-1], weights[:, :-1]) / 2 + C * np.vecdot(state[1], real)
        keep = gap > tolerance * objective + 1e-12 * C
        if not keep.all():
            design, weights, state = design[keep], weights[keep], state[:, keep]
            active, real = active[keep], real[keep]
    return solved


def _advance(design: Floats, weights: Floats, state: Floats) -> None:
    """One predictor-corrector step of Mehrotra's, in place."""
    slack, multiplier = state[:2], state[2:]
    ratio = slack / multiplier
    scaling = 1 / (ratio[0] + ratio[1])
    ridge = np.append(np.ones(weights.shape[1] - 1), 0.0)
    system = (design * scaling[:, None]) @ design.mT + np.diag(ridge)
    diagonal = np.einsum("pii->pi", system)
    diagonal *= 1 + 1e-12

    def direction(aim: Floats) -> tuple[Floats, Floats, Floats]:
        """The Newton step that changes slack × multiplier by ``aim`` × multiplier, and how far it can go."""
        pull = aim[0] - aim[1]
        right = design @ (multiplier[0] + scaling * pull)[..., None] - (ridge * weights)[..., None]
        step = np.linalg.solve(system, right).mT
        change = np.empty_like(state)
        change[2] = scaling * (pull - (step @ design)[:, 0])
        change[3] = -change[2]
        change[:2] = aim - ratio * change[2:]
        return step[:, 0], change, 1 / np.maximum(-(change / state).min(axis=2).min(axis=0), 1)[:, None]

    gap = np.vecdot(slack, multiplier).sum(axis=0)
    _, change, reach = direction(-slack)
    ahead = state + reach * change
    centre = (np.vecdot(ahead[:2], ahead[2:]).sum(axis=0) / gap) ** 3 * gap / (2 * state.shape[2])
    step, change, reach = direction((centre[:, None] - change[:2] * change[2:]) / multiplier - slack)
    weights += 0.99 * reach * step
    state += 0.99 * reach * change
