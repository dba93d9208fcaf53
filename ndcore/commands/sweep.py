"""Print the held-out scores at each β, as CSV."""

import argparse
import sys

from ndcore.commands.learning import HELD_OUT, add_learning_arguments, start_analysis
from ndcore.commands.progress import tell
from ndcore.commands.source import add_source_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_learning_arguments(parser)
    parser.add_argument("--betas", metavar="B,...", help="default: 0 to 4 in steps of 0.05")


def run(args: argparse.Namespace) -> None:
    from ndcore.analysis.claims import caveats
    from ndcore.sets.beta import check_beta

    betas = check_beta(args.betas.split(",")) if args.betas else None
    work = start_analysis(args)
    table = work.sweep(betas)
    tell(caveats(work, HELD_OUT))
    table.round(dict.fromkeys(table.columns[1:], 6)).to_csv(sys.stdout, index=False, lineterminator="\n")
