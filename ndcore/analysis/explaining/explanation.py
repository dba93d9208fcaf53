"""One case's answer, with what pulls the model toward it and the past cases that are like it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ndcore.analysis.explaining.neighbours import by_likeness, if_measured
from ndcore.analysis.explaining.pulls import find_pulls, typical_rows, word_pulls
from ndcore.analysis.new_cases import Cases
from ndcore.analysis.source import outline_of, rows_of
from ndcore.analysis.steps import Step
from ndcore.analysis.subgroups.recall import table_of
from ndcore.analysis.work import Analysis
from ndcore.arrays import Floats, Ints
from ndcore.data.labels import encode_labels
from ndcore.data.order import as_frame
from ndcore.data.reshaping import take_dataset_rows
from ndcore.data.samples import shuffled_rows
from ndcore.data.text import as_texts
from ndcore.posteriors.training import aligned_proba, fit_model
from ndcore.scoring.percent import short_percent
from ndcore.sets.decision import Decision

MOST_SIMILAR = 5
NOT_CAUSES = "This describes the model, not causes: changing a measurement need not change what a case is."
_NEAR, _OTHERS = 400, 200


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """Why a case gets its answer, as ``Analysis.explain`` gives it. ``print`` says it in words.

    Attributes
    ----------
    case, probabilities : Series
        Its measurements, and each class's probability.
    answer, truth : list and str or None
        The classes in its answer, and for a held-out row its true class.
    pulls : DataFrame
        For each measurement and class in the answer, how much it raises that class's probability above a
        typical case's. ``all_pulls`` has every class. Without a model there are none.
    similar : DataFrame
        The most similar past cases, by their line, with their ``true_class``.
    settling : Series
        For each missing measurement, the chance that it would give a single answer, highest first.
    next_measurement : str or None
        The first of those, if the answer is not a single class already.
    """

    case: pd.Series
    probabilities: pd.Series
    decision: Decision
    truth: str | None = None
    all_pulls: pd.DataFrame = field(default_factory=pd.DataFrame)
    similar: pd.DataFrame = field(default_factory=pd.DataFrame)
    guesses: dict[Hashable, Floats] = field(default_factory=dict)

    @property
    def answer(self) -> list[str]:
        return list(self.probabilities.index[self.decision.sets([self.probabilities.to_numpy()])[0]])

    @property
    def pulls(self) -> pd.DataFrame:
        pulls = self.all_pulls.reindex(columns=self.answer)
        return pulls.iloc[np.argsort(-pulls.abs().max(axis=1).to_numpy(), kind="stable")]

    @cached_property
    def settling(self) -> pd.Series:
        chances = {name: np.mean(self.decision.sets(p).sum(axis=1) == 1) for name, p in self.guesses.items()}
        # Of equal chances, the one that would move the probabilities most comes first.
        order = sorted(chances, key=lambda name: (-chances[name], -self.guesses[name].var(axis=0).sum()))
        return pd.Series([chances[name] for name in order], pd.Index(order, dtype=object), float)

    @property
    def next_measurement(self) -> Hashable | None:
        return self.settling.index[0] if self.guesses and len(self.answer) != 1 else None

    def say_missing(self) -> str:
        """What to measure next; nothing if no measurement is missing or the answer is a single class."""
        if (name := self.next_measurement) is None:
            return ""
        if not self.settling.iloc[0]:
            return f"No measurement alone is likely to settle it, but {name} would tell the most."
        chance = short_percent(self.settling.iloc[0])
        return (
            f"Of the missing measurements, {name} is the likeliest to give a single answer: "
            f"it would for {chance} of the values that similar cases have."
        )

    def say_pulls(self) -> list[str]:
        said = []
        for name, pulls in self.pulls.iloc[:, :4].items() if len(self.all_pulls) else ():
            toward = [
                f"{self.measurement(column)} (+{100 * pull:.1f} points)"
                for column, pull in pulls.nlargest(3).items()
                if pull >= 0.005
            ]
            said.append(f"Toward “{name}”: {', '.join(toward) or 'no measurement in particular'}.")
        return said

    def measurement(self, column: Hashable) -> str:
        """A column with this case's value."""
        if column not in self.case.index:
            return str(column)
        value = self.case[column]
        return (
            f"{column} is missing"
            if pd.isna(value)
            else f"{column} = {f'{value:.6g}' if isinstance(value, float) else value}"
        )

    def __repr__(self) -> str:
        chances = " or ".join(
            f"{name} ({short_percent(self.probabilities[name])})" for name in self.answer[:12]
        )
        said = [
            f"With {self.decision}, the answer is "
            f"{chances or 'empty'}{' or others' * (len(self.answer) > 12)}."
        ]
        said += [f"Its true class is {self.truth}."] * (self.truth is not None)
        said += [*self.say_pulls(), self.say_missing()]
        if len(self.similar):
            alike = ", ".join(f"row {line} ({label})" for line, label in self.similar.iloc[:, 0].items())
            said.append(f"The most similar past cases: {alike}.")
        return "\n".join(filter(None, [*said, NOT_CAUSES * bool(len(self.all_pulls))]))


