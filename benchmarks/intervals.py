"""How often the 95% intervals hold the truth, and how often a lead is called beyond the noise.

Run as ``python -m benchmarks.intervals [samples]``. The method's constants were set on other settings.
"""

import sys
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import ndcore as nd
from benchmarks.timing import print_table
from ndcore.arrays import Floats, Ints
from ndcore.choosing.needs import Need
from ndcore.posteriors.training import aligned_proba, fit_model
from ndcore.study.learners import best_of

SAMPLES, NEW_ROWS, TREES = 60, 20_000, 25
# Comparisons are cheap, and a rate of 6% takes more samples to measure than one of 90%.
PAIRS_A_SAMPLE = 10
Rows = tuple[Floats, Ints, Ints | None]


@dataclass(frozen=True)
class Blobs:
    """Normal classes at a ``distance`` from their middle. The last is ``rarity`` times rarer than the first.

    The two halves of the eight features are equally telling, unless the second is ``weaker``. Groups have
    log-normal sizes, a shift and a favourite class of their own, and more noise the larger they are.
    """

    classes: int = 3
    distance: float = 1.5
    rarity: float = 1
    groups: int = 0
    ordered: bool = False
    weaker: float = 1

    def draw(self, rows: int, rng: np.random.Generator, new: bool = False) -> Rows:
        centres = np.random.default_rng(self.classes).normal(size=(self.classes, 4))
        if self.ordered:
            centres = np.outer(np.arange(self.classes), np.ones(4))
        centres -= centres.mean(axis=0)
        centres = np.hstack([centres, centres * self.weaker]) / np.sqrt(2 * np.square(centres).sum(1).mean())
        shares = np.geomspace(self.rarity, 1, self.classes)
        shares /= shares.sum()
        y, noise, group = rng.choice(self.classes, rows, p=shares), rng.normal(size=(rows, 8)), None
        if self.groups:
            if new:  # Each row has a group of its own. Weighing groups by size moves the mean log size to 1.
                log_size, group = rng.normal(1, 1, rows), np.arange(rows)
            else:
                log_size = rng.normal(0, 1, self.groups)
                group = rng.choice(self.groups, rows, p=np.exp(log_size) / np.exp(log_size).sum())
            shift = rng.normal(0, 0.5, (len(log_size), 8))
            favourite = rng.choice(self.classes, len(log_size), p=shares)
            noise = noise * np.exp(0.15 * log_size)[group, None] + shift[group]
            y = np.where(rng.random(rows) < 0.25, favourite[group], y)
        return self.distance * centres[y] + noise, y, group


