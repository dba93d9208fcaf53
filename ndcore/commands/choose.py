"""Print the decision that meets a need, and what to expect from it."""

import argparse

from ndcore.commands.learning import (
    HELD_OUT,
    add_learning_arguments,
    add_need_arguments,
    start_analysis,
    stated_need,
)
from ndcore.commands.source import add_source_arguments, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_learning_arguments(parser)
    add_need_arguments(parser, "--recall 0.95")


def run(args: argparse.Namespace) -> None:
    from ndcore.analysis.claims import caveats
    from ndcore.scenes.choose import describe

    if not any(
        getattr(args, way) is not None
        for way in ("beta", "floors", "recall", "size", "share", "score", "costs")
    ):
        args.recall = 0.95
    work = start_analysis(args, stated_need(args))
    description = describe(work)
    tell(caveats(work, HELD_OUT))
    print(description)
