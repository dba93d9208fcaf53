"""New rows of probabilities, read with the match and scale of a labelled file."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ndcore.data.reading.new_rows import NewRows, as_new_rows, numbers_like, read_like
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.remarks import Remarks
from ndcore.data.reading.scale import adding_up, output_values
from ndcore.data.reading.table import Source
from ndcore.posteriors.reading import FilePosteriors, arrange


def read_new_probabilities(
    source: Source,
    post: FilePosteriors,
    options: ReadOptions | None = None,
    *,
    name: str | None = None,
    **reading: Any,
) -> NewRows:
    """Read a model's probabilities for new rows, with the columns and scale of its labelled file.

    Parameters
    ----------
    source : path, bytes, binary file or DataFrame
        The new rows, which need no labels. Their columns may be in any order.
    post : FilePosteriors
        The labelled file, from ``read_posteriors``.
    options, name, **reading : optional
        As in ``read_new_rows``.

    Returns
    -------
    NewRows
        ``X`` has a column of probabilities for each of ``post.classes``, and ``carried`` the others.

    Examples
    --------
    >>> from ndcore.posteriors.reading import read_posteriors
    >>> post = read_posteriors(b"truth,p(cat),p(dog)\\ncat,90,10\\ndog,25,75\\n")
    >>> new = read_new_probabilities(b"id,p(dog),p(cat)\\n007,40,60\\n", post)
    >>> new.X.to_dict("records"), new.carried.to_dict("records")
    ([{'cat': 0.6, 'dog': 0.4}], [{'id': '007'}])
    """
    report = post.report
    table, found = read_like(
        source,
        [*report.match, *filter(None, [report.guess])],
        report,
        replace(options or ReadOptions(), **reading),
        name,
    )
    columns = [found[key] for key in report.match]
    # Where the labelled file had percentages, 12% can only mean 12.
    table = replace(table, percent=True) if report.scale == "percent" else table
    numbers = [
        numbers_like(table, found[key], key, report, 100 if report.scale == "percent" else 1)
        for key in report.match
    ]
    values = np.column_stack(list(map(output_values, columns, numbers)))
    if report.scale == "percent" and len(columns) == 1 and len(values) >= 10 and np.nanmax(values) <= 1:
        raise ValueError(
            "The labelled file has percentages, but no new value is above 1. Use the same scale."
        )
    # Logits that are probabilities by chance are far rarer than a model that has had its softmax applied.
    applied = report.scale in ("logit", "log") and len(columns) > 1 and adding_up(values) == "probability"
    proba, faults = arrange(
        values,
        report.match,
        post.names,
        "probability" if applied else report.scale,
        found.get(report.guess or ""),
        report.guesses,
    )
    remarks = Remarks(len(proba))
    for row, fault in faults.items():
        remarks.refuse([row], f"It {fault}.")
    return as_new_rows(pd.DataFrame(proba, columns=post.names), table, found, remarks)
