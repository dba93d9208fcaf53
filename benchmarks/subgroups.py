"""Weak spots and the next measurement: how often they are right.

Run as ``python -m benchmarks.subgroups``.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import ndcore as nd
from benchmarks.timing import best_times, print_table, show_time
from ndcore.analysis.subgroups.weak_spots import find_weak_spots
from ndcore.arrays import Bools, Floats, Ints

ROWS, TABLES = 2000, 500
WEAK: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "One site of four": lambda table: table["site"] == "C",
    "The top quarter of a number": lambda table: table["x0"] > table["x0"].quantile(0.75),
    "A pair of columns": lambda table: (table["sex"] == "f") & (table["x1"] > table["x1"].median()),
}


def patients(rng: np.random.Generator, rows: int = ROWS) -> pd.DataFrame:
    """Ten numbers, four sites and two sexes."""
    table = pd.DataFrame(rng.normal(size=(rows, 10))).add_prefix("x")
    return table.assign(site=rng.choice(list("ABCD"), rows), sex=rng.choice(list("fm"), rows))


def spots_of(table: pd.DataFrame, hit: Bools, groups: Ints | None = None) -> pd.DataFrame:
    rows = np.arange(len(table))
    post = nd.Posteriors(
        np.column_stack([hit, ~hit]) * 1.0, 0 * rows, np.array(["a", "b"]), rows, 0 * rows, 0 * rows, groups
    )
    return find_weak_spots(table, post, post.proba > 0, rows, None)


def false_alarm(seed: int, recall: float, rows: int = ROWS, group_size: int = 1) -> bool:
    """No column matters. The rows of a group share their columns, and a recall of their own."""
    rng, group = np.random.default_rng(seed), np.arange(rows) // group_size
    own = rng.beta(4 * recall, 4 * (1 - recall), rows)[group]
    table = patients(rng, rows).iloc[group]
    return len(spots_of(table, rng.random(rows) < own, group if group_size > 1 else None)) > 0


def is_found(seed: int, recall: float, kind: str) -> bool:
    """Whether a spot is named that lies at least half in the weak quarter, and holds at least half of it."""
    rng = np.random.default_rng(seed)
    weak = WEAK[kind](table := patients(rng)).to_numpy()
    spots = spots_of(table, rng.random(ROWS) < recall - 0.1 * weak)
    return any(
        weak[lines].mean() >= 0.45 and weak[lines].sum() >= 0.45 * weak.sum() for lines in spots["lines"]
    )


def settled(name: str, learner: str = "logistic", cases: int = 150, hidden: int = 4) -> Floats:
    """Of rows left unsure by hidden values, the share that the suggested, a random and the best settle."""
    data, rng = nd.load_dataset(name), np.random.default_rng(0)
    order = rng.permutation(len(data.y))
    train, new = order[len(order) // 2 :][:3000], data.X.iloc[order[: len(order) // 2]]
    work, outcomes = (
        nd.analyse(nd.Dataset(data.X.iloc[train], data.y.iloc[train]), learner, beta=2, folds=2),
        list[Floats](),
    )
    for row in range(len(new)):
        gaps = new.columns[rng.choice(new.shape[1], min(hidden, new.shape[1] // 2), replace=False)]
        versions = new.iloc[[row] * (len(gaps) + 1)].reset_index(drop=True)
        for version, shown in enumerate([*gaps, None]):
            versions.loc[version, gaps.drop(shown, errors="ignore")] = np.nan
        *single, already = work.decision.sets(work.probabilities(versions)).sum(axis=1) == 1
        if not already:
            suggested = work.explain(versions.iloc[[-1]]).settling.index[0]
            outcomes.append(np.array([single[list(gaps).index(suggested)], np.mean(single), max(single)]))
        if len(outcomes) == cases:
            break
    return np.mean(outcomes, axis=0)


def main() -> None:
    def rate(trial: Callable[[int], bool], first: int = 1000) -> str:
        return f"{np.mean([trial(seed) for seed in range(first, first + TABLES)]):.1%}"

    recalls = (0.95, 0.9, 0.8)
    lines = [
        [title, *(rate(partial(false_alarm, recall=q, **knobs)) for q in recalls)]
        for title, knobs in (
            ("Nothing: false alarms", {}),
            ("Nothing, in 300 rows", {"rows": 300}),
            ("Nothing, in groups of 20", {"group_size": 20}),
        )
    ]
    lines += [
        [f"{kind}: found", *(rate(partial(is_found, recall=q, kind=kind)) for q in recalls)] for kind in WEAK
    ]
    print_table(["What is 10 points lower", *(f"Others at {q:.0%}" for q in recalls)], lines)
    sets = [
        ("vehicle", "logistic"),
        ("image", "forest"),
        ("waveform", "logistic"),
        ("car", "nb"),
        ("wine_quality", "boosting"),
    ]
    print_table(
        ["Data", "Learner", "Suggested", "At random", "Best possible"],
        [[*each, *(f"{share:.0%}" for share in settled(*each))] for each in sets],
    )
    lines = []
    for name in ("vehicle", "letter", "srbct"):
        work = nd.analyse(data := nd.load_dataset(name), need=nd.RecallNeed(0.95), folds=3)
        column = data.X.columns[0]
        jobs = [partial(work.by, column), partial(work.explain, data.X.iloc[[0]])]
        jobs.append(partial(find_weak_spots, data.X, work.post, work.sets, work.lines, None))
        lines.append([name, *map(show_time, best_times(*jobs, rounds=2))])
    print_table(["Data", "`by`", "`explain`", "`weak_spots`"], lines)


if __name__ == "__main__":
    main()
