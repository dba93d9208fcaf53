"""An analysis without its table, for someone who should not see it."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from ndcore.analysis.source import Source, outline_of
from ndcore.analysis.steps import Stored
from ndcore.analysis.work import Analysis
from ndcore.data.dataset import Dataset, Outline
from ndcore.data.order import as_frame
from ndcore.data.reading.errors import counted, listing
from ndcore.data.reading.report import Report
from ndcore.data.text import TEXT, text_columns
from ndcore.learners.registry import name_of
from ndcore.posteriors.arrays import plain_fields
from ndcore.posteriors.reading import FilePosteriors
from ndcore.posteriors.with_model import ModelPosteriors

R = TypeVar("R", bound=Report)
_INSIDE = {
    "rbf": "The model holds many of the training rows themselves, rescaled. Their values can be worked out.",
    "blend": "The model can hold many of the training rows themselves, rescaled, and its trees can single "
    "out a row.",
    "forest": "The model's trees split until they single out rows, which narrows down those rows' values.",
    "boosting": "The model's trees can single out a pair of rows, which narrows down their values.",
    "svm": "The model holds the principal axes of the training rows.",
}


def without_data(work: Analysis) -> Analysis:
    """The same decision and answers, with no row of the table, no ID, no group's name and no checked row."""
    source, spec = work.source, work.specification
    if isinstance(source, Dataset):
        source = ModelPosteriors(
            **plain_fields(work.post),
            model=work.model,
            outline=_outline(source),
            grouping=work.grouping,
            sampled=work.sampled,
        )
        spec = replace(spec, merge=(), sample=None, grouped=True)
    if isinstance(source, FilePosteriors):
        carried = pd.DataFrame(index=source.carried.index)
        source = replace(source, carried=carried, lines=source.row + 1, report=_without_cells(source.report))
    if source.groups is not None:
        source = replace(source, groups=pd.factorize(source.groups)[0])
    stored = Stored(source, spec, work.decision, work.choice)
    origin = work.origin and replace(work.origin, options={})
    return Analysis(source, spec, origin, stored=stored)


def _outline(data: Dataset) -> Outline:
    X, profile = as_frame(data.X), data.profile
    blank = X.iloc[:0].copy()
    for j, known in enumerate(profile.categories):
        if not profile.numeric[j] and X.dtypes.iloc[j].kind == "O":
            own = X.iloc[:, j].astype("category").dtype if known is not None else "str"
            blank.isetitem(j, blank.iloc[:, j].astype(own))
    y, groups = (
        None if each is None else pd.Series([], name=getattr(each, "name", None), dtype="str")
        for each in (data.y, data.groups)
    )
    return Outline(
        blank, y, groups, data.name, report=data.report and _without_cells(data.report), kept=profile
    )


def _without_cells(report: R) -> R:
    dialect = replace(report.dialect, sheet=None, sheets=())
    return replace(report, dialect=dialect, rows_left_out={}, bad_cells=report.bad_cells[:0], notes=())


def what_remains(work: Analysis) -> list[str]:
    """What a file without the table still tells of it."""
    source: Source = work.source
    said = [
        "The names of the file, its columns and the classes, and your note.",
        "Each tested row's position, true class and probabilities, and which rows belong together.",
    ]
    if outline := outline_of(source):
        profile = outline.profile
        named = {
            str(name): known
            for name, known in zip(as_frame(outline.X).columns, profile.categories, strict=True)
            if known
        }
        if np.any(profile.numeric):
            said.append("Of each column of numbers: its least and greatest value, its mean and its deciles.")
        X = as_frame(outline.X)
        if texts := [name for name, kind in X.dtypes.items() if kind == TEXT] or list(
            X.columns[text_columns(X)]
        ):
            said.append(
                f"The words that occur in {listing(texts)}, even those that occur once, such as names."
            )
        if named:
            each = "; ".join(f"{name}: {listing(known, 6)}" for name, known in list(named.items())[:10])
            said.append(f"The categories of {counted(len(named), 'column')}, with their counts. {each}.")
        said.append(
            _INSIDE.get(
                name_of(work.specification.learner) or "", "The model, which holds sums over the rows."
            )
        )
    return said
