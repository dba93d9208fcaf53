"""The model that answers new rows, for the dashboard and the command line alike."""

from typing import Any

from ndcore.data.dataset import Dataset
from ndcore.estimators.calibrated import CalibratedSetClassifier
from ndcore.estimators.nondeterministic import NondeterministicClassifier
from ndcore.posteriors.training import seeded_learner
from ndcore.scoring.needs import RecallNeed


def fit_predictor(
    data: Dataset,
    learner: str,
    need: RecallNeed | None = None,
    seed: int = 0,
    folds: int = 5,
    repeats: int = 2,
) -> Any:
    """A model calibrated to ``need`` or, with none, one trained on every row that serves any β."""
    model = seeded_learner(learner, seed)
    if need is None:
        return NondeterministicClassifier(model).fit(data.X, data.y)
    calibrated = CalibratedSetClassifier(
        model, need.recall, need.confidence, need.protect, folds=folds, repeats=repeats, random_state=seed
    )
    return calibrated.fit(data.X, data.y, data.groups)
