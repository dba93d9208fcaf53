"""Recall and answer size within subgroups of the held-out rows, with 95% intervals."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ndcore.analysis.source import group_name, target_name
from ndcore.analysis.steps import Step
from ndcore.analysis.subgroups.values import MISSING, Values, columns_beside, values_of
from ndcore.analysis.work import Analysis
from ndcore.arrays import Bools, Floats, Ints
from ndcore.choosing.uncertainty import wilson
from ndcore.data.reading.errors import listing
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import row_outcomes

CLASS, PLACE = "(true class)", "(place in the file)"
FIGURES = ("rows", "recall", "low", "high", "size", "size_low", "size_high")


def table_of(work: Analysis) -> pd.DataFrame:
    """The columns beside each row of the data."""
    return work.run(Step("columns", work.data_key, columns_beside, (work.data,)))


def column_choices(work: Analysis) -> list[Hashable]:
    return [CLASS, *table_of(work).columns, PLACE]


def line_values(work: Analysis, column: Hashable) -> Values:
    """The value of each line of the held-out probabilities."""
    table, post = table_of(work), work.post
    if column in table.columns:
        return values_of(table[column].iloc[post.row], as_categories=column == group_name(work.source))
    if column in (CLASS, target_name(work.source)):
        return Values(column, "categories", post.y, post.names)
    if column == PLACE:
        return values_of(pd.Series(work.lines, name=PLACE))
    if work.table_left_out:
        raise ValueError("This needs the table, which was left out when the analysis was saved.")
    raise ValueError(
        f"There is no column named {column!r}. Choose from: {listing(column_choices(work), 12)}."
    )


def unit_correlation(values: Floats | Ints | Bools, units: Ints) -> float:
    """How alike the values of two lines of one unit are, from 0 to 1."""
    apart = values - np.mean(values)
    pairs, spread = np.square(np.bincount(units)).sum() - len(units), np.mean(apart**2)
    together = np.square(np.bincount(units, apart)).sum() - np.square(apart).sum()
    return float(np.clip(together / (pairs * spread), 0, 1)) if pairs and spread else 0.0


def independent_cases(post: Posteriors, codes: Ints) -> Floats:
    """For each code from 0, how many independent cases its lines are worth, by Kish's design effect.

    It goes by how alike a group's single answers are within a code, and so holds at every β.
    """
    rows = np.bincount(codes) / post.repeats
    if post.groups is None:
        return rows
    first = post.repeat == post.repeat[0]
    codes, right = codes[first], (post.proba.argmax(axis=1) == post.y)[first]
    units, cells = pd.factorize(post.units[first] * len(rows) + codes)
    alike = unit_correlation(
        right - (np.bincount(codes, right, len(rows)) / np.maximum(rows, 1))[codes], units
    )
    squares = np.bincount(cells % len(rows), np.square(np.bincount(units)), len(rows))
    return rows / (1 + alike * np.maximum(squares / np.maximum(rows, 1) - 1, 0))


def figures_by(post: Posteriors, sets: Bools, codes: Ints) -> pd.DataFrame:
    """The ``FIGURES`` of the lines with each code that occurs."""
    size, hit = row_outcomes(sets, post.y)
    lines = pd.DataFrame({"hit": hit, "size": size}).groupby(codes)
    table = lines.mean().rename(columns={"hit": "recall"})
    cases = independent_cases(post, codes)[table.index]
    table[["low", "high"]] = [
        wilson(share, count) for share, count in zip(table["recall"], cases, strict=True)
    ]
    # As in Wilson's bound, about four cases may be of a kind that these rows do not show.
    reach = 1.96 * np.sqrt(lines["size"].var(ddof=0) / cases + 4 / cases**2)
    table["size_low"] = np.maximum(table["size"] - reach, min(size.min(), 1))
    table["size_high"] = np.minimum(table["size"] + reach, size.max())
    return table.assign(rows=lines.size() // post.repeats)[list(FIGURES)]


def with_missing(values: Values) -> tuple[Ints, list[Any]]:
    """The codes and labels, with a missing value as the last."""
    return np.where(values.codes < 0, len(values.labels), values.codes), [*values.labels, MISSING]


def recall_by(work: Analysis, column: Hashable, by_class: bool = False) -> pd.DataFrame:
    post, (codes, labels) = work.post, with_missing(line_values(work, column))
    if not by_class:
        table = figures_by(post, work.sets, codes)
        return table.set_axis(pd.Index([labels[code] for code in table.index], name=column))
    table = figures_by(post, work.sets, codes * (k := len(post.classes)) + post.y)
    pairs = [(labels[code // k], post.names[code % k]) for code in table.index]
    return table.set_axis(pd.MultiIndex.from_tuples(pairs, names=[column, "class"]))
