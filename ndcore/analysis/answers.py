"""Each row's answer as a table, after the columns that the row came with."""

from typing import Any

import numpy as np
import pandas as pd

from ndcore.analysis.new_cases import Cases
from ndcore.analysis.source import Source, rows_of
from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.dataset import Dataset
from ndcore.data.order import as_frame, is_sparse
from ndcore.posteriors.reading import FilePosteriors
from ndcore.posteriors.table import Posteriors
from ndcore.sets.naming import say_sets


def _answers(proba: Floats, sets: Bools, names: list[str]) -> pd.DataFrame:
    """The answer in words, each class's probability, and whether it is in."""
    words = {
        "answer": pd.array(say_sets(sets, names), "str"),
        "size": sets.sum(axis=1),
        "likeliest": pd.array(np.array(names, dtype=object)[proba.argmax(axis=1)], "str"),
    }
    parts = [
        pd.DataFrame(words),
        pd.DataFrame(proba.astype(np.float64, copy=False).round(6), columns=[f"p({name})" for name in names]),
        pd.DataFrame(sets.astype(np.int8), columns=[f"in({name})" for name in names]),
    ]
    return pd.concat(parts, axis=1)


def _beside(given: pd.DataFrame, first: dict[str, Any], answers: pd.DataFrame) -> pd.DataFrame:
    """The user's own columns keep their places and names; ours follow, and give way."""
    ours = pd.concat([pd.DataFrame(first), answers], axis=1)
    while clashing := set(ours.columns) & set(given.columns):
        ours = ours.rename(columns={name: f"ndcore_{name}" for name in clashing})
    return pd.concat([given.reset_index(drop=True), ours], axis=1).set_axis(given.index)


def prediction_table(
    cases: Cases, proba: Floats, sets: Bools, names: list[str], most: int | None = None
) -> pd.DataFrame:
    """Every new case, or the first ``most``. ``proba`` and ``sets`` are those of the answered ones."""
    answered = cases.remarks.answered[:most]
    answers = _answers(proba[: answered.sum()], sets[: answered.sum()], names)
    if not answered.all():
        counts = dict.fromkeys(answers.select_dtypes("integer"), "Int64")
        answers = answers.astype(counts).set_axis(np.flatnonzero(answered)).reindex(range(len(answered)))
        answers = answers.copy()  # Its columns are now stored one by one, which pandas warns of.
    notes, empty = cases.remarks.text[:most], (answers["size"] == 0).to_numpy(bool, na_value=False)
    notes[empty] = [f"The rule names no class for this case. {note}".strip() for note in notes[empty]]
    answers.insert(3, "note", pd.array(notes, "str"))
    return _beside(cases.given.iloc[:most], {"line": cases.lines[:most]}, answers)


def own_columns(data: Source, rows: Ints) -> pd.DataFrame:
    """These rows as they were given, in the file's order of columns, without class and probabilities."""
    data = rows_of(data) or data
    parts = [data.carried] if isinstance(data, Dataset | FilePosteriors) and data.carried is not None else []
    if isinstance(data, Dataset) and not is_sparse(data.X):
        parts.append(as_frame(data.X))
    table = pd.concat([pd.DataFrame(), *(part.iloc[rows].reset_index(drop=True) for part in parts)], axis=1)
    table = table.loc[:, ~table.columns.duplicated()]
    if report := getattr(data, "report", None):
        place = {column.name: j for j, column in enumerate(report.columns)}
        table = table[sorted(table.columns, key=lambda name: place.get(name, len(place)))]
    return table.reindex(range(len(rows)))


def held_out_table(data: Source, post: Posteriors, sets: Bools, lines: Ints) -> pd.DataFrame:
    """The answer to every test. ``lines`` is the number that the user knows each test's row by."""
    tests = {
        "row": lines,
        "repeat": post.repeat + 1,
        "fold": post.fold + 1,
        "true_class": np.array(post.names, dtype=object)[post.y],
        "hit": sets[np.arange(len(sets)), post.y].astype(np.int8),
    }
    return _beside(own_columns(data, post.row), tests, _answers(post.proba, sets, post.names))


def held_out_width(data: Source) -> int:
    """How many columns ``held_out_table`` has."""
    return own_columns(data, np.arange(0)).shape[1] + 8 + 2 * len(data.names)
