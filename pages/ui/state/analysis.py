"""An analysis whose steps run as a page needs: shared, in the background, and never unasked if slow."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from ndcore.analysis.claims import say_model
from ndcore.analysis.steps import Step
from ndcore.analysis.upload import Upload
from ndcore.analysis.work import Analysis
from pages.ui.jobs.pool import CORES, Call
from pages.ui.jobs.waiting import PATIENCE, Unready, background, release, started
from pages.ui.state.cache import cached
from pages.ui.state.desk import desk
from pages.ui.state.settings import change
from pages.ui.text import say

SLOW_SECONDS = 90
SAMPLE_SECONDS = 10
_SAMPLES = (1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000)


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

    def waiting_seconds(self, rows: int | None = None, fits: int | None = None) -> float:
        """Roughly how long this machine takes to train that many models; by default, those of the test."""
        fits = fits or self.testing.fits
        return self.seconds(fits, rows) / min(CORES, fits)

    def run(self, step: Step) -> Any:
        key, call = job_of(step)
        if not (step.fits or step.doing):
            return cached(key, lambda: step.function(*step.arguments))
        # A download is made outside the page, where nothing can be waited for, so results are kept here.
        if key not in self._results:
            if step.fits:
                self._ask_if_slow(self.part + step.name, key, step.fits)
            doing = step.doing or f"Training: {say_model(self)}"
            self._results[key] = background(
                self.part + step.name, key, doing, call, PATIENCE if step.fits else 3
            )
        return self._results[key]

    def _ask_if_slow(self, slot: str, key: Hashable, fits: int) -> None:
        """Before a job that takes minutes, say so and offer a quicker way."""
        approved, seconds = desk().approved, self.waiting_seconds(fits=fits)
        if seconds < SLOW_SECONDS or key in approved or started(slot, key):
            return
        release(slot)
        rows = len(self.data.y)
        took = f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.0f} hours"
        say(f"{say_model(self)} would take roughly {took} on these {rows:,} rows.", "warning")
        quick = {name: self.revised(learner=name) for name in ("logistic", "nb")}
        quickest = min(quick, key=lambda name: max(quick[name].waiting_seconds(fits=fits), SLOW_SECONDS))
        with st.container(horizontal=True):
            if quickest != self.specification.learner and not slot.startswith("compare"):
                label = f"Use {say_model(quick[quickest]).split(',')[0]} instead"
                st.button(label, f"quicker-{slot}", on_click=change, kwargs={"learner": quickest})
            if sizes := [size for size in _SAMPLES if size < rows]:
                fitting = [size for size in sizes if self.waiting_seconds(size, fits) < SAMPLE_SECONDS]
                size = max(fitting, default=sizes[0])
                label = f"Use a sample of {size:,} rows"
                st.button(label, f"sample-{slot}", on_click=change, kwargs={"sample": size})
            st.button("Train anyway", f"anyway-{slot}", on_click=approved.add, args=(key,))
        raise Unready
