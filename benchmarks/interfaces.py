"""Every public function, command and page, on a small input and on three large ones."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

import ndcore as nd
from benchmarks.driving import chromium, serve, settle
from benchmarks.timing import best_times, print_table, show_time

# Rows, features and classes.
SHAPES = {
    "Small": (1000, 10, 4),
    "Tall": (1_000_000, 8, 10),
    "Many classes": (20_000, 12, 1000),
    "Wide": (100, 20_000, 4),
}
PAGES = ("Explore", "Bands", "Regions", "Choose β", "Predict")
Times = dict[str, float]


def write_table(path: Path, rows: int, features: int, classes: int) -> None:
    """The table, and beside it as many later rows."""
    rng = np.random.default_rng(0)
    centres, y = rng.normal(size=(classes, features)) * 3 / np.sqrt(features), np.arange(rows) % classes
    for file in (path, path.with_name("later.csv")):
        X = centres[y] + rng.normal(size=(rows, features))
        pd.DataFrame(X.round(3)).add_prefix("x").assign(label=[f"c{c}" for c in y]).to_csv(file, index=False)


def library(path: Path) -> Times:
    times: Times = {}

    def timed(name: str, job: Callable[[], object]) -> None:
        first = best_times(job, rounds=1)[0]
        times[f"`{name}`"] = first if first > 2 else min(first, *best_times(job, rounds=2))

    data, start = nd.read_dataset(path), time.perf_counter()
    post = nd.cross_val_posteriors("logistic", data.X, data.y, folds=5)
    times["`cross_val_posteriors`, 5 folds"] = time.perf_counter() - start
    p, y, X, sets = post.proba, post.y, data.X, nd.predict_sets(post.proba)
    given = path.with_name("given.parquet")
    pd.DataFrame(p, columns=post.names).add_prefix("prob_").assign(label=post.classes[y]).to_parquet(given)
    read, two = nd.read_posteriors(given), y % 2
    jobs: dict[str, Callable[[], object]] = {
        "read_dataset": lambda: nd.read_dataset(path),
        "read_new_rows": lambda: nd.read_new_rows(path, data),
        "read_posteriors": lambda: nd.read_posteriors(given),
        "read_new_probabilities": lambda: nd.read_new_probabilities(given, read),
        "sample_rows": lambda: nd.sample_rows(data, len(y) // 2),
        "merge_classes": lambda: nd.merge_classes(data, ["c0", "c1"]),
        "merge_posteriors": lambda: nd.merge_posteriors(post, ["c0", "c1"]),
        "make_toy": lambda: nd.make_toy("moons", len(y)),
        "predict_sets": lambda: nd.predict_sets(p),
        "predict_sets, intervals": lambda: nd.predict_sets(p, ordinal=True),
        "entry_points": lambda: nd.entry_points(p),
        "score_sets": lambda: nd.score_sets(sets, y),
        "sweep": lambda: nd.sweep(p, y),
        "beta_for_recall": lambda: nd.beta_for_recall(p, y),
        "class_betas_for_recall": lambda: nd.class_betas_for_recall(p, y),
        "beta_for_size": lambda: nd.beta_for_size(p, 1.5),
        "beta_for_share": lambda: nd.beta_for_share(p, 0.2),
        "beta_for_score": lambda: nd.beta_for_score(p, y),
        "choose": lambda: nd.choose(post, nd.RecallNeed(0.9)),
        "NondeterministicClassifier": lambda: nd.NondeterministicClassifier().fit(X, y).predict_set(X),
        "CalibratedSetClassifier": lambda: nd.CalibratedSetClassifier().fit(X, y).predict_set(X),
        "NaiveCredalClassifier": lambda: nd.NaiveCredalClassifier().fit(X, y).predict_set(X.iloc[:1000]),
        "UncertaintyRegions": lambda: nd.UncertaintyRegions().fit(X, two).predict_region(X),
        "RepairedClassifier": lambda: nd.RepairedClassifier(nd.make_learner()).fit(X, two).predict(X),
    }
    for name, job in jobs.items():
        timed(name, job)
    start, saved = time.perf_counter(), path.with_suffix(".ndcore")
    (work := nd.analyse(data, need=nd.RecallNeed(0.9), folds=5)).predict(X)
    times["`analyse`"] = time.perf_counter() - start
    _ = work.choice
    parts: dict[str, Callable[[nd.Analysis], object]] = {
        "save": lambda own: own.save(saved),
        "load": lambda own: nd.load(saved),
        "check": lambda own: own.check(path.with_name("later.csv")),
        "by": lambda own: own.by("x0"),
        "weak_spots": lambda own: own.weak_spots(),
        "explain": lambda own: own.explain(X.iloc[:1]),
        "compare_rules": lambda own: own.compare_rules(["lac"]),
        "report": lambda own: own.report(),
        "figures": lambda own: own.figures(),
    }
    for name, part in parts.items():  # Once, since an analysis keeps its results.
        times[f"`{name}`"] = best_times(partial(part, work), rounds=1)[0]
    return times


def commands(path: Path) -> Times:
    saved, later = path.with_suffix(".ndcore"), path.with_name("later.csv")
    lines: dict[str, list[object]] = {
        "sweep": [saved],
        "choose": [path, "--folds", "5"],
        "predict": [saved, later],
        "check": [saved, later],
        "explain": [saved, later, "--row", "2"],
        "study": [path, "--learners", "nb", "--folds", "2", "--repeats", "1", "--no-checkpoints"],
    }
    times = {}
    for name, words in lines.items():
        start = time.perf_counter()
        command = [sys.executable, "-m", "ndcore.cli", name, *map(str, words)]
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert done.returncode < 2, done.stderr  # A check may end with 1.
        times[f"`ndcore {name}`"] = time.perf_counter() - start
    return times


def pages(browser: Browser, path: Path) -> Times:
    """A first visit to each page, with whatever training it starts."""
    times = {}
    with (
        serve(NDCORE_BLEND_SECONDS="0") as server,
        browser.new_context(viewport={"width": 1366, "height": 768}) as context,
    ):
        page = context.new_page()
        page.set_default_timeout(1_200_000)
        page.goto(f"{server.url}/data?folds=5&learners=logistic,nb")
        page.locator("input[type=file]").wait_for(state="attached")
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path)
        page.get_by_role("button", name="Use this file").click()
        page.get_by_text(f"In use: {path.name}").wait_for()
        times["Data page, upload"] = time.perf_counter() - start
        for title in (*PAGES, "Compare"):
            settle(page)
            heading, start = page.locator("h1").inner_text(), time.perf_counter()
            page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
            page.locator("h1").filter(has_not_text=heading).wait_for()
            settle(page, quiet=100)
            while (anyway := page.get_by_role("button", name="Train anyway")).count():
                anyway.first.click()
                settle(page)
            times[f"{title} page"] = time.perf_counter() - start - 0.1
        page.get_by_test_id("stTopNavLink").filter(has_text="Check").first.click()
        page.locator("h1").filter(has_text="still hold").wait_for()
        settle(page)
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path.with_name("later.csv"))
        page.get_by_text("later.csv").first.wait_for()
        page.locator(".js-plotly-plot").first.wait_for()
        settle(page, quiet=100)
        times["Check page, upload"] = time.perf_counter() - start - 0.1
    return times


def main() -> None:
    columns = []
    nd.make_learner()  # Loading scikit-learn is no part of the first job.
    with chromium() as browser, TemporaryDirectory() as folder:
        for shape in SHAPES.values():
            write_table(path := Path(folder) / "table.csv", *shape)
            columns.append(library(path) | commands(path) | pages(browser, path))
    print_table(
        ["Job", *SHAPES], [[job, *(show_time(column[job]) for column in columns)] for job in columns[0]]
    )


if __name__ == "__main__":
    main()
