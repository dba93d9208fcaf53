"""What the regions are worth on held-out points: alone, and to reject, repair and prune.

``regions`` is fitted on the training points already. Learners are cloned, then trained here.
"""

import time
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Labels
from ndcore.data.order import content_order, take_rows
from ndcore.posteriors.training import fit_model
from ndcore.regions.estimator import UncertaintyRegions
from ndcore.regions.repaired import pruned_rows, repair
from ndcore.regions.results import Certainty, PruneEffect, RejectEffect, RepairEffect, Share


def check_labels(classes: Labels, X: Any, y: ArrayLike) -> Labels:
    """``y`` as an array with one of ``classes`` for each row of ``X``."""
    labels = np.asarray(y)
    if labels.shape != (len(X),):
        raise ValueError(f"y needs one label for each of the {len(X)} rows, but its shape is {labels.shape}.")
    if len(labels) == 0:
        raise ValueError("There are no rows to measure on. Hold some out.")
    unknown = (labels != classes[0]) & (labels != classes[1])
    if unknown.any():
        raise ValueError(
            f"The label {labels[unknown].tolist()[0]!r} is not one of the training classes, "
            f"{classes.tolist()}. Label training and held-out rows in the same way."
        )
    return labels


def measure_certainty(regions: UncertaintyRegions, X_test: Any, y_test: ArrayLike) -> Certainty:
    """The share of held-out points called certain, and the share of those that are wrong."""
    truth = check_labels(regions.classes_, X_test, y_test)
    return Certainty.of(regions.predict_region(X_test), truth == regions.classes_[1])


def reject_effect(
    regions: UncertaintyRegions,
    learner: Any,
    X_train: Any,
    y_train: ArrayLike,
    X_test: Any,
    y_test: ArrayLike,
) -> RejectEffect:
    """Answer only in C⁻ and C⁺. The learner shows what no rejection gives, and rejection by confidence."""
    certainty = measure_certainty(regions, X_test, y_test)
    model, _ = _train(regions, learner, X_train, y_train)
    wrong = model.predict(X_test) != np.asarray(y_test)
    if hasattr(model, "predict_proba"):
        confidence = model.predict_proba(X_test).max(axis=1)
    else:
        confidence = np.abs(model.decision_function(X_test))
    answered, order = certainty.certain.count, content_order(X_test, y_test)
    surest = order[np.argsort(-confidence[order], kind="stable")]
    return RejectEffect(
        rejected=Share(len(wrong) - answered, len(wrong)),
        error_before=Share.of(wrong),
        error_after=certainty.wrong,
        error_by_confidence=Share.of(wrong[surest[:answered]]),
    )


def repair_effect(
    regions: UncertaintyRegions,
    learner: Any,
    X_train: Any,
    y_train: ArrayLike,
    X_test: Any,
    y_test: ArrayLike,
) -> RepairEffect:
    """The learner g against T(g), which overrules it in C⁻ and C⁺."""
    truth = check_labels(regions.classes_, X_test, y_test)
    answers = _train(regions, learner, X_train, y_train)[0].predict(X_test)
    before = answers != truth
    after = repair(answers, regions.predict_region(X_test), regions.classes_) != truth
    return RepairEffect(
        Share.of(before), Share.of(after), int((before > after).sum()), int((after > before).sum())
    )


def prune_effect(
    regions: UncertaintyRegions,
    learner: Any,
    X_train: Any,
    y_train: ArrayLike,
    X_test: Any,
    y_test: ArrayLike,
) -> PruneEffect:
    """The learner on every row, against T(g) with g trained on the rows in U."""
    truth = check_labels(regions.classes_, X_test, y_test)
    whole, seconds_before = _train(regions, learner, X_train, y_train)
    kept = pruned_rows(regions, X_train, y_train)
    rows = np.flatnonzero(kept)
    pruned, seconds_after = _train(regions, learner, take_rows(X_train, rows), np.asarray(y_train)[rows])
    answers = repair(pruned.predict(X_test), regions.predict_region(X_test), regions.classes_)
    return PruneEffect(
        kept=kept,
        in_u=int(np.count_nonzero(regions.predict_region(X_train) == 0)),
        error_before=Share.of(whole.predict(X_test) != truth),
        error_after=Share.of(answers != truth),
        seconds_before=seconds_before,
        seconds_after=seconds_after,
        seconds_regions=regions.fit_time_,
    )


def _train(regions: UncertaintyRegions, learner: Any, X: Any, y: ArrayLike) -> tuple[Any, float]:
    labels, start = check_labels(regions.classes_, X, y), time.perf_counter()
    return fit_model(learner, X, labels), time.perf_counter() - start
