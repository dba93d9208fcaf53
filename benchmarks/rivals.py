"""Whole jobs beside what a user would do instead: use MAPIE, or train again."""

import compileall
import io
import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from mapie.classification import CrossConformalClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ndcore as nd
from benchmarks.estimates import mixed_table
from benchmarks.timing import best_times, print_table, show_time

SETS = ("glass", "vehicle", "yeast", "image", "waveform", "landsat", "letter", "srbct")
NEED = nd.RecallNeed(0.95)
SCRIPT = """
import pickle, sys
import pandas as pd

with open(sys.argv[1], "rb") as file:
    model = pickle.load(file)
new = pd.read_csv(sys.argv[2])
sets = model.predict_set(new.to_numpy())[1][:, :, 0]
new.join(pd.DataFrame(sets).add_prefix("in_")).to_csv(sys.stdout, index=False)
"""


def ours(data: nd.Dataset, learner: str = "logistic") -> nd.Analysis:
    work = nd.analyse(nd.Dataset(data.X, data.y), learner, NEED)
    _ = work.model
    return work


def mapie(data: nd.Dataset, post: nd.Posteriors) -> Any:
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    rival = CrossConformalClassifier(model, NEED.recall, cv=PredefinedSplit(post.fold))
    return rival.fit_conformalize(data.X.to_numpy(float), post.y)


def deciding() -> None:
    lines, ratios = [], []
    for data in (*map(nd.load_dataset, SETS), mixed_table(100_000, 30, 0, 0, 8)):
        jobs = partial(ours, data), partial(mapie, data, ours(data).post)
        own, theirs = best_times(*jobs, rounds=3)
        ratios.append(theirs / own)
        name = f"{data.name.replace('data', 'simulated')}, {len(data.y):,} × {data.X.shape[1]:,}"
        lines.append([name, show_time(own), show_time(theirs), f"{ratios[-1]:.1f}×"])
    mean = ["Mean", "", "", f"{np.exp(np.log(ratios).mean()):.1f}×"]
    print_table(["Table to decision and model", "ndcore", "MAPIE", "Faster by"], [*lines, mean])


def predicting(folder: Path) -> None:
    data, lines = nd.load_dataset("vehicle"), []
    (work := ours(data)).save(saved := folder / "vehicle.ndcore")
    (pickled := folder / "vehicle.pickle").write_bytes(pickle.dumps(mapie(data, work.post)))
    compileall.compile_dir(Path(nd.__file__).parent, quiet=1)  # As pip has done for the script's libraries.
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    for rows in (100, 10_000, 200_000):
        data.X.sample(rows, replace=True, random_state=0).to_csv(new := folder / "new.csv", index=False)
        own, theirs = best_times(
            partial(run, [sys.executable, "-m", "ndcore.cli", "predict", saved, new]),
            partial(run, [sys.executable, "-c", SCRIPT, pickled, new]),
            rounds=3,
        )
        lines.append([f"{rows:,}", show_time(own), show_time(theirs), f"{theirs / own:.1f}×"])
    print_table(["New rows", "`ndcore predict`", "A script with a pickled MAPIE model", "Faster by"], lines)


def opening() -> None:
    lines = []
    for data in map(nd.load_dataset, ("glass", "vehicle")):
        ours(data, "blend").save(file := io.BytesIO())
        training = best_times(partial(ours, data, "blend"), rounds=1)[0]
        opened = best_times(partial(nd.load, file.getvalue()), rounds=3)[0]
        lines.append([data.name, show_time(training), show_time(opened), f"{training / opened:.0f}×"])
    print_table(["`blend` on", "Training", "Opening the saved file", "Faster by"], lines)


def main() -> None:
    deciding()
    with TemporaryDirectory() as folder:
        predicting(Path(folder))
    opening()


if __name__ == "__main__":
    main()
