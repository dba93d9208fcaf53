"""Which later rows count: each case once, and none that the decision was made on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from ndcore.analysis.checking.batch import Batch, spelled
from ndcore.analysis.source import Source, rows_of
from ndcore.arrays import Bools, Ints
from ndcore.data.dataset import Dataset
from ndcore.data.folds import find_copies
from ndcore.data.order import as_frame, row_hashes
from ndcore.data.reading.errors import counted
from ndcore.data.reading.table import read_table
from ndcore.posteriors.with_model import ModelPosteriors

# So many equal rows in a row are no accident.
_LEAST_RUN = 20


@dataclass(frozen=True, eq=False)
class Counted:
    """The rows that count, the position of each one's batch, and sentences about the others."""

    X: pd.DataFrame
    facts: pd.DataFrame
    batch: Ints
    notes: list[str]


def count_once(batches: Sequence[Batch], used: Source) -> Counted:
    """``used`` has the rows that the decision was made on. Of a repeated case, the last label counts."""
    used = rows_of(used) or used
    X = pd.concat([batch.X for batch in batches], ignore_index=True)
    facts = pd.concat([batch.facts for batch in batches], ignore_index=True)
    old = _old_rows(used, X)
    every = pd.concat([old, X], ignore_index=True)
    # The last probability follows from the others, and would make equal rows look less likely than they are.
    every = every if isinstance(used, Dataset | ModelPosteriors) else every.iloc[:, :-1].round(9)
    hashes, sizes = row_hashes(every), [len(batch.X) for batch in batches]
    files = np.split(np.arange(len(every)), np.cumsum([len(old), *sizes[:-1]]))
    # Each row points to the first row of its case.
    # A model gives many cases the same probabilities, such as all texts that have no word that it knows.
    columns = isinstance(used, Dataset | ModelPosteriors)
    if _rows_tell_cases_apart(hashes, files) or (columns and find_copies(every) is not None):
        first = _first_equal(hashes)
    else:
        first = _repeated_files(hashes, files)
    ids, notes = pd.concat([_old_ids(used, batches, len(old)), facts["id"]], ignore_index=True), []
    same_id = np.where(ids.isna(), np.arange(len(ids)), _first_equal(pd.factorize(ids)[0]))
    for batch, rows in zip(batches, files[1:], strict=True):
        again = rows[same_id[rows] < rows]
        if 2 * np.count_nonzero(hashes[again] == hashes[same_id[again]]) >= len(again):
            first[again] = np.minimum(first[again], first[same_id[again]])
        else:
            notes.append(
                f"{batch.name}: {batch.id_column!r} repeats with other values in {counted(len(again), 'row')}"
                ". They count as other cases."
            )
    case = first[first][len(old) :]
    trained = case < len(old)
    repeated = _earlier(pd.Series(case), facts) & ~trained
    notes += [
        f"Left out {counted(int(rows.sum()), 'row')} {why}."
        for rows, why in ((trained, "that the decision was made on"), (repeated, "of cases that come again"))
        if rows.any()
    ]
    if isinstance(used, ModelPosteriors):
        notes.append("The table was left out of the saved file, so its own rows cannot be recognised here.")
    kept, position = ~trained & ~repeated, np.repeat(np.arange(len(batches)), sizes)
    return Counted(X[kept].reset_index(drop=True), facts[kept].reset_index(drop=True), position[kept], notes)


def _first_equal(keys: Ints) -> Ints:
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def _rows_tell_cases_apart(hashes: Ints, files: Sequence[Ints]) -> bool:
    """Whether equal rows are so rare within the files that equal rows of two files are one case."""
    return len(hashes) >= 100 and sum(len(pd.unique(hashes[rows])) for rows in files) >= 0.995 * len(hashes)


def _repeated_files(hashes: Ints, files: Sequence[Ints]) -> Ints:
    """Where equal rows can be different cases, a file is still known again, alone or at an end of another."""
    first = np.arange(len(hashes))
    for earlier, later in combinations(files, 2):
        n = min(len(earlier), len(later))
        pairs = [(earlier[:n], later[:n]), (earlier[-n:], later[-n:])] if n >= _LEAST_RUN else []
        if len(earlier) == len(later):
            pairs.append((earlier[np.argsort(hashes[earlier])], later[np.argsort(hashes[later])]))
        for before, now in pairs:
            if np.array_equal(hashes[before], hashes[now]):
                first[now] = first[before]
                break
    return first


def _earlier(cases: pd.Series, facts: pd.DataFrame) -> Bools:
    """The rows whose case has a later row or, if they have no label, any row with one."""
    ordered = cases.iloc[np.argsort(facts["label"].notna().to_numpy(), kind="stable")]
    return ordered.duplicated(keep="last").sort_index().to_numpy()


def _old_rows(used: Source, X: pd.DataFrame) -> pd.DataFrame:
    if isinstance(used, Dataset):
        return as_frame(used.X)
    if isinstance(used, ModelPosteriors):
        return X[:0]
    return pd.DataFrame(used.proba[: used.n_rows], columns=X.columns)


def _old_ids(used: Source, batches: Sequence[Batch], rows: int) -> pd.Series:
    carried, names = getattr(used, "carried", None), [each.id_column for each in batches if each.id_column]
    if names and carried is not None and not carried.empty and len(carried) == rows:
        column = read_table(carried.assign(**{"": 0})).get(names[-1])
        if column is not None:
            return spelled(column)
    return pd.Series(None, range(rows), "str")
