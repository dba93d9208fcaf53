"""Say why one row gets its answer: a held-out row of SOURCE, or a row of NEW."""

import argparse

from ndcore.commands.learning import add_learning_arguments, add_need_arguments, start_analysis, stated_need
from ndcore.commands.source import add_new_arguments, add_source_arguments, load_new


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_new_arguments(parser, optional=True)
    parser.add_argument(
        "--row", type=int, required=True, metavar="N", help="the row, by its line in the file"
    )
    add_learning_arguments(parser)
    add_need_arguments(parser, "--beta 1, or that of a saved analysis")


def run(args: argparse.Namespace) -> None:
    need = stated_need(args)
    work = start_analysis(args, need, tests=need is not None or args.new is None)
    print(work.explain(None if args.new is None else load_new(args, work.source), row=args.row))
