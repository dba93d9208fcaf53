"""Run the 2009 paper's protocol, and print our results beside the published ones."""

import argparse
import os
import shlex
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ndcore.commands.guards import end_with, tidy_when_killed
from ndcore.commands.progress import Progress
from ndcore.commands.source import add_reading_arguments, load_source
from ndcore.learners.registry import LEARNERS

if TYPE_CHECKING:
    from ndcore.data.dataset import Dataset

# These say where the work is done and kept, and change no result.
_PLUMBING = ("sources", "scheduler", "jobs", "checkpoints", "no_checkpoints", "output")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sources",
        metavar="SOURCE",
        nargs="*",
        help="files or bundled names (default: 14 UCI sets, 2 microarrays)",
    )
    add("--learners", metavar="NAME,...", help=f"any of {', '.join(LEARNERS)} (default: nb,svm,lr)")
    add("--folds", metavar="N", type=int, default=5, help="default: 5")
    add("--repeats", metavar="N", type=int, default=2, help="default: 2")
    add("--seed", metavar="N", type=int, default=0, help="default: 0")
    add("--output", metavar="FILE", type=Path, help="also write every number to this JSON file")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--jobs", metavar="N", type=int, help="local processes (default: one a core)")
    where("--scheduler", metavar="ADDRESS", help="run on the Dask cluster of this scheduler")
    keep = parser.add_mutually_exclusive_group().add_argument
    keep(
        "--checkpoints",
        metavar="FOLDER",
        type=Path,
        help="for finished folds (default: ~/.cache/ndcore/study)",
    )
    keep("--no-checkpoints", action="store_true", help="neither reuse nor keep finished folds")
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from joblib import parallel_config

    from ndcore.analysis.effort import folds_that_fit
    from ndcore.data.catalog import CATALOG
    from ndcore.data.writing import write_atomically
    from ndcore.study.markdown import as_markdown
    from ndcore.study.results import PAPER_LEARNERS
    from ndcore.study.runner import on_cluster, run_study

    if (args.jobs is not None and args.jobs < 1) or args.seed < 0:
        raise ValueError("--jobs must be at least 1, and --seed at least 0.")
    if args.output and (args.output.is_dir() or not args.output.parent.is_dir()):
        raise ValueError(f"--output must be a file in a folder that exists, not {args.output}.")
    sources = args.sources or [name for name, entry in CATALOG.items() if entry.kind != "other"]
    datasets = [_load(source, args) for source in sources]
    learners = [name.strip() for name in args.learners.split(",")] if args.learners else PAPER_LEARNERS
    jobs = -1 if args.scheduler else folds_that_fit(datasets, learners, args.folds, args.jobs)
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ndcore", "study")
    # joblib replaces a worker that a large forest has swollen, and warns although no work is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    local = {"backend": "loky", "initializer": end_with, "initargs": (os.getpid(),)}
    with tidy_when_killed(), on_cluster(args.scheduler) if args.scheduler else parallel_config(**local):
        results = run_study(
            datasets,
            learners,
            args.folds,
            args.repeats,
            args.seed,
            grouped=args.group is not None,
            checkpoints=None if args.no_checkpoints else args.checkpoints or default,
            n_jobs=jobs,
            progress=Progress(resumes=True),
        )
    results = replace(results, command=_command(args))
    if args.output:
        write_atomically(args.output, results.to_json())
    print(as_markdown(results))


def _load(source: str, args: argparse.Namespace) -> "Dataset":
    from ndcore.data.dataset import Dataset

    data = load_source(argparse.Namespace(**vars(args), source=source))
    if not isinstance(data, Dataset):
        raise ValueError(
            f"{source} holds probabilities, but a study trains learners. Give it a table of data."
        )
    # The published rows go by a bare name: brain.csv.gz is brain.
    return replace(data, name=Path(source).name.removesuffix(".gz").rsplit(".", 1)[0])


def _command(args: argparse.Namespace) -> str:
    """The command that gives these results again."""
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    words = ["ndcore", "study", *args.sources]
    for name, default in vars(parser.parse_args([])).items():
        value, flag = getattr(args, name), name.replace("_", "-")
        if name in _PLUMBING or value == default:
            continue
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, list):
            words += [
                f"--{flag}",
                ",".join(item if isinstance(item, str) else "=".join(item) for item in value),
            ]
        else:
            words += [f"--{flag}", str(value)]
    return shlex.join(words)
