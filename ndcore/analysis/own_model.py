"""The user's own model: as the source of an analysis, and left out of a saved one."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ndcore.analysis.answers import own_columns
from ndcore.analysis.source import Source, rows_of, target_name
from ndcore.analysis.specification import Specification
from ndcore.analysis.steps import Stored
from ndcore.data.dataset import Dataset
from ndcore.data.order import is_sparse
from ndcore.learners.registry import name_of
from ndcore.posteriors.arrays import as_file, of_trained, plain_fields
from ndcore.posteriors.training import aligned_proba, check_learner, is_trained
from ndcore.posteriors.with_model import ModelPosteriors

if TYPE_CHECKING:
    from ndcore.analysis.checking.batch import Batch
    from ndcore.analysis.work import Analysis


def with_learner(source: Source, learner: Any) -> tuple[Source, Any]:
    """The source and the learner to work with. Later changes to the caller's model cannot reach them.

    A trained model is tested on all the rows as it is, so it becomes the source.
    """
    table = rows_of(source)
    if isinstance(check_learner(learner), str):
        return table or source, learner
    if not is_trained(learner):
        from sklearn.base import clone

        return table or source, clone(learner)
    if table is None:
        raise ValueError("A trained model needs a table to be tested on. Give nd.Dataset(X, y).")
    post = of_trained(model := deepcopy(learner), table.X, table.y, table.groups)
    tested = ModelPosteriors(**plain_fields(post), model=model, outline=table, grouping="none", sampled=False)
    return tested, Specification.learner


def is_foreign(work: "Analysis") -> bool:
    """Whether its model cannot go into a saved file, which holds no pickle and no sparse table."""
    if isinstance(work.source, Dataset):
        return name_of(work.specification.learner) is None or is_sparse(work.source.X)
    return work.has_model and not work.table_left_out


def without_model(work: "Analysis", checked: Sequence["Batch"]) -> "Analysis":
    """The same decision and rows, which answer from the model's probabilities and not from its columns."""
    spec, table = work.specification, rows_of(work.data)
    assert table
    if isinstance(post := work.source, ModelPosteriors):
        outputs = post.model.classes_
    else:
        post, spec = work.post, replace(spec, merge=(), grouped=True)
        outputs = np.sort(post.classes)
    carried, group = own_columns(table, np.arange(len(table.y))), getattr(table.groups, "name", None)
    if table.groups is not None and group is not None and group not in carried:
        carried[group] = table.groups.to_numpy()
    source = as_file(post, outputs, carried, work.lines, work.title, target_name(work.source), group)
    spec = replace(spec, learner=Specification.learner, sample=None)
    batches = tuple(
        replace(
            batch,
            X=pd.DataFrame(
                aligned_proba(work.model, work.as_input(batch.X), post.classes), columns=post.names
            ),
        )
        for batch in checked
    )
    stored = Stored(source, spec, work.decision, work.choice)
    return replace(work, source=source, specification=spec, stored=stored, checked=batches, _results={})
