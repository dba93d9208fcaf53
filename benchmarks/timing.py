"""Timing rivals in turn, and printing the result."""

import time
from collections.abc import Callable, Sequence


def best_times(*jobs: Callable[[], object], rounds: int = 7) -> list[float]:
    """Each job's shortest time in seconds. Jobs take turns, so that a busy moment hits them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for i, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def show_time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for line in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, line)) + " |", flush=True)
    print()
