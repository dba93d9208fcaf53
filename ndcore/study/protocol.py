"""The 2009 paper's protocol for one learner on one fold."""

import time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from ndcore.arrays import Ints
from ndcore.choosing.search import value_for_score
from ndcore.data.order import take_rows
from ndcore.learners.registry import make_learner
from ndcore.learners.search import SEARCH_FOLDS, SEARCH_REPEATS
from ndcore.posteriors.cross_validation import cross_val_posteriors
from ndcore.posteriors.training import aligned_proba
from ndcore.scoring.scores import brier_rows, score_sets
from ndcore.scoring.sweep import sweep
from ndcore.sets.fbeta import predict_sets
from ndcore.sets.running_sum import Lambda
from ndcore.study.credal import fold_credal_sets
from ndcore.study.results import BETAS, CURVES, SCORES

_SEARCHED = ("svm", "lr")


def paper_learner(name: str, seed: int) -> Any:
    """The learner, seeded, and with the whole search for C if it has one."""
    learner = make_learner(name, search="full") if name in _SEARCHED else make_learner(name)
    return learner.set_params(random_state=seed) if "random_state" in learner.get_params() else learner


def score_fold(X: pd.DataFrame, codes: Ints, held: Ints, name: str, seed: int) -> dict[str, Any]:
    """Each rule's scores and the curves over β on the ``held`` rows, as plain numbers.

    The rules have the paper's names: "nd" is Fβ at β = 1, and "ncc" the naive credal classifier.
    """
    train = np.delete(np.arange(len(codes)), held)
    training, truth = (take_rows(X, train), codes[train]), codes[held]
    start = time.perf_counter()
    model = paper_learner(name, seed).fit(*training)
    proba = aligned_proba(model, take_rows(X, held), np.arange(codes.max() + 1))
    seconds = time.perf_counter() - start

    sets = {"deterministic": predict_sets(proba, 0.0), "nd": predict_sets(proba, 1.0)}
    if name == "nb":
        sets["ncc"] = fold_credal_sets(X, codes, held)
    if name in _SEARCHED:
        fixed = clone(model).set_params(C=model.C_)
        inner = cross_val_posteriors(fixed, *training, SEARCH_FOLDS, SEARCH_REPEATS, seed=seed, n_jobs=1)
        rule, steps = Lambda(), Lambda.papers_steps(inner.proba, inner.y)
        sets["lambda"] = rule.sets(proba, value_for_score(inner.proba, inner.y, "f1", rule, steps))

    brier, curves = float(brier_rows(proba, truth).mean()), sweep(proba, truth, BETAS)
    scores = {key: score_sets(chosen, truth) | {"brier": brier} for key, chosen in sets.items()}
    return {
        "scores": {rule: [found[score] for score in SCORES] for rule, found in scores.items()},
        "curves": {score: curves[score].tolist() for score in CURVES},
        "seconds": seconds,
    }
