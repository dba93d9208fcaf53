"""Check a saved decision on later rows. The exit status is 1 if recall is below the target."""

import argparse
from contextlib import suppress
from pathlib import Path

from ndcore.commands.progress import tell
from ndcore.commands.source import add_table_flags, naming_flags
from ndcore.data.reading.options import TABLE_OPTIONS, ReadOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a saved analysis")
    add("new", metavar="LABELLED", nargs="*", help="files of later rows, with their true classes if known")
    add("--save", action="store_true", help="keep these rows in FILE, so that later checks add to them")
    reading = parser.add_argument_group("reading LABELLED").add_argument
    reading("--target", metavar="COL", help="the column of true classes (default: as in training)")
    add_table_flags(reading, "--")


def run(args: argparse.Namespace) -> int:
    from ndcore.analysis.checking.batch import read_batch
    from ndcore.analysis.checking.check import check_batches
    from ndcore.analysis.claims import say_in_use
    from ndcore.analysis.effort import require_room_to_answer
    from ndcore.analysis.saving.file import load

    work, batches = load(args.file), []
    for path in args.new:
        try:
            with naming_flags("--"):
                options = ReadOptions(
                    target=args.target, **{name: getattr(args, name) for name in TABLE_OPTIONS}
                )
                batches.append(read_batch(Path(path), work.source, options))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    require_room_to_answer(sum(len(batch.X) for batch in batches), len(work.names))
    check = check_batches(work, [*work.checked, *batches])
    tell([say_in_use(work), f"Checked: {', '.join(batch.name for batch in check.batches)}."])
    if args.save:
        work.save(args.file, check=check)
        tell([f"{args.file} now holds these rows, with their IDs and true classes."])
    with suppress(BrokenPipeError):  # The status must tell the verdict even if nobody reads it.
        print(check)
    return int(check.verdict == "below")