def _reasons(work: Analysis, predict: Any, case: pd.DataFrame, past: Ints | None) -> dict[str, Any]:
    """The parts of an explanation that no decision changes.

    ``past`` has the rows that the model learned from.
    """
    if past is None:
        outline = outline_of(work.source)
        assert outline
        others = nearest = typical_rows(outline.profile, case.columns)
        similar = pd.DataFrame()
    else:
        table = rows_of(work.data)
        assert table
        data = take_dataset_rows(table, past)
        X, order = as_frame(data.X), by_likeness(case, as_frame(data.X))
        others, nearest = X.iloc[shuffled_rows(X)[:_OTHERS]], X.iloc[order[:_NEAR]]
        close = take_dataset_rows(data, order[:MOST_SIMILAR])
        similar = pd.concat([close.y.astype(str).rename("true_class"), as_frame(close.X)], axis=1).set_axis(
            close.lines
        )
    worded = work.only_text and case.shape[1] == 1 and as_texts(case.iloc[:, 0])[0].strip()
    pulls = word_pulls(predict, case) if worded else find_pulls(predict, case, others)
    pulls = pulls.set_axis(work.names, axis=1)
    return {"all_pulls": pulls, "similar": similar, "guesses": if_measured(predict, case, nearest)}


def explain_new(work: Analysis, cases: Cases) -> Explanation:
    if len(cases.X) != 1:
        raise ValueError(f"Explain one case at a time, such as frame.iloc[[0]], not {len(cases.X):,}.")
    if not cases.remarks.answered[0]:
        raise ValueError(f"This case has no answer. {cases.remarks.text[0]}")
    p = pd.Series(work.probabilities(cases.X)[0], work.names)
    if not work.has_model:
        return Explanation(cases.given.iloc[0], p, work.decision)
    past = np.arange(len(table.y)) if (table := rows_of(work.data)) else None
    reasons = _reasons(work, work.probabilities, cases.X, past)
    return Explanation(cases.X.astype(object).iloc[0], p, work.decision, **reasons)


def line_of(work: Analysis, number: int) -> int:
    """The line of the held-out probabilities for the row that the user knows by this number."""
    found = np.flatnonzero(work.lines == number)
    if not len(found):
        tested = ", ".join(map(str, work.lines[:3]))
        raise ValueError(
            f"Row {number} is not among the {work.post.n_rows:,} held-out rows, such as {tested}."
        )
    return int(found[0])


def held_out_model(work: Analysis, line: int) -> tuple[Any, Ints]:
    """The model of the folds other than this line's, and the rows that it learned from."""
    post, spec = work.post, work.specification
    unseen = post.held_out == "unseen"
    past = np.setdiff1d(np.arange(len(work.table.y)), post.row[unseen | (post.split == post.split[line])])
    if unseen:
        return work.model, past
    training = (spec.learner, work.table.X.iloc[past], work.table.y.iloc[past], spec.seed)
    key = (work.post_key, int(post.split[line]))
    return work.run(Step("fold model", key, fit_model, training, 1, effort=work.effort(tests=False))), past


def explain_held_out(work: Analysis, line: int) -> Explanation:
    post, table = work.post, table_of(work)
    p, row, truth = pd.Series(post.proba[line], work.names), int(post.row[line]), work.names[post.y[line]]
    if not work.trains and (tested := rows_of(work.data)):
        X, others = as_frame(tested.X).iloc[[row]], np.delete(np.arange(len(tested.y)), row)
        reasons = _reasons(work, work.probabilities, X, others)
        return Explanation(X.astype(object).iloc[0], p, work.decision, truth, **reasons)
    if not work.trains:
        case = table.iloc[row] if table.shape[1] else pd.Series(dtype=object)
        return Explanation(case, p, work.decision, truth)
    (model, past), X = held_out_model(work, line), as_frame(work.table.X).iloc[[row]]
    classes = encode_labels(work.table.y)[0]

    def predict(cases: pd.DataFrame) -> Floats:
        return aligned_proba(model, work.as_input(cases), classes)

    reasons = work.run(Step("reasons", (work.post_key, line), _reasons, (work, predict, X, past)))
    return Explanation(X.astype(object).iloc[0], p, work.decision, truth, **reasons)
