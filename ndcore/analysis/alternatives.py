"""Ways round a training that would take too long, or too much memory."""

import math

from ndcore.analysis.claims import say_model
from ndcore.analysis.effort import SAMPLES, Effort
from ndcore.analysis.work import Analysis
from ndcore.machine import say_duration, say_too_large


def say_demand(work: Analysis, effort: Effort) -> str:
    rows = f"these {len(work.data.y):,} rows"
    if effort.within_limit:
        return f"{say_model(work)} would take roughly {say_duration(effort.wait)} on {rows}."
    return say_too_large(f"{say_model(work)} on {rows}", effort.memory)


def smaller_sample(work: Analysis, tests: bool, seconds: float = math.inf) -> int | None:
    """The largest sample that fits in memory and in this time; or else the smallest that fits in memory."""
    efforts = {rows: work.effort(tests, rows) for rows in SAMPLES if rows < len(work.data.y)}
    fitting = [rows for rows, effort in efforts.items() if effort.within_limit]
    quick = [rows for rows in fitting if efforts[rows].wait < seconds]
    return max(quick, default=min(fitting, default=None))


def quicker_learner(work: Analysis, tests: bool, seconds: float) -> Analysis | None:
    """The default learner if it takes less than this time, or else the quickest. It must fit in memory."""
    own, others = work.effort(tests), [work.revised(learner=name) for name in ("logistic", "nb")]
    better = [
        other
        for other in others
        if (effort := other.effort(tests)).within_limit and (effort.wait < own.wait or not own.within_limit)
    ]
    return min(better, key=lambda other: max(other.effort(tests).wait, seconds), default=None)
