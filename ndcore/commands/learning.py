"""The flags that say what to train, and the held-out probabilities that they lead to."""

import argparse
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from ndcore.commands.progress import Progress
from ndcore.commands.source import load_source
from ndcore.learners.registry import LEARNERS, estimate_seconds

if TYPE_CHECKING:
    from ndcore.data.dataset import Dataset
    from ndcore.posteriors.reading import FilePosteriors
    from ndcore.posteriors.table import Posteriors


def add_learning_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--learner",
        choices=LEARNERS,
        default="logistic",
        metavar="NAME",
        help=f"one of {', '.join(LEARNERS)}",
    )
    add("--folds", type=int, default=5, metavar="N", help="default: 5")
    add("--repeats", type=int, default=2, metavar="N", help="default: 2")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--sample", type=int, metavar="ROWS", help="train on a random sample of about this many rows")
    add("--intervals", action="store_true", help="answer with intervals of ordered classes")


def load(args: argparse.Namespace, fits: int) -> "Dataset | FilePosteriors":
    """SOURCE as the flags shape it. Says so if training ``fits`` models on it will take minutes."""
    from ndcore.data.dataset import Dataset
    from ndcore.data.reshaping import sample_rows

    source = load_source(args)
    if args.intervals and not source.ordered:
        raise ValueError("Intervals need ordered classes. Give them from lowest to highest with --order.")
    if not isinstance(source, Dataset):
        return source
    data = sample_rows(source, args.sample, args.seed) if args.sample else source
    minutes = fits * estimate_seconds(args.learner, len(data.X), data.X.shape[1], data.y.nunique()) / 60
    if minutes > 3:
        print(
            f"This takes roughly {minutes:,.0f} minutes on one core. --sample or another --learner is "
            "quicker.",
            file=sys.stderr,
        )
    # A bundled set's groups apply only on request, as in the dashboard.
    return data if args.group else replace(data, groups=None)


def held_out(args: argparse.Namespace, source: "Dataset | FilePosteriors") -> "Posteriors":
    from ndcore.data.dataset import Dataset

    if not isinstance(source, Dataset):
        print("If the model was trained on these rows, these are training scores.", file=sys.stderr)
        return source
    from ndcore.posteriors.cross_validation import cross_val_posteriors

    learning = (args.learner, source.X, source.y, args.folds, args.repeats, source.groups, args.seed)
    post = cross_val_posteriors(*learning, progress=Progress())
    if post.untrained:
        print(f"Some folds had no training row of: {', '.join(post.untrained)}.", file=sys.stderr)
    return post
