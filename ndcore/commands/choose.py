"""Print the decision that meets a need, and what to expect from it."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ndcore.commands.learning import (
    HELD_OUT,
    add_learning_arguments,
    add_need_arguments,
    start_analysis,
    stated_need,
)
from ndcore.commands.progress import tell
from ndcore.commands.source import add_source_arguments

if TYPE_CHECKING:
    from ndcore.analysis.work import Analysis

DEFAULT_RECALL = 0.95
_WAYS = ("beta", "floors", "size", "share", "score", "costs", "miss_costs")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_learning_arguments(parser)
    add_need_arguments(parser, f"--recall {DEFAULT_RECALL}, or that of a saved analysis")
    add = parser.add_argument_group("what else to print").add_argument
    add("--by", action="append", default=[], metavar="COLUMN", help="recall and size for each of its values")
    add("--by-class", action="store_true", help="and for each true class within them")
    add("--elsewhere", metavar="COLUMN", help="a test on each of its sites in turn, or on its latest period")
    add("--compare-rules", action="store_true", help="every rule set to the need, and which is best")
    add("--report", metavar="FILE", help="also write the report, as this .html file")
    add = parser.add_argument_group("saving").add_argument
    add("--save", metavar="FILE", help="save the analysis and its model as this .ndcore file")
    add("--replace", action="store_true", help="save over another analysis of that name")
    add("--note", metavar="TEXT", help="words to save with it")
    add("--no-data", action="store_false", dest="with_data", help="leave the table out of the file")


def _further(work: "Analysis", args: argparse.Namespace) -> Iterator[str]:
    from ndcore.analysis.subgroups.words import figures_as_text, say_elsewhere, say_weak_spots
    from ndcore.scenes.compare import BY_FOLDS, rule_summary, say_contest

    yield "\n".join(say_weak_spots(work, work.weak_spots()))
    for column in args.by:
        yield figures_as_text(work.by(column, args.by_class)).to_string(index=False)
    if args.elsewhere:
        tested = work.elsewhere(args.elsewhere)
        yield f"{say_elsewhere(work, tested)}\n{figures_as_text(tested).to_string(index=False)}"
    if args.compare_rules:
        contest = work.compare_rules()
        yield f"{say_contest(contest)}\n{rule_summary(contest, contest.table).to_string(index=False)}"
        yield BY_FOLDS


def run(args: argparse.Namespace) -> None:
    from ndcore.analysis.claims import caveats
    from ndcore.analysis.saving.file import load
    from ndcore.analysis.saving.leaving_out import what_remains
    from ndcore.choosing.needs import RecallNeed
    from ndcore.scenes.choose import describe

    about_recall = args.confidence is not None or args.protect or args.targets or args.guarantee
    if about_recall and all(getattr(args, way) is None for way in ("recall", *_WAYS)):
        before = load(args.source).specification.need if str(args.source).endswith(".ndcore") else None
        args.recall = getattr(before, "recall", DEFAULT_RECALL)
    if not args.save and (args.note is not None or not args.with_data):
        raise ValueError("--note and --no-data go with --save.")
    if args.save and (Path(args.save).is_dir() or Path(args.save).suffix != ".ndcore"):
        raise ValueError(f"--save takes the name of a file that ends in .ndcore, not {args.save!r}.")
    if args.report and Path(args.report).suffix != ".html":
        raise ValueError(f"--report takes the name of a file that ends in .html, not {args.report!r}.")
    if args.by_class and not args.by:
        raise ValueError("--by-class goes with --by.")
    revising = args.save and args.with_data and Path(args.save).resolve() == Path(args.source).resolve()
    if args.save and Path(args.save).exists() and not (args.replace or revising):
        raise ValueError(f"{args.save} exists, and what it holds would be lost. Add --replace, or rename it.")
    work = start_analysis(args, stated_need(args), default=RecallNeed(DEFAULT_RECALL))
    description = "\n\n".join([describe(work), *_further(work, args)])
    if args.report:
        work.report(args.report, by=next(iter(args.by), None), elsewhere=args.elsewhere)
    tell(caveats(work, HELD_OUT))
    if args.save:
        tell([] if args.with_data else ["Without the table, the file still holds:", *what_remains(work)])
        work.save(args.save, args.with_data, args.note)
        tell([f"Saved {args.save}."])
    print(description)
