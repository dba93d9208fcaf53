"""New cases, in whatever form they come, as the columns that an analysis answers from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ndcore.analysis.source import Source, outline_of
from ndcore.arrays import Ints
from ndcore.data.dataset import Dataset
from ndcore.data.order import as_frame, is_frame, is_sparse
from ndcore.data.profile import CUTS
from ndcore.data.reading import table
from ndcore.data.reading.errors import counted, listing
from ndcore.data.reading.frames import as_pandas
from ndcore.data.reading.new_rows import NewRows, read_new_rows
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.remarks import Remarks, review_rows
from ndcore.posteriors.arrays import ARRAYS
from ndcore.posteriors.reading import FilePosteriors
from ndcore.posteriors.reading_new import read_new_probabilities
from ndcore.posteriors.with_model import ModelPosteriors


@dataclass(frozen=True, eq=False)
class Cases:
    """The fields of ``NewRows`` that answers are made of."""

    X: pd.DataFrame
    given: pd.DataFrame
    lines: Ints
    remarks: Remarks

    def at_line(self, line: int) -> "Cases":
        """The one case on this line."""
        if not len(rows := np.flatnonzero(self.lines == line)):
            raise ValueError(f"Line {line} of the new rows holds no case.")
        remarks = Remarks(1)
        remarks.answered[:] = self.remarks.answered[rows]
        remarks.add([0], self.remarks.text[rows[0]])
        return Cases(self.X.iloc[rows], self.given.iloc[rows], self.lines[rows], remarks)

    @property
    def answerable(self) -> pd.DataFrame:
        return self.X if self.remarks.answered.all() else self.X[self.remarks.answered]


def read_cases(
    file: table.Source, source: Source, options: ReadOptions | None = None, name: str | None = None
) -> NewRows:
    """A file of new cases, read in the way that ``source`` was."""
    if outline := outline_of(source):
        return read_new_rows(file, outline, options, name=name)
    if isinstance(source, FilePosteriors):
        return read_new_probabilities(file, source, options, name=name)
    raise ValueError("These probabilities did not come from a file, so give the new ones as a DataFrame.")


def as_cases(new: Any, source: Source, options: ReadOptions | None = None) -> Cases:
    """Cases from a file, from rows that were read already, or from a frame or array."""
    if is_sparse(new):
        count = new.shape[0]
        return Cases(new, pd.DataFrame(index=range(count)), np.arange(1, count + 1), Remarks(count))
    wanted = _wanted(source)
    if isinstance(new, list | tuple) or (hasattr(new, "__array__") and not is_frame(new)):
        new = _named(pd.DataFrame(list(new) if isinstance(new, list | tuple) else np.asarray(new)), source)
    if not is_frame(new):
        rows = new if isinstance(new, NewRows) else read_cases(new, source, options)
        return Cases(rows.X, rows.given, rows.lines, rows.remarks)
    frame = as_pandas(new)
    # What went through the reader was tidied there, so its new rows must be too.
    read = (outline := outline_of(source)) is not None and outline.report is not None
    if isinstance(source, FilePosteriors):
        names = set(map(str, frame.columns))
        read = names.issuperset(source.report.match) or not names.issuperset(wanted)
    if not read or not len(frame):
        return exact_cases(frame, source)
    rows = read_cases(frame, source, options)
    return Cases(rows.X, frame, rows.lines, rows.remarks)


def _named(cells: pd.DataFrame, source: Source) -> pd.DataFrame:
    """An array's columns by name. A model's outputs keep the order in which they were first given."""
    wanted = _wanted(source)
    if list(cells.columns) != list(range(cells.shape[1])):
        return cells
    if isinstance(source, FilePosteriors) and source.report.dialect.format in (ARRAYS, "NumPy"):
        wanted = list(source.report.match)
    if cells.shape[1] != len(wanted):
        kind = "that the model learned from" if outline_of(source) else "of probabilities"
        raise ValueError(
            f"The new rows have {counted(cells.shape[1], 'column')}. Give one row a case, with the "
            f"{counted(len(wanted), 'column')} {kind}: {listing(wanted)}."
        )
    return cells.set_axis(wanted, axis=1)


def exact_cases(frame: pd.DataFrame, source: Source) -> Cases:
    """A frame that has the model's own columns, or one column of probabilities named for each class."""
    outline = outline_of(source)
    named, wanted = frame if outline else frame.rename(columns=str), _wanted(source)
    if absent := [name for name in wanted if name not in named.columns]:
        raise ValueError(f"The new rows lack columns that the model needs: {listing(absent)}.")
    X = named[wanted]
    remarks = review_rows(X, outline.profile) if outline else Remarks(len(X))
    return Cases(X, frame, np.arange(1, len(X) + 1), remarks)


def starting_rows(source: Source) -> tuple[pd.DataFrame, Ints]:
    """Cases to start a typed one from, and their lines. A model without its table has one, a typical case."""
    if isinstance(source, ModelPosteriors):
        profile, blank = source.outline.profile, source.outline.X
        medians = iter(profile.cuts[:, CUTS // 2])
        usual = [
            next(medians) if number else known[counts[: len(known)].argmax()] if known else None
            for number, known, counts in zip(profile.numeric, profile.categories, profile.counts, strict=True)
        ]
        kinds = [pd.CategoricalDtype(known) if known else None for known in profile.categories]
        rows = pd.DataFrame(
            {n: pd.Series([v], dtype=k) for n, v, k in zip(blank.columns, usual, kinds, strict=True)}
        )
    else:
        rows = (
            source.X
            if isinstance(source, Dataset)
            else pd.DataFrame(source.proba, columns=source.names, copy=False)
        )
    lines = getattr(source, "lines", None)
    return rows, np.arange(1, len(rows) + 1) if lines is None else lines


def _wanted(source: Source) -> list[Any]:
    return list(as_frame(outline.X).columns) if (outline := outline_of(source)) else source.names