@dataclass(frozen=True)
class Setting:
    """A population, which is simulated or a bundled set, and how a sample of it is tested.

    No ``folds`` stands for one model, trained on as many other rows.
    """

    title: str
    population: Blobs | str
    rows: int
    learner: str
    folds: int = 10

    def __str__(self) -> str:
        test = f"{self.folds} × {10 // self.folds}" if self.folds else "one model"
        return f"{self.title}, {self.rows:,} rows, {self.learner}, {test}"

    def draw(self, rng: np.random.Generator) -> tuple[Rows, Rows]:
        """A sample, and the new rows that stand for the population."""
        if isinstance(self.population, Blobs):
            return self.population.draw(self.rows, rng), self.population.draw(NEW_ROWS, rng, new=True)
        X, y = bundled(self.population)
        sample, rest = np.split(rng.permutation(len(y)), [self.rows])
        return (X[sample], y[sample], None), (X[rest], y[rest], None)

    def make(self, seed: int = 0) -> Any:
        small_forest = {"trees": TREES, "random_state": seed} if self.learner == "forest" else {}
        return nd.make_learner(self.learner, **small_forest)

    def held_out(self, X: Floats, y: Ints, groups: Ints | None, seed: int = 0) -> nd.Posteriors:
        return nd.cross_val_posteriors(self.make(seed), X, y, self.folds, 10 // self.folds, groups, n_jobs=1)


CHOICES = [
    Setting("Two classes", Blobs(2, 1.2), 100, "logistic"),
    Setting("Two easy classes", Blobs(2, 2.5), 250, "forest", 5),
    Setting("Two hard classes", Blobs(2, 0.7), 400, "nb"),
    Setting("Two classes, one rare", Blobs(2, 1.5, rarity=12), 3000, "logistic"),
    Setting("Four hard classes", Blobs(4, 1), 120, "forest"),
    Setting("Six classes, some rare", Blobs(6, 2.5, rarity=15), 500, "nb", 5),
    Setting("Four ordered classes", Blobs(4, ordered=True), 150, "logistic"),
    Setting("8 groups", Blobs(groups=8), 300, "logistic"),
    Setting("25 groups", Blobs(2, groups=25), 1000, "nb", 5),
    Setting("200 groups", Blobs(groups=200), 800, "forest"),
    Setting("Three classes", Blobs(), 150, "logistic", 0),
    Setting("15 groups", Blobs(2, groups=15), 500, "logistic", 0),
    Setting("waveform", "waveform", 100, "logistic"),
    Setting("landsat", "landsat", 600, "forest"),
    Setting("letter", "letter", 2000, "nb"),
]
# Each is run with equal halves of the features, and with a second half whose classes are 0.6 as far apart.
HALVES = [
    Setting("Two classes", Blobs(2, 1.4), 100, "logistic"),
    Setting("Four hard classes", Blobs(4, 1.2), 200, "nb"),
    Setting("Three classes", Blobs(), 500, "nb", 5),
    Setting("Three classes", Blobs(), 1000, "logistic"),
    Setting("10 groups", Blobs(groups=10), 400, "logistic", 5),
    Setting("60 groups", Blobs(groups=60), 600, "nb"),
]
SEEDS = [
    Setting("Three classes", Blobs(), 150, "forest"),
    Setting("20 groups", Blobs(groups=20), 200, "forest", 5),
]


@cache
def bundled(name: str) -> tuple[Floats, Ints]:
    data = nd.load_dataset(name)
    return data.X.to_numpy(dtype=float), pd.factorize(data.y, sort=True)[0]


def needs(classes: list[str]) -> dict[str, Need]:
    every: dict[str, Need] = {
        "Recall 95%": nd.RecallNeed(0.95),
        "Recall 90%, with confidence": nd.RecallNeed(0.9, confidence=0.9),
        "Recall 90%, protecting a class": nd.RecallNeed(0.9, protect=(classes[-1],)),
        "Size": nd.SizeNeed(1.4),
        "Share": nd.ShareNeed(0.25),
        "Cost": nd.CostNeed(),
        "Best F1": nd.ScoreNeed("f1"),
    }
    return every | ({"Two costs": nd.TwoCostNeed(classes[1], 800, 150, 30)} if len(classes) == 2 else {})


def one_sample(setting: Setting, rng: np.random.Generator) -> list[dict[str, object]]:
    """For each need, its two intervals beside what the final model gives on new rows."""
    (X, y, groups), (new_X, new_y, _) = setting.draw(rng)
    if setting.folds:
        post, model = setting.held_out(X, y, groups), fit_model(setting.make(), X, y)
    else:
        model, row = fit_model(setting.make(), *setting.draw(rng)[0][:2]), np.arange(len(y))
        fold = (row if groups is None else groups) % 2
        proba = model.predict_proba(X)
        post = nd.Posteriors(proba, y, model.classes_, row, fold, 0 * row, groups, held_out="unseen")
    new_proba, lines = aligned_proba(model, new_X, post.classes), []
    ordered = isinstance(setting.population, Blobs) and setting.population.ordered
    for name, need in needs(post.names).items():
        choice = nd.choose(post, need, ordinal=ordered)
        sets = choice.decision.sets(new_proba)
        recall, size = (sets & (post.classes == new_y[:, None])).any(axis=1).mean(), sets.sum(axis=1).mean()
        for figure, estimate, truth in (("recall", choice.recall, recall), ("size", choice.size, size)):
            lines.append(
                {"Setting": str(setting), "Need": name, "figure": figure, "error": estimate.value - truth}
                | {"held": estimate.low <= truth <= estimate.high, "width": estimate.high - estimate.low}
            )
    return lines


def show_coverage(lines: pd.DataFrame) -> None:
    """The width needed is 3.92 root mean square errors, which only someone who knew the truth could use."""
    cells = lines.groupby(["Setting", "Need", "figure"], sort=False).agg(
        held=("held", "mean"),
        width=("width", "mean"),
        needed=("error", lambda errors: 3.92 * np.sqrt(np.square(errors).mean())),
    )
    for by in ("Need", "Setting"):
        table = []
        for name, part in cells.groupby(by, sort=False):
            line = [name]
            for _, figure in part.groupby("figure"):
                line.append(f"{figure.held.mean():.1%} ({figure.held.min():.0%})")
                line.append(f"{figure.width.mean():.3f} ({figure.needed.mean():.3f})")
            table.append(line)
        widths = "Width (needed)"
        print_table([by, "Recall held (lowest)", widths, "Size held (lowest)", widths], table)


def one_pair(setting: Setting, weaker: float | None, rng: np.random.Generator) -> list[bool]:
    """Whether a lead is clear, and whether it would be by the noise of the test rows alone.

    The rivals have half of the features each or, if ``weaker`` is None, two seeds.
    """
    assert isinstance(setting.population, Blobs)
    X, y, groups = replace(setting.population, weaker=weaker or 1).draw(setting.rows, rng)
    parts = np.hsplit(X, 2) if weaker else [X, X]
    posts = {
        name: setting.held_out(part, y, groups, int(rng.integers(2**31)))
        for name, part in zip("ab", parts, strict=True)
    }
    as_models = {name: replace(post, held_out="unseen") for name, post in posts.items()}
    return [best_of(posts).clear, best_of(as_models).clear]


def show_verdicts(pairs: int, rng: np.random.Generator, parallel: Parallel) -> None:
    def clear(setting: Setting, weaker: float | None, count: int) -> str:
        verdicts = parallel(delayed(one_pair)(setting, weaker, own) for own in rng.spawn(count))
        return "{:.1%} ({:.1%})".format(*np.mean(verdicts, axis=0))

    table = [[f"Halves: {s}", clear(s, 1, pairs), clear(s, 0.6, pairs // 3)] for s in HALVES]
    table += [[f"Two seeds: {s}", clear(s, None, pairs), ""] for s in SEEDS]
    print_table(["Rivals", "Equal: clear (by test rows alone)", "Unequal: clear (by test rows alone)"], table)


def main(samples: int = SAMPLES, n_jobs: int = -1, seed: int = 0) -> None:
    rng, parallel = np.random.default_rng(seed), Parallel(n_jobs)
    print(f"{samples} samples of each setting, and {samples * PAIRS_A_SAMPLE} of each pair of equals.\n")
    found = parallel(delayed(one_sample)(setting, own) for setting in CHOICES for own in rng.spawn(samples))
    show_coverage(pd.DataFrame([line for lines in found for line in lines]))
    show_verdicts(samples * PAIRS_A_SAMPLE, rng, parallel)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
