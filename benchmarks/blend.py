"""F1 at β = 1 of every learner, on the bundled sets that are not the paper's.

Files given as arguments are run instead. For the paper's 14 sets, see ``ndcore study --learners blend``.
"""

import sys
from collections.abc import Sequence

import numpy as np

import ndcore as nd
from benchmarks.timing import print_table
from ndcore.data.catalog import CATALOG
from ndcore.learners.registry import LEARNERS
from ndcore.study.learners import learner_table


def main(files: Sequence[str] = ()) -> None:
    bundled = (nd.load_dataset(name) for name, entry in CATALOG.items() if entry.kind != "paper")
    tables = {}
    for data in map(nd.read_dataset, files) if files else bundled:
        posts = {name: nd.cross_val_posteriors(name, data.X, data.y, folds=5, repeats=2) for name in LEARNERS}
        tables[data.name] = learner_table(posts)
    scores = {name: 100 * table["f1"] for name, table in tables.items()}
    scores["Mean"] = sum(scores.values()) / len(tables)
    times = np.exp(
        np.mean([np.log(t["seconds"] / t.loc["logistic", "seconds"]) for t in tables.values()], axis=0)
    )
    lines = [[name, *(f"{value:.1f}" for value in values)] for name, values in scores.items()]
    print_table(["Data", *LEARNERS], [*lines, ["Time", *(f"{ratio:.1f}×" for ratio in times)]])


if __name__ == "__main__":
    main(sys.argv[1:])
