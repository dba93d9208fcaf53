"""New cases, in whatever form they come, as the columns that an analysis answers from."""

from typing import Any

import numpy as np
import pandas as pd

from ndcore.analysis.source import Source
from ndcore.data.dataset import Dataset
from ndcore.data.order import as_frame, is_frame
from ndcore.data.reading import files
from ndcore.data.reading.errors import listing
from ndcore.data.reading.new_rows import NewRows, read_new_rows
from ndcore.data.reading.options import ReadOptions
from ndcore.posteriors.reading import FilePosteriors, arrange
from ndcore.posteriors.reading_new import read_new_probabilities


def read_cases(
    file: files.Source, source: Source, options: ReadOptions | None = None, name: str | None = None
) -> NewRows:
    """A file of new cases, read in the way that ``source`` was."""
    if isinstance(source, Dataset):
        return read_new_rows(file, source, options, name=name)
    if isinstance(source, FilePosteriors):
        return read_new_probabilities(file, source, options, name=name)
    raise ValueError("These probabilities did not come from a file, so give the new ones as a DataFrame.")


def split_cases(new: Any, source: Source) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The columns to answer from, and the others, which are carried along."""
    wanted = list(as_frame(source.X).columns) if isinstance(source, Dataset) else source.names
    if isinstance(new, np.ndarray | list):
        new = pd.DataFrame(new)
        new = new.set_axis(wanted, axis=1) if list(new.columns) == list(range(len(wanted))) else new
    if not is_frame(new):
        rows = new if isinstance(new, NewRows) else read_cases(new, source)
        return rows.X, rows.carried
    frame = as_frame(new)
    if isinstance(source, FilePosteriors) and set(match := source.report.match) <= set(frame.columns):
        values, rows_from_1 = frame[list(match)].to_numpy(float), np.arange(1, len(frame) + 1)
        proba = arrange(values, match, wanted, source.report.scale, rows_from_1)
        return pd.DataFrame(proba, columns=wanted), frame.drop(columns=list(match))
    named = frame if isinstance(source, Dataset) else frame.rename(columns=str)
    if absent := [name for name in wanted if name not in named.columns]:
        raise ValueError(f"The new rows lack columns that the model needs: {listing(absent)}.")
    return named[wanted], named.drop(columns=wanted)
