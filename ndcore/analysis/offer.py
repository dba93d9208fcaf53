"""Trying the slow learner beside the quick one, and what it would gain."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ndcore.analysis.effort import SAMPLES
from ndcore.analysis.steps import Step
from ndcore.choosing.gain import Gain, find_gain
from ndcore.data.folds import FOLDS
from ndcore.data.order import is_frame
from ndcore.data.reshaping import take_dataset_rows
from ndcore.data.splitters import is_splitter
from ndcore.machine import setting

if TYPE_CHECKING:
    from ndcore.analysis.work import Analysis

AUTO, QUICK, SLOW = "auto", "logistic", "blend"
_BUDGET_SECONDS = 120
# Up to this many probabilities, weighing the gain is too quick to wait for.
_FEW_CELLS = 20_000


@dataclass(frozen=True)
class Offer:
    """The ``gain`` of the slow learner, which was tried on all rows or on this many ``rows``."""

    gain: Gain
    rows: int | None

    def __str__(self) -> str:
        said = f"A slower learner, a blend of six models, {self.gain}."
        if self.rows:
            said += f" That is from a test of both on {self.rows:,} of the rows, so your figures will differ."
        return said


def budget() -> float:
    """The estimated seconds of one core that trying the slow learner may take."""
    return setting("NDCORE_BLEND_SECONDS", _BUDGET_SECONDS)


def _blend_fits(work: "Analysis") -> bool:
    return all(work.revised(learner=SLOW).effort(tests).within_limit for tests in (True, False))


def _trial(work: "Analysis") -> "Analysis | None":
    """The work on as many rows as the budget allows. Those that a guarantee keeps aside choose nothing."""
    if not (work.trains and work.specification.learner == QUICK and is_frame(work.table.X)):
        return None
    if not _blend_fits(work):
        return None
    spec, table, key = work.specification, work.table, work.data_key
    part = {"guarantee": False, "merge": (), "folds": FOLDS if is_splitter(spec.folds) else spec.folds}
    if (aside := work.aside) is not None:
        key = (key, "not aside", spec.need, spec.seed)
        table = work.run(Step("rest", key, take_dataset_rows, (table, np.flatnonzero(~aside))))
        trial = work.about(table, key, work.part, sample=None, **part)
    else:
        trial = work.revised(guarantee=False)
    slow = trial.revised(learner=SLOW)
    for rows in (None, *(size for size in SAMPLES if size < len(table.y))):
        if slow.effort(rows=rows).seconds <= budget():
            trial = work.about(table, key, work.part, sample=rows, **part) if rows else trial
            # A class that the need names may have been kept aside whole.
            return trial if trial.names == work.names else None
    return None


def find_offer(work: "Analysis") -> Offer | None:
    if (quick := _trial(work)) is None:
        return None
    slow, spec = replace(quick.revised(learner=SLOW), part=f"{quick.part}slow-"), quick.specification
    arguments = ((quick.post, slow.post), (quick.decision, slow.decision), spec.need, spec.seed)
    doing = "Comparing the two models" * (quick.post.proba.size > _FEW_CELLS)
    key = (slow.post_key, *arguments[1:])
    rows = len(quick.table.y)
    gain = quick.run(Step("gain", key, find_gain, arguments, doing=doing))
    return gain and Offer(gain, rows if rows < len(work.table.y) else None)


def say_auto(quick: "Analysis") -> str:
    """Which learner ``auto`` takes in place of the quick one, and why."""
    if offer := find_offer(quick):
        same = " It was chosen on rows that also score it, which flatters it a little." * (
            quick.aside is None
        )
        return f"The learner is {SLOW}. {offer}{same}"
    if not _blend_fits(quick):
        return f"The learner is {QUICK}: {SLOW} would need more memory than a job may take."
    if _trial(quick) is None:
        return (
            f"The learner is {QUICK}: trying {SLOW} is past the budget of {budget():g} seconds of one core."
        )
    return f"The learner is {QUICK}: {SLOW} does not do clearly better here."
