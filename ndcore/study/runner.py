"""The paper's protocol on many data sets: in parallel, with progress, and resumable."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from ndcore.arrays import Ints
from ndcore.data.catalog import load_dataset
from ndcore.data.dataset import Dataset
from ndcore.data.folds import assign_folds
from ndcore.data.labels import encode_labels
from ndcore.data.order import content_order
from ndcore.posteriors.cross_validation import Cancelled, Progress
from ndcore.study.checkpoints import digest, fingerprint, load_fold, save_fold, software, versions
from ndcore.study.cluster import CLUSTER, check_software, cluster_folds
from ndcore.study.cluster import on_cluster as on_cluster
from ndcore.study.protocol import paper_learner, score_fold
from ndcore.study.published import dataset_kind
from ndcore.study.results import PAPER_LEARNERS, Results, stored_results


@dataclass(frozen=True, eq=False)
class _Run:
    """One learner on one data set, with the held-out rows of each fold under that fold's key."""

    data: Dataset
    codes: Ints
    learner: str
    held: Mapping[str, Ints]


def run_study(
    datasets: Sequence[Dataset],
    learners: Sequence[str] = PAPER_LEARNERS,
    folds: int = 5,
    repeats: int = 2,
    seed: int = 0,
    *,
    grouped: bool = False,
    checkpoints: Path | str | None = None,
    n_jobs: int = -1,
    progress: Progress | None = None,
    cancel: Callable[[], bool] | None = None,
) -> Results:
    """Cross-validate each learner on each data set. Folds keep groups together only if ``grouped``.

    Folds run on joblib's threads or the backend that the caller has set, or on Dask within ``on_cluster``.
    Each is saved in the folder ``checkpoints``, if given, under a key of its data, settings and software.
    ``progress(done, total)`` counts folds, and ``Cancelled`` is raised once ``cancel()`` is true.
    """
    names = [data.name for data in datasets]
    if not names or not learners or len(set(names)) < len(names):
        raise ValueError("A study needs a learner, and data sets with different names. Rename any twins.")
    settings = {"folds": folds, "repeats": repeats, "seed": seed, "grouped": grouped}
    runs = [run for data in datasets for run in _plan(data, learners, settings)]
    folder = None if checkpoints is None else Path(checkpoints)
    owners = {key: run for run in runs for key in run.held}
    finished = {key: fold for key in owners if folder and (fold := load_fold(folder, key))}
    tasks = {
        key: (run.data.X, run.codes, run.held[key], run.learner, seed)
        for key, run in owners.items()
        if key not in finished
    }

    if progress:
        progress(len(finished), len(owners))
    if client := CLUSTER.get():
        arrivals = cluster_folds(client, tasks)
    else:
        run_all = Parallel(
            n_jobs, prefer="threads", return_as="generator_unordered", batch_size=1, max_nbytes=None
        )
        arrivals = run_all(delayed(_keyed_fold)(key, software(), *task) for key, task in tasks.items())
    for key, fold in arrivals:
        try:
            finished[key] = fold
            if folder:
                save_fold(folder, key, fold)
            if progress:
                progress(len(finished), len(owners))
            if cancel and cancel():
                raise Cancelled
        except BaseException as error:
            # Thrown into the generator, it makes joblib drop the remaining folds without a warning.
            arrivals.throw(error)
    averages = tuple(_average(run, [finished[key] for key in run.held]) for run in runs)
    return Results(averages, settings, versions())


def recompute(
    name: str,
    learners: Sequence[str] = PAPER_LEARNERS,
    progress: Progress | None = None,
    cancel: Callable[[], bool] | None = None,
) -> Results:
    """A fresh run on one bundled data set, with the settings of the stored results."""
    folds, repeats, seed = (stored_results().settings[key] for key in ("folds", "repeats", "seed"))
    return run_study([load_dataset(name)], learners, folds, repeats, seed, progress=progress, cancel=cancel)


def _plan(data: Dataset, learners: Sequence[str], settings: dict[str, int]) -> list[_Run]:
    _, codes = encode_labels(data.y)
    if np.count_nonzero(np.bincount(codes) > 1) < 2:
        raise ValueError(f"{data.name} needs at least two classes with two rows or more. Check its target.")
    seed = settings["seed"]
    groups = data.groups.to_numpy() if settings["grouped"] and data.groups is not None else None
    order = content_order(data.X, data.y, groups)
    assigned = assign_folds(order, data.y, settings["folds"], settings["repeats"], groups, seed)
    held = [np.flatnonzero(of == fold) for of in assigned for fold in np.unique(of)]
    content, runs = [fingerprint(data.X, codes), software()], []
    for name in dict.fromkeys(learners):
        what = digest(content, name, paper_learner(name, seed).get_params(), seed)
        keys = {digest(what, i, rows.tolist()): rows for i, rows in enumerate(held)}
        runs.append(_Run(data, codes, name, keys))
    return runs


def _keyed_fold(key: str, expected: dict[str, str], *fold: Any) -> tuple[str, dict[str, Any]]:
    check_software(expected)
    return key, score_fold(*fold)


def _average(run: _Run, folds: list[dict[str, Any]]) -> dict[str, Any]:
    def mean(part: str, digits: int) -> dict[str, list[float]]:
        means = {key: np.mean([fold[part][key] for fold in folds], axis=0) for key in folds[0][part]}
        return {key: values.round(digits).tolist() for key, values in means.items()}

    rows, features = run.data.X.shape
    return {
        "dataset": run.data.name,
        "kind": dataset_kind(run.data.name, rows, features),
        "rows": rows,
        "features": features,
        "classes": int(run.codes.max()) + 1,
        "learner": run.learner,
        "seconds": round(float(np.mean([fold["seconds"] for fold in folds])), 3),
        "scores": mean("scores", 6),
        "curves": mean("curves", 4),
    }
