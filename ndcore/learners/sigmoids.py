"""Many two-class logistic regressions at once, by Newton's method."""

import numpy as np

from ndcore.arrays import Bools, Floats

_MAX_STEPS, _HALVINGS = 60, 30


def sigmoid_loss(scores: Floats, targets: Floats | Bools) -> tuple[Floats, Floats]:
    """The cross-entropy of each score's sigmoid, and that sigmoid."""
    tail = np.exp(-np.abs(scores))
    return np.log1p(tail) + np.maximum(scores, 0) - targets * scores, np.where(scores > 0, 1, tail) / (
        1 + tail
    )


def hessian(design: Floats, curvature: Floats, ridge: Floats) -> Floats:
    """Each problem's second derivatives by its weights, given those by its rows' scores."""
    scaled = design * np.sqrt(curvature)[:, None]
    product = scaled @ scaled.mT
    # The relative term keeps the matrix regular when a far outlier makes the ridge vanish in rounding.
    diagonal = np.einsum("pii->pi", product)
    diagonal += 1e-12 * diagonal + ridge
    return product


def fit_sigmoids(
    design: Floats,
    targets: Floats,
    ridge: Floats,
    start: Floats,
    costs: Floats | float = 1.0,
    slack: float = 0.0,
) -> Floats:
    """For each problem, the w that minimises Σ costs × cross-entropy of sigmoid(design · w) + ½ Σ ridge w².

    ``targets`` is (problems, rows) and ``start`` is (problems, features). ``design`` is (problems, features,
    rows), or (1, features, rows) if they share it. A row of zeros has no effect, so it can serve as padding.
    The last step is the first to promise next to nothing, or less than the share ``slack`` of the loss.
    """

    def evaluate(weights: Floats) -> tuple[Floats, Floats]:
        scores = weights @ design[0] if len(design) == 1 else (weights[:, None] @ design)[:, 0]
        losses, p = sigmoid_loss(scores, targets)
        return (costs * losses).sum(axis=1) + weights**2 @ ridge / 2, p

    weights = start
    loss, p = evaluate(weights)
    for _ in range(_MAX_STEPS):
        slope = design @ (costs * (p - targets))[..., None] + (ridge * weights)[..., None]
        step = np.linalg.solve(hessian(design, costs * p * (1 - p), ridge), slope)[..., 0]
        if (np.vecdot(step, slope[..., 0]) < 1e-4 + slack * loss).all():
            return weights - step
        for _ in range(_HALVINGS):
            new_loss, p = evaluate(weights - step)
            worse = new_loss > loss + 1e-9 * (1 + loss)
            if not worse.any():
                break
            step[worse] /= 2
        weights, loss = weights - step, new_loss
    return weights
