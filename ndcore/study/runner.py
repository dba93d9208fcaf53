"""The paper's protocol on many data sets: in parallel, with progress, and resumable."""

import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed, parallel_config

import ndcore
from ndcore.arrays import Ints
from ndcore.data.catalog import load_dataset
from ndcore.data.dataset import Dataset
from ndcore.data.folds import assign_folds
from ndcore.data.labels import encode_labels
from ndcore.data.order import content_order
from ndcore.posteriors.cross_validation import Cancelled
from ndcore.study.checkpoints import code_digest, digest, fingerprint, load_fold, save_fold
from ndcore.study.protocol import paper_learner, score_fold
from ndcore.study.published import dataset_kind
from ndcore.study.results import PAPER_LEARNERS, Results, stored_results

Progress = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class _Run:
    """One learner on one data set, with the held-out rows of each fold under that fold's key."""

    data: Dataset
    codes: Ints
    learner: str
    held: dict[str, Ints]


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

    Folds run on joblib threads, or on the backend that the caller has set. Each is saved in the folder
    ``checkpoints``, if given, under a key of its data, settings, code and versions, and is not run again.
    ``progress(done, total)`` counts folds, and ``Cancelled`` is raised once ``cancel()`` is true.
    """
    names = [data.name for data in datasets]
    if not names or not learners or len(set(names)) < len(names):
        raise ValueError(
            "A study needs a learner and data sets with different names. Rename or drop any twins."
        )
    versions = {"ndcore": ndcore.__version__, "python": platform.python_version()}
    versions |= {package: version(package) for package in ("numpy", "scipy", "pandas", "scikit-learn")}
    settings = {"folds": folds, "repeats": repeats, "seed": seed, "grouped": grouped}
    runs = [run for data in datasets for run in _plan(data, learners, settings, versions)]
    folder = None if checkpoints is None else Path(checkpoints)
    owners = {key: run for run in runs for key in run.held}
    finished = {key: fold for key in owners if folder and (fold := load_fold(folder, key))}
    tasks = [
        delayed(_keyed_fold)(key, run.data.X, run.codes, run.held[key], run.learner, seed)
        for key, run in owners.items()
        if key not in finished
    ]

    if progress:
        progress(len(finished), len(owners))
    parallel = Parallel(
        n_jobs, prefer="threads", return_as="generator_unordered", batch_size=1, max_nbytes=None
    )
    arrivals = parallel(tasks)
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
    return Results(
        tuple(_average(run, [finished[key] for key in run.held]) for run in runs), settings, versions
    )


def recompute(
    name: str,
    learners: Sequence[str] = PAPER_LEARNERS,
    progress: Progress | None = None,
    cancel: Callable[[], bool] | None = None,
) -> Results:
    """A fresh run on one bundled data set, with the settings of the stored results."""
    folds, repeats, seed = (stored_results().settings[key] for key in ("folds", "repeats", "seed"))
    return run_study([load_dataset(name)], learners, folds, repeats, seed, progress=progress, cancel=cancel)


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Within this block, folds run on the workers of the Dask scheduler at ``address``."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("A scheduler needs Dask. Install it with: pip install 'dask[distributed]'") from None
    try:
        client = Client(address)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from error
    with closing(client):
        if not client.nthreads():
            raise ValueError(f"The scheduler has no workers. Start some with `dask worker {address}`.")
        with parallel_config(backend="dask", client=client):
            yield


def _plan(
    data: Dataset, learners: Sequence[str], settings: dict[str, int], versions: dict[str, str]
) -> list[_Run]:
    _, codes = encode_labels(data.y)
    if np.count_nonzero(np.bincount(codes) > 1) < 2:
        raise ValueError(f"{data.name} needs at least two classes with two rows or more. Check its target.")
    seed = settings["seed"]
    groups = data.groups.to_numpy() if settings["grouped"] and data.groups is not None else None
    order = content_order(data.X, data.y, groups)
    assigned = assign_folds(order, data.y, settings["folds"], settings["repeats"], groups, seed)
    held = [np.flatnonzero(of == fold) for of in assigned for fold in np.unique(of)]
    content, runs = [fingerprint(data.X, codes), code_digest()], []
    for name in dict.fromkeys(learners):
        what = digest(content, name, paper_learner(name, seed).get_params(), seed, versions)
        runs.append(
            _Run(data, codes, name, {digest(what, i, rows.tolist()): rows for i, rows in enumerate(held)})
        )
    return runs


def _keyed_fold(key: str, *fold: Any) -> tuple[str, dict[str, Any]]:
    return key, score_fold(*fold)


def _average(run: _Run, folds: list[dict[str, Any]]) -> dict[str, Any]:
    def mean(part: str, digits: int) -> dict[str, list[float]]:
        return {
            key: np.mean([f[part][key] for f in folds], axis=0).round(digits).tolist()
            for key in folds[0][part]
        }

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
