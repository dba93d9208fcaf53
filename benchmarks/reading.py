"""Time and memory of ``read_dataset`` beside ``pandas.read_csv``: python -m benchmarks.reading

Each reading runs in a fresh process, after its imports. The two readers take turns, and the best of five
counts. Memory is the growth of the process's peak resident size.
"""

import io
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

RUNS = 5
UPLOAD = "Clean, as bytes in memory"
# Title, rows, columns of numbers, and options of DataFrame.to_csv and pandas.read_csv.
TABLES: tuple[tuple[str, int, int, dict[str, str]], ...] = (
    ("Clean", 52_000, 20, {}),
    ("Clean", 156_000, 20, {}),
    ("Clean", 520_000, 20, {}),
    (UPLOAD, 520_000, 20, {}),
    ("Semicolons, decimal commas", 156_000, 20, {"sep": ";", "decimal": ","}),
    ("Wide", 100, 20_000, {}),
)


def write_table(path: Path, rows: int, columns: int, dialect: dict[str, str]) -> None:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, columns)).round(6)).add_prefix("x")
    words = {
        "colour": rng.choice(["red", "green", "blue"], rows),
        "class": rng.choice([f"c{i}" for i in range(10)], rows),
    }
    pd.concat([table, pd.DataFrame(words)], axis=1).to_csv(path, index=False, **dialect)


def measure(reader: str, path: Path, dialect: dict[str, str], upload: bool) -> tuple[float, float]:
    """Seconds and megabytes of one reading."""
    from ndcore import read_dataset

    def read(source: Path | io.BytesIO) -> object:
        return read_dataset(source) if reader == "ndcore" else pd.read_csv(source, **dialect)

    read(path.with_name("tiny.csv"))
    source = io.BytesIO(path.read_bytes()) if upload else path
    before, start = _peak_megabytes(), time.perf_counter()
    read(source)
    return time.perf_counter() - start, _peak_megabytes() - before


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    print("| Table | Rows × columns | MB | ndcore, s | pandas, s | Time ratio | ndcore, MB | pandas, MB |")
    print("|---|---|---|---|---|---|---|---|")
    context = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool,
    ):
        path = Path(folder) / "table.csv"
        write_table(path.with_name("tiny.csv"), 100, 2, {})
        for title, rows, columns, dialect in TABLES:
            # A child inherits its parent's peak size, so the parent must stay small.
            pool.submit(write_table, path, rows, columns, dialect).result()
            runs = [
                [
                    pool.submit(measure, reader, path, dialect, title == UPLOAD).result()
                    for reader in ("ndcore", "pandas")
                ]
                for _ in range(RUNS)
            ]
            (ours, our_memory), (theirs, their_memory) = np.min(runs, axis=0)
            print(
                f"| {title} | {rows:,} × {columns + 2:,} | {path.stat().st_size / 1e6:.0f} | {ours:.2f} | "
                f"{theirs:.2f} | {ours / theirs:.2f} | {our_memory:.0f} | {their_memory:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
