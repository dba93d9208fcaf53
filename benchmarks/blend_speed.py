"""Cross-validating ``blend``, beside its thorough form at an earlier commit, on the same folds.

Files given as arguments are run in place of the bundled sets.
"""

import pickle
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import ndcore as nd
from benchmarks.history import ROOT, checked_out
from benchmarks.timing import print_table, show_time
from ndcore.data.catalog import CATALOG

THOROUGH = "fadc124"
# Runs in the folder of either version. A small table is repeated, since its F1 is the noisier.
SCRIPT = """
import pickle, sys, time
import ndcore as nd

X, y = pickle.load(sys.stdin.buffer)
nd.make_learner("blend")
start = time.perf_counter()
post = nd.cross_val_posteriors("blend", X, y, folds=5, repeats=2 if len(y) < 1000 else 1)
print(time.perf_counter() - start, 100 * nd.score_sets(nd.predict_sets(post.proba), post.y)["f1"])
"""


def run(folder: Path, data: nd.Dataset) -> list[float]:
    """The seconds and the F1."""
    printed = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=folder, input=pickle.dumps((data.X, data.y))
    )
    return list(map(float, printed.split()))


def main(files: Sequence[str] = ()) -> None:
    bundled = (nd.load_dataset(name) for name, entry in CATALOG.items() if entry.kind != "paper")
    lines, figures = [], []
    with checked_out(THOROUGH) as folder:
        for data in map(nd.read_dataset, files) if files else bundled:
            (before, old_f1), (now, f1) = run(folder, data), run(ROOT, data)
            figures.append((now / before, f1 - old_f1))
            lines.append(
                [data.name, show_time(before), show_time(now), f"{now / before:.2f}", f"{f1 - old_f1:+z.2f}"]
            )
    (share, gap), error = np.mean(figures, axis=0), np.std(figures, axis=0, ddof=1)[1] / np.sqrt(len(figures))
    mean = ["Mean", "", "", f"{share:.2f}", f"{gap:+z.2f} ± {error:.2f}"]
    print_table(["Data", f"At {THOROUGH}", "Now", "Share of the time", "F1, now less then"], [*lines, mean])


if __name__ == "__main__":
    main(sys.argv[1:])
