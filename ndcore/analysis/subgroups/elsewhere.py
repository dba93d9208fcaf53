"""Whether a decision holds at a site, or in a period, that neither the model nor the decision has seen."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from ndcore.analysis.source import Source, group_name
from ndcore.analysis.specification import Specification
from ndcore.analysis.steps import Step
from ndcore.analysis.subgroups.recall import CLASS, PLACE, figures_by, line_values, table_of
from ndcore.analysis.subgroups.values import Values, values_of
from ndcore.analysis.work import Analysis
from ndcore.arrays import Bools, Ints
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.order import take_rows
from ndcore.data.reshaping import take_dataset_rows
from ndcore.posteriors.cross_validation import Progress
from ndcore.posteriors.table import Posteriors

MOST_SITES = 30
_INNER_FOLDS, _LATEST_SHARE = 5, 0.2
Trial = tuple[object, Bools, Bools]


def _trials(values: Values) -> list[Trial]:
    """Each test's name, the rows that it learns from and the rows that it is tested on."""
    codes, labels, known = values.codes, values.labels, values.codes >= 0
    if len(present := np.unique(codes[known])) < 2:
        raise ValueError(f"The column {values.name!r} has one value, so there is nowhere else to test.")
    if values.kind in ("periods", "quarters"):
        start = max(int(np.quantile(codes[known], 1 - _LATEST_SHARE, method="higher")), int(present[1]))
        name = labels[start] + " and later" * bool(start < present[-1] and values.kind == "periods")
        return [(name, known & (codes < start), codes >= start)]
    if len(present) > MOST_SITES:
        raise ValueError(
            f"The column {values.name!r} has {len(present):,} values, and at most {MOST_SITES} are tested in "
            "turn. Make it the group, and the usual estimate is already for new ones."
        )
    return [(labels[code], codes != code, codes == code) for code in present]


def _answers(data: Source, spec: Specification, learned: Bools, tested: Bools) -> Bools:
    """The tested rows' answers when all the work is done again on the learned ones."""
    if isinstance(data, Dataset):
        work = Analysis(take_dataset_rows(data, np.flatnonzero(learned)), spec)
        proba = work.probabilities(take_rows(data.X, np.flatnonzero(tested)))
    else:
        work, proba = Analysis(data.take(learned), spec), data.proba[tested]
    sets = np.zeros((len(proba), len(data.names)), dtype=bool)
    sets[:, [data.names.index(name) for name in work.names]] = work.decision.sets(proba)
    return sets


def try_elsewhere(
    data: Source, spec: Specification, trials: list[Trial], progress: Progress | None = None
) -> pd.DataFrame:
    lines = {}
    y: Ints = encode_labels(data.y)[1] if isinstance(data, Dataset) else data.y
    for done, (name, learned, tested) in enumerate(trials, start=1):
        try:
            sets = _answers(data, spec, learned, tested)
        except ValueError as error:
            raise ValueError(f"The work cannot be done again without “{name}”. {error}") from None
        if isinstance(data, Dataset):
            rows, groups = (
                np.flatnonzero(tested),
                None if data.groups is None else data.groups.to_numpy()[tested],
            )
            post = Posteriors(1.0 * sets, y[tested], np.array(data.names), rows, 0 * rows, 0 * rows, groups)
        else:
            post = data.take(tested)
        (lines[name],) = figures_by(post, sets, 0 * post.y).to_dict("records")
        if progress:
            progress(done, len(trials))
    return pd.DataFrame(list(lines.values()), pd.Index(list(lines)))


def recall_elsewhere(work: Analysis, column: Hashable) -> pd.DataFrame:
    if work.table_left_out:
        raise ValueError("This needs the table, which was left out when the analysis was saved.")
    spec, post, table, by_line = work.specification, work.post, table_of(work), line_values(work, column)
    if column == CLASS or column not in (*table.columns, PLACE):
        raise ValueError("A model cannot be tested on a class that it never saw. Choose a site or a date.")
    data: Source
    rows: Ints
    data, values, rows = post, by_line, np.arange(len(post.y))
    if work.trains:
        lines = np.arange(len(work.table.y)) + 1 if work.table.lines is None else work.table.lines
        cells = table[column] if column in table.columns else pd.Series(lines, name=PLACE)
        data, values, rows = work.table, values_of(cells, column == group_name(work.source)), post.row
    folds = min(spec.folds, _INNER_FOLDS) if isinstance(spec.folds, int) else _INNER_FOLDS
    again, trials = replace(spec, folds=folds, repeats=1, sample=None, merge=()), _trials(values)
    fits = len(trials) * (1 + folds * bool(spec.need)) * work.trains
    key = (work.data_key, again, column)
    effort = replace(work.effort(), seconds=fits * work.effort(tests=False).seconds) if fits else None
    found = work.run(
        Step("elsewhere", key, try_elsewhere, (data, again, trials), fits, "Testing elsewhere", effort)
    )
    hit = pd.Series(work.sets[np.arange(len(post.y)), post.y])
    return found.assign(usual=[hit[tested[rows]].mean() for _, _, tested in trials]).rename_axis(column)
