"""The offer of a slower and better model, which is tried while the visitor looks at the quick one."""

from dataclasses import dataclass, fields
from typing import Any

import streamlit as st

from ndcore.analysis.offer import SLOW, budget
from ndcore.analysis.steps import Step
from pages.ui.jobs.job import Job
from pages.ui.jobs.waiting import release, submit
from pages.ui.state.analysis import PageAnalysis, job_of
from pages.ui.state.desk import desk
from pages.ui.state.settings import change, settings
from pages.ui.text import say

_PART = "offer-"
# An estimate can be this many times too low. Past that, the trial is given up.
_OVERRUN = 3


class _Pending(Exception):
    def __init__(self, job: Job) -> None:
        self.job = job


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _Trial(PageAnalysis):
    """An analysis that never holds up the page, shows no progress bar and asks nothing."""

    def run(self, step: Step) -> Any:
        key, call = job_of(step)
        if not (step.fits or step.doing) or key in self._results:
            return super().run(step)
        memory, allowance = (step.effort.memory, _OVERRUN * budget()) if step.effort else (0, None)
        job = submit(self.part + step.name, key, call, memory, allowance)
        assert job  # It has no button to cancel it.
        if not job.done.wait(0 if allowance else 0.3):
            raise _Pending(job)
        if job.error:
            raise ValueError(job.error)
        return job.result


@st.fragment(run_every=1.5)
def _await(job: Job) -> None:
    if job.done.is_set() or job.stopped:
        st.rerun()


def _stop_trial() -> None:
    for slot in [slot for slot in desk().jobs if slot.startswith(_PART)]:
        release(slot)


def offer(work: PageAnalysis) -> None:
    """Show the offer once there is one. It keeps its place on the page while there is none."""
    place, declined = st.container(key="offer"), desk().declined
    if settings().lesson or settings().present or work.stored_training or work.record_key in declined:
        _stop_trial()
        return
    same: dict[str, Any] = {field.name: getattr(work, field.name) for field in fields(work)}
    same["part"] = _PART
    try:
        found = _Trial(**same).offer
    except _Pending as pending:
        with place, st.container(key="trying"):
            say("Trying a slower learner…", "small")
            _await(pending.job)
        return
    except ValueError:  # Nobody asked for the trial, so its failure is nobody's concern.
        return
    _stop_trial()
    if found:
        with place, st.container(horizontal=True, vertical_alignment="center", key="offered"):
            say(str(found))
            st.button("Use the blend", type="primary", on_click=change, kwargs={"learner": SLOW})
            st.button("No, thanks", on_click=declined.add, args=(work.record_key,))
