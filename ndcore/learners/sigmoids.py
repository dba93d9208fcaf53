"""Many two-class logistic regressions at once, by Newton's method."""

import numpy as np

from ndcore.arrays import Floats

_MAX_STEPS = 60
_HALVINGS = 30


def fit_sigmoids(design: Floats, targets: Floats, ridge: Floats, start: Floats) -> Floats:
    """For each problem, the weights w that minimise the cross-entropy of sigmoid(design · w) + ½ Σ ridge w².

    ``targets`` is (problems, rows) and ``start`` is (problems, features). ``design`` is (problems, features,
    rows), or (1, features, rows) if they share it. A row of zeros has no effect, so it can serve as padding.
    """

    def evaluate(weights: Floats) -> tuple[Floats, Floats]:
        scores = weights @ design[0] if len(design) == 1 else (weights[:, None] @ design)[:, 0]
        tail = np.exp(-np.abs(scores))
        loss = (np.log1p(tail) + np.maximum(scores, 0) - targets * scores).sum(axis=1)
        return loss + weights**2 @ ridge / 2, np.where(scores > 0, 1, tail) / (1 + tail)

    weights = start
    loss, p = evaluate(weights)
    for _ in range(_MAX_STEPS):
        slope = design @ (p - targets)[..., None] + (ridge * weights)[..., None]
        curvature = (design * (p * (1 - p))[:, None]) @ design.mT + np.diag(ridge)
        step = np.linalg.solve(curvature, slope)[..., 0]
        promise = np.vecdot(step, slope[..., 0])
        if promise.max() < 1e-4:
            return weights - step
        for _ in range(_HALVINGS):
            new_loss, p = evaluate(weights - step)
            worse = new_loss > loss + 1e-9 * (1 + loss)
            if not worse.any():
                break
            step[worse] /= 2
        weights, loss = weights - step, new_loss
    return weights
