"""Two classes out of a table of probabilities, and the axis to draw them on."""

from dataclasses import dataclass, replace

import numpy as np

from ndcore.arrays import Floats
from ndcore.posteriors.table import Posteriors


def two_class_posteriors(post: Posteriors, plus: int, minus: int | None) -> Posteriors:
    """The column ``plus`` against the rest, or against ``minus`` on the rows of those two classes."""
    if len(post.classes) == 2:
        if plus:
            return post
        discriminant = None if post.discriminant is None else -post.discriminant
        return replace(
            post,
            proba=post.proba[:, ::-1],
            y=1 - post.y,
            classes=post.classes[::-1],
            discriminant=discriminant,
        )
    if minus is None:
        eta, other = post.proba[:, plus], f"not {post.classes[plus]}"
    else:
        post = post.take((post.y == plus) | (post.y == minus))
        total = post.proba[:, plus] + post.proba[:, minus]
        eta = np.divide(post.proba[:, plus], total, out=np.full(len(total), 0.5), where=total > 0)
        other = str(post.classes[minus])
    if not len(eta):
        raise ValueError("No row has either of these two classes. Choose others.")
    classes = np.array([other, str(post.classes[plus])], dtype=object)
    proba = np.column_stack([np.maximum(1 - eta, 0), eta])
    return replace(post, proba=proba, y=(post.y == plus).astype(np.intp), classes=classes, discriminant=None)


def _log_odds(eta: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.clip(np.log(eta) - np.log1p(-np.minimum(eta, 1)), -40, 40)


@dataclass(frozen=True)
class Sigmoid:
    """Each row's discriminant value, and log-odds = slope × value + offset, fitted over all folds."""

    values: Floats
    slope: float = 1.0
    offset: float = 0.0

    @property
    def is_log_odds(self) -> bool:
        return abs(self.slope - 1) < 1e-3 and abs(self.offset) < 1e-3

    def probability(self, value: Floats) -> Floats:
        return (1 + np.tanh((self.slope * value + self.offset) / 2)) / 2

    def crossing(self, eta: Floats) -> Floats:
        return (_log_odds(eta) - self.offset) / self.slope


def fit_sigmoid(post: Posteriors) -> Sigmoid:
    """The learner's own discriminant where it has one that rises with η, or else the log-odds."""
    log_odds = _log_odds(post.proba[:, 1])
    if post.discriminant is not None:
        inside = np.abs(log_odds) < 10
        if np.count_nonzero(inside) > 2 and np.std(post.discriminant[inside]) > 1e-9:
            slope, offset = np.polyfit(post.discriminant[inside], log_odds[inside], 1)
            if slope > 1e-6:
                return Sigmoid(post.discriminant, float(slope), float(offset))
    return Sigmoid(log_odds)
