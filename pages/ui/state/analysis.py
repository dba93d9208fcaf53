"""An analysis whose steps run as a page needs: shared, in the background, and never unasked if slow."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from ndcore.analysis.alternatives import quicker_learner, say_demand, smaller_sample
from ndcore.analysis.claims import say_model
from ndcore.analysis.effort import Effort
from ndcore.analysis.steps import Step
from ndcore.analysis.upload import Upload
from ndcore.analysis.work import Analysis
from pages.ui.jobs.job import Call
from pages.ui.jobs.waiting import PATIENCE, Unready, background, release, started
from pages.ui.state.cache import cached
from pages.ui.state.desk import desk
from pages.ui.state.settings import change
from pages.ui.text import say

SLOW_SECONDS = 90
SAMPLE_SECONDS = 10


def needs_no_question(effort: Effort) -> bool:
    return effort.within_limit and effort.wait < SLOW_SECONDS


def job_of(step: Step) -> tuple[Hashable, Call]:
    return (step.name, step.key), (f"{step.function.__module__}:{step.function.__name__}", step.arguments)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PageAnalysis(Analysis):
    """``name`` is the data set's setting. Analyses that one page waits for together each need a ``part``."""

    name: str
    upload: Upload | None = None

    __repr__ = object.__repr__  # The summary would start the training.

    @property
    def record_key(self) -> Hashable:
        """What a note and checked rows belong to: the data set or file, however it is read."""
        return (self.upload.file.digest, self.upload.options.sheet) if self.upload else self.name

    @property
    def row_word(self) -> str:
        return (
            "Line in the file" if self.upload and getattr(self.source, "lines", None) is not None else "Row"
        )

    def run(self, step: Step) -> Any:
        key, call = job_of(step)
        if not (step.fits or step.doing):
            return cached(key, lambda: step.function(*step.arguments))
        # A download is made outside the page, where nothing can be waited for, so results are kept here.
        if key not in self._results:
            slot, memory = self.part + step.name, step.effort.memory if step.effort else 0
            self._ask_first(slot, key, step)
            doing = step.doing or f"Training: {say_model(self)}"
            self._results[key] = background(slot, key, doing, call, PATIENCE if step.fits else 3, memory)
        return self._results[key]

    def _ask_first(self, slot: str, key: Hashable, step: Step) -> None:
        """Before training that takes minutes or cannot fit in memory, say so and offer other ways."""
        approved, effort, tests = desk().approved, step.effort, step.fits > 1
        if not effort or needs_no_question(effort) or key in approved or started(slot, key):
            return
        release(slot)
        say(say_demand(self, effort), "warning")
        share = self.effort(tests).wait / effort.wait  # A step may test many times over.
        with st.container(horizontal=True):
            if not slot.startswith("compare") and (
                other := quicker_learner(self, tests, share * SLOW_SECONDS)
            ):
                label, learner = f"Use {say_model(other).split(',')[0]} instead", other.specification.learner
                st.button(label, f"quicker-{slot}", on_click=change, kwargs={"learner": learner})
            # Where only memory is short, the largest sample that needs no further question is the best.
            if size := smaller_sample(
                self, tests, share * (SAMPLE_SECONDS if effort.within_limit else SLOW_SECONDS)
            ):
                label = f"Use a sample of {size:,} rows"
                st.button(label, f"sample-{slot}", on_click=change, kwargs={"sample": size})
            if effort.within_limit:
                st.button("Train anyway", f"anyway-{slot}", on_click=approved.add, args=(key,))
        raise Unready
