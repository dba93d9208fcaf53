"""Print the set of classes for each new row, as CSV."""

import argparse
import sys

from ndcore.commands.learning import (
    HELD_OUT,
    add_learning_arguments,
    add_need_arguments,
    start_analysis,
    stated_need,
)
from ndcore.commands.progress import tell
from ndcore.commands.source import add_new_arguments, add_source_arguments, load_new


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_new_arguments(parser)
    add_learning_arguments(parser)
    add_need_arguments(parser, "--beta 1, or that of a saved analysis")


def run(args: argparse.Namespace) -> None:
    from ndcore.analysis.claims import caveats, say_in_use
    from ndcore.analysis.effort import require_room_to_answer
    from ndcore.export.tables import csv_parts

    need = stated_need(args)
    work = start_analysis(args, need, tests=need is not None)
    new = load_new(args, work.source)
    require_room_to_answer(len(new.X), len(work.names))
    tested = need or work.stored
    tell(filter(None, [say_in_use(work), work.obstacle, *(caveats(work, HELD_OUT) if tested else ())]))
    sys.stdout.writelines(csv_parts(work.predict(new)))
