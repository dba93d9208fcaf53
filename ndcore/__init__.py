"""Classifiers that may answer with a set of classes.

Names load on first use, so that a sweep or the dashboard starts without waiting for scikit-learn.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Dataset": "data.dataset",
    "load_dataset": "data.catalog",
    "read_dataset": "data.reading.dataset",
    "read_new_rows": "data.reading.new_rows",
    "read_posteriors": "posteriors.reading",
    "read_new_probabilities": "posteriors.reading_new",
    "make_learner": "learners.registry",
    "Posteriors": "posteriors.table",
    "cross_val_posteriors": "posteriors.cross_validation",
    "predict_sets": "sets.fbeta",
    "entry_points": "sets.fbeta",
    "binary_band": "sets.band",
    "score_sets": "scoring.scores",
    "sweep": "scoring.sweep",
    "beta_for_recall": "scoring.recall",
    "beta_for_size": "scoring.budget",
    "beta_for_share": "scoring.budget",
    "beta_for_cost": "sets.band",
    "cost_band": "sets.band",
    "beta_for_score": "scoring.search",
    "choose": "scoring.choice",
    "Decision": "sets.decision",
    "RecallNeed": "scoring.needs",
    "SizeNeed": "scoring.needs",
    "ShareNeed": "scoring.needs",
    "CostNeed": "scoring.needs",
    "TwoCostNeed": "scoring.needs",
    "ScoreNeed": "scoring.needs",
    "CalibratedSetClassifier": "estimators.calibrated",
    "merge_classes": "data.reshaping",
    "sample_rows": "data.reshaping",
    "merge_posteriors": "posteriors.merging",
    "class_betas_for_recall": "scoring.recall",
    "NondeterministicClassifier": "estimators.nondeterministic",
    "NaiveCredalClassifier": "estimators.credal",
    "UncertaintyRegions": "regions.estimator",
    "RepairedClassifier": "regions.repaired",
    "make_toy": "data.toys",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ndcore' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"ndcore.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
