"""The second part of an analysis: the held-out probabilities, and the model that answers."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.analysis.effort import Effort, effort_of
from ndcore.analysis.prepared import Prepared
from ndcore.analysis.saving.saved_model import SavedModel
from ndcore.analysis.source import outline_of
from ndcore.analysis.steps import Step
from ndcore.arrays import Bools, Floats, Ints, Labels
from ndcore.choosing.promise import keep_aside, train_beside
from ndcore.data.dataset import Dataset
from ndcore.data.folds import independent_units
from ndcore.data.labels import encode_labels
from ndcore.data.order import as_frame, is_frame
from ndcore.data.reshaping import merged_classes
from ndcore.data.splitters import is_splitter
from ndcore.data.text import as_texts
from ndcore.learners.registry import name_of
from ndcore.machine import CORES
from ndcore.posteriors.checks import check_proba
from ndcore.posteriors.cross_validation import Progress, cross_val_posteriors
from ndcore.posteriors.merging import merge_columns
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.training import aligned_proba, fit_model
from ndcore.posteriors.with_model import ModelPosteriors

_QUICK_ROWS = 5000


def hold_out_folds(threads: int, *arguments: Any, progress: Progress | None = None) -> Posteriors:
    """``cross_val_posteriors``, with no more than this many folds side by side."""
    return cross_val_posteriors(*arguments, n_jobs=threads if threads < CORES else -1, progress=progress)


def answer_rows(model: Any, X: Any, classes: Labels, position: Ints | None) -> Floats:
    """The model's probabilities of ``classes``, or else ``X`` itself, merged into these positions."""
    if not np.shape(X)[0]:
        return np.empty((0, len(classes) if position is None else position.max() + 1))
    proba = X if model is None else aligned_proba(model, X, classes)
    return proba if position is None else merge_columns(check_proba(proba), position)


class Trained(Prepared):
    @cached_property
    def _units(self) -> Any:
        return self.run(Step("units", self.data_key, independent_units, (self.table.X, self.table.groups)))

    @cached_property
    def aside(self) -> Bools | None:
        """The rows that a guarantee keeps from training, if the table can spare them."""
        spec = self.specification
        if not (spec.guarantee and self.trains):
            return None
        splitting = (self.table.X, self.table.y, self._units, spec.need, spec.seed)
        return self.run(Step("aside", (self.data_key, spec.need, spec.seed), keep_aside, splitting))

    @cached_property
    def testing(self) -> Step:
        """The step that gives the held-out probabilities."""
        spec, X, y = self.specification, self.table.X, self.table.y
        key: tuple[Any, ...] = (self.data_key, spec.learner, spec.seed)
        if self.aside is not None:
            return Step(
                "testing",
                key,
                train_beside,
                (spec.learner, X, y, self._units, self.aside, spec.seed),
                1,
                effort=self.effort(),
            )
        groups, effort = self.table.groups if is_splitter(spec.folds) else self._units, self.effort()
        arguments = (effort.threads, spec.learner, X, y, spec.folds, spec.repeats, groups, spec.seed)
        key = (*key, spec.folds, spec.repeats)
        return Step("testing", key, hold_out_folds, arguments, self._test_fits, effort=effort)

    @property
    def _test_fits(self) -> int:
        spec, table = self.specification, self.table
        if self.aside is not None:
            return 1
        splitter = is_splitter(spec.folds)
        return spec.repeats * (
            spec.folds.get_n_splits(table.X, table.y, table.groups) if splitter else spec.folds
        )

    def effort(self, tests: bool = True, rows: int | None = None) -> Effort:
        """Estimate the time and memory of training, before it starts.

        Parameters
        ----------
        tests : bool
            Whether it is that of the held-out tests, or else of the one model that answers.
        rows : int, optional
            For a sample of this many rows.

        Returns
        -------
        Effort
            The ``seconds`` of one core, and the bytes of ``memory``. Your own learner counts as a forest.
        """
        spec, table = self.specification, self.table
        fits, repeats = (self._test_fits, spec.repeats) if tests else (1, 0)
        learner = name_of(spec.learner) or "forest"
        return effort_of(learner, table, rows or len(table.y), len(self.names), fits, repeats)

    @property
    def post_key(self) -> Hashable:
        """What ``post`` depends on, to keep results that follow from it under."""
        return self.testing.key if self.trains else (self.data_key, self.specification.held_out)

    @cached_property
    def post(self) -> Posteriors:
        """The held-out probabilities that the decision and every figure come from."""
        if isinstance(self.data, Posteriors):
            return replace(self.data, held_out=self.specification.held_out or self.data.held_out)
        if (stored := self.stored_training) and stored.post:
            return stored.post
        return self.run(self.testing) if self.aside is None else self.run(self.testing)[1]

    @cached_property
    def model(self) -> Any:
        """The model that answers. It is trained on all rows, unless a guarantee keeps some aside."""
        return self._model.estimator if isinstance(self._model, SavedModel) else self._model

    @cached_property
    def _model(self) -> Any:
        spec = self.specification
        if isinstance(self.source, ModelPosteriors):
            return self.source.model
        # A model of all rows does not depend on the folds that tested it.
        stored = (
            self.stored_training
            if spec.guarantee
            else self._stored_data and self._stored_for("learner", "seed", "guarantee")
        )
        if stored and stored.model:
            return stored.model
        if self.aside is not None:
            return self.run(self.testing)[0]
        training = (spec.learner, self.table.X, self.table.y, spec.seed)
        return self.run(
            Step(
                "model",
                (self.data_key, spec.learner, spec.seed),
                fit_model,
                training,
                1,
                effort=self.effort(tests=False),
            )
        )

    def as_input(self, X: Any) -> Any:
        """New rows in the form of the table's own: one text a row, if that is a list of texts."""
        table = outline_of(self.source)
        bare = table and table.X.ndim == 1 and is_frame(X)
        return pd.Series(as_texts(as_frame(X).iloc[:, 0]), name=table.X.name) if table and bare else X

    def answering(self, X: ArrayLike, key: Hashable = None) -> Step:
        """The step that gives ``probabilities``. ``key`` stands for the new cases."""
        model, classes, position = None, None, merged_classes(self.source.names, self.specification.merge)[0]
        if isinstance(self.data, Dataset):
            model, classes = self._model, encode_labels(self.data.y)[0]
        elif isinstance(self.source, ModelPosteriors):
            model, classes = self._model, self.source.classes
        merged = model is None or (self.specification.merge and not self.trains)
        arguments = (model, self.as_input(X), classes, position if merged else None)
        doing = "Answering the new rows" * (model is not None and np.shape(X)[0] > _QUICK_ROWS)
        return Step("answers", key and (self.post_key, key), answer_rows, arguments, doing=doing)

    def probabilities(self, X: ArrayLike) -> Floats:
        """The probability of each of ``names`` for new cases: the model's, or the given ones once merged."""
        return answer_rows(*self.answering(X).arguments)
