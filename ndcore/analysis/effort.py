"""What training would take of this machine, known before it starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from ndcore.data.dataset import Dataset
from ndcore.learners.registry import estimate_bytes, estimate_seconds
from ndcore.machine import CORES, memory_limit, say_too_large

SAMPLES = (200_000, 100_000, 50_000, 20_000, 10_000, 5000, 2000, 1000)
# A table of probabilities is held by its job and by the caller, and is resampled to choose β.
_COPIES = 4
# Briefer fits spend their time in Python, where threads only wait for each other.
_BRIEF_SECONDS = 0.008


@dataclass(frozen=True)
class Effort:
    """``seconds`` of one core in all, and the bytes of ``memory`` when ``threads`` fits run side by side."""

    seconds: float
    memory: float
    threads: int

    @property
    def wait(self) -> float:
        return self.seconds / self.threads

    @property
    def within_limit(self) -> bool:
        return self.memory <= memory_limit()


def answering_bytes(rows: int, classes: int) -> float:
    """The memory that it takes to work with the probabilities of so many rows."""
    return 8.0 * _COPIES * rows * classes


def require_room_to_answer(rows: int, classes: int) -> None:
    if (size := answering_bytes(rows, classes)) > memory_limit():
        most = memory_limit() // answering_bytes(1, classes)
        raise ValueError(
            f"{say_too_large(f'Answering {rows:,} rows in {classes:,} classes', size)} Split the file into "
            f"parts of up to {most:,.0f} rows."
        )


def effort_of(learner: str, table: Dataset, rows: int, classes: int, fits: int, tests: int) -> Effort:
    """For so many ``fits`` on ``rows`` of the table, with ``tests`` probabilities for each row.

    Fewer fits run side by side if that keeps the job within the limit on memory.
    """
    columns, width = table.widths
    shape = (learner, rows, width, classes, columns)
    shared, each = answering_bytes(rows * tests, classes), estimate_bytes(*shape)
    threads = max(1, min(CORES, fits, int((memory_limit() - shared) // each)))
    seconds = estimate_seconds(*shape)
    threads = threads if seconds > _BRIEF_SECONDS else 1
    return Effort(fits * seconds, shared + threads * each, threads)


def folds_that_fit(tables: Sequence[Dataset], learners: Sequence[str], folds: int, wanted: int | None) -> int:
    """How many of a study's folds to run side by side. One that cannot fit in memory is refused."""
    most = 0.0
    for table, learner in product(tables, learners):
        rows, classes = len(table.y), len(table.names)
        size = effort_of(learner, table, rows, classes, 1, 0).memory + answering_bytes(
            rows // max(folds, 1), classes
        )
        if size > memory_limit():
            what = f"A fold of {learner} on {table.name}"
            raise ValueError(
                f"{say_too_large(what, size)} Study a sample, or allow more with NDCORE_MEMORY_GB."
            )
        most = max(most, size)
    room = int(memory_limit() // max(most, 1))
    return min(wanted, room) if wanted else room if room < CORES else -1
