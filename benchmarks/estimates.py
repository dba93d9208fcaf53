"""The estimated time and memory of one fit, beside what it takes, on tables of many shapes."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd

import ndcore as nd
from benchmarks.timing import print_table
from ndcore.analysis.effort import effort_of
from ndcore.learners.registry import LEARNERS

# Rows, columns of numbers, columns of categories, the categories of each, and classes.
SHAPES = (
    (3000, 20, 0, 0, 5),
    (8000, 15, 15, 30, 4),
    (100_000, 8, 0, 0, 10),
    (4000, 12, 0, 0, 150),
    (200, 8000, 0, 0, 3),
    (1000, 0, 300, 20, 3),
)
LONGEST = 12


def mixed_table(rows: int, numbers: int, categories: int, levels: int, k: int, seed: int = 0) -> nd.Dataset:
    """Classes that differ in the first few columns of each kind."""
    rng = np.random.default_rng(seed)
    y = rng.integers(k, size=rows)
    values = (
        rng.normal(size=(rows, numbers)) + rng.normal(size=(k, numbers))[y] * (np.arange(numbers) < 12) * 0.7
    )
    columns = {f"x{j}": own.round(3) for j, own in enumerate(values.T)}
    words = np.array([f"c{level}" for level in range(levels)])
    for j in range(categories):
        telling = rng.random(rows) < 0.3 * (j < 12)
        columns[f"w{j}"] = words[np.where(telling, (y + j) % levels, rng.integers(levels, size=rows))]
    return nd.Dataset(pd.DataFrame(columns), pd.Series(y, name="label").map("k{}".format))


def one_fit(learner: str, shape: tuple[int, ...]) -> tuple[float, float]:
    """Its seconds, and the bytes that it adds to a new process."""
    data, model = mixed_table(*shape), nd.make_learner(learner)
    model.fit(np.arange(40.0).reshape(20, 2), np.arange(20) % 2)
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
    model.fit(data.X, data.y)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, (peak - before) * (1 if sys.platform == "darwin" else 1024)


def main() -> None:
    lines = []
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        for shape in SHAPES:
            data = mixed_table(*shape)
            efforts = {name: effort_of(name, data, shape[0], shape[-1], 1, 0) for name in LEARNERS}
            runs = {n: pool.submit(one_fit, n, shape) for n, e in efforts.items() if e.seconds < LONGEST}
            cells = dict.fromkeys(LEARNERS, "")
            for name, run in runs.items():
                (seconds, memory), effort = run.result(), efforts[name]
                # Small amounts vanish in what the process has already been given.
                cells[name] = f"{seconds / effort.seconds:.1f}" + f" / {memory / effort.memory:.1f}" * (
                    memory > 5e7
                )
            lines.append([f"{shape[0]:,} × {data.widths[1]:,} × {shape[-1]}", *cells.values()])
    print("Taken ÷ estimated: time / memory\n")
    print_table(["Rows × features × classes", *LEARNERS], lines)


if __name__ == "__main__":
    main()
