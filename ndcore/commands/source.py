"""The SOURCE argument that commands share: a bundled name or a file, and the flags for reading it."""

import argparse
import csv
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ndcore.commands.progress import tell
from ndcore.data.reading.errors import OptionError, counted
from ndcore.data.reading.options import KINDS, SCALES, TABLE_OPTIONS, ReadOptions

if TYPE_CHECKING:
    from ndcore.analysis.source import Source
    from ndcore.analysis.work import Analysis
    from ndcore.data.dataset import Dataset
    from ndcore.data.reading.new_rows import NewRows
    from ndcore.posteriors.reading import FilePosteriors

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    """Add SOURCE and the flags that say how to read it."""
    parser.add_argument(
        "source", metavar="SOURCE", help="a table, probabilities, a saved analysis or a bundled name"
    )
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading SOURCE", "A column is a name or a position from 0. What you do not set is detected."
    ).add_argument
    switch = argparse.BooleanOptionalAction
    add("--target", metavar="COL", help="the column of true classes (default: the last)")
    add("--features", metavar="COL,...", type=split_items, help="the columns to learn from")
    add(
        "--roles",
        metavar="COL=ROLE,...",
        type=split_pairs,
        help="a column's role: feature, 'left out' or group",
    )
    add("--group", metavar="COL", help="a column, such as the patient, whose rows stay in one fold")
    add("--order", metavar="CLASS,...", type=split_items, help="the classes from lowest to highest")
    add("--kinds", metavar="COL=KIND,...", type=split_pairs, help=f"a column's kind: {', '.join(KINDS)}")
    add("--merge-case", action=switch, help="whether labels that differ only by letter case are one class")
    add("--na-is-class", action=switch, help="whether the label NA is a class, or means no label")
    add_table_flags(add, "--")
    add("--probabilities", action=switch, help="whether the file holds your own model's probabilities")
    add(
        "--match", metavar="COL=CLASS,...", type=split_pairs, help="the class of each column of probabilities"
    )
    add("--scale", choices=SCALES, help="the scale of those columns")
    add("--guess", metavar="COL", help="the predicted class, where the one score is that class's")


def add_new_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    """Add NEW, a file of rows to predict for, and the flags that say how to read it."""
    parser.add_argument(
        "new",
        metavar="NEW",
        nargs="?" if optional else None,
        help="a file of new rows, with the columns of SOURCE",
    )
    add_table_flags(parser.add_argument_group("reading NEW").add_argument, "--new-")


def add_table_flags(add: Any, start: str) -> None:
    add(f"{start}separator", metavar="CHAR", type=_separator, help="a character, or tab or space")
    add(f"{start}decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, . or ,")
    percent = "whether a plain 25 among percentages means 25%%"
    add(f"{start}percent", action=argparse.BooleanOptionalAction, help=percent)
    add(f"{start}encoding", metavar="NAME", help="such as utf-8 or cp1250")
    add(f"{start}header", metavar="LINE", type=int, help="the line of the column names from 1, or 0 for none")
    add(f"{start}sheet", metavar="NAME", help="a workbook's sheet")


def load_source(args: argparse.Namespace) -> "Dataset | FilePosteriors":
    """Read SOURCE, and say on standard error what was read. A file comes before a bundled name."""
    from ndcore.analysis.account import say_reading
    from ndcore.analysis.source import build_source
    from ndcore.data.catalog import CATALOG
    from ndcore.data.reading.features import COPY
    from ndcore.data.reading.identifiers import IN_FILE_ORDER
    from ndcore.data.reading.table import read_table

    with naming_flags("--"):
        options = ReadOptions(**{f.name: getattr(args, f.name) for f in fields(ReadOptions)})
        path, source = Path(args.source).expanduser(), None
        if args.source in CATALOG and not path.is_file():
            source = _load_bundled(args.source, replace(options, probabilities=None))
        elif not path.exists():
            raise ValueError(
                f"There is no file {args.source!r}, and no bundled data set of that name. "
                f"Those are: {', '.join(CATALOG)}."
            )
        read = source or build_source(read_table(path, options), options)
    tell(say_reading(read))
    if (report := read.report) and not {COPY, IN_FILE_ORDER}.isdisjoint(report.columns_left_out.values()):
        tell(["To learn from such a column all the same, give --roles COLUMN=feature."])
    return read


def load_saved(args: argparse.Namespace) -> "Analysis | None":
    """SOURCE if it is a saved analysis, which takes no flags for reading."""
    from ndcore.analysis.account import say_reading
    from ndcore.analysis.saving.archive import is_saved

    if not (path := Path(args.source).expanduser()).is_file():
        return None
    with path.open("rb") as file:
        if not is_saved(file.read(100)) and path.suffix != ".ndcore":
            return None
    if given := [f.name for f in fields(ReadOptions) if getattr(args, f.name) is not None]:
        raise ValueError(f"A saved analysis is read already, so it takes no --{given[0].replace('_', '-')}.")
    from ndcore.analysis.saving.file import load

    work = load(path)
    tell(
        [
            f"Opened the saved analysis of {work.title}.",
            *say_reading(work.source),
            *[f"Its note: {work.note}"] * bool(work.note),
        ]
    )
    return work


def load_new(args: argparse.Namespace, source: "Source") -> "NewRows":
    """Read NEW in the way that SOURCE was read. With probabilities, ``X`` has one column a class."""
    from ndcore.analysis.new_cases import read_cases

    with naming_flags("--new-"):
        options = ReadOptions(**{name: getattr(args, f"new_{name}") for name in TABLE_OPTIONS})
        new = read_cases(args.new, source, options)
    tell(f"New rows: {message}" for message in [f"Read {counted(len(new.X), 'row')}.", *new.messages()])
    return new


def _load_bundled(name: str, options: ReadOptions) -> "Dataset":
    """A bundled set as it ships, or read afresh with the catalog's choices under those of the flags."""
    from ndcore.data.catalog import CATALOG, load_dataset
    from ndcore.data.reading.dataset import build_dataset
    from ndcore.data.reading.table import read_table

    if not options.keywords():
        return load_dataset(name)
    entry = CATALOG[name]
    table = read_table((files("ndcore.data") / "bundle" / f"{name}.csv.gz").read_bytes(), options, name=name)
    orders = {column: tuple(map(str, order)) for column, order in entry.orders.items()}
    columns = (
        replace(c, kind="words", order=orders[c.name]) if c.name in orders else c for c in table.columns
    )
    group = None if entry.group in (options.target, *(options.features or ())) else entry.group
    options = replace(options, group=options.group or group, merge_case=bool(options.merge_case))
    return build_dataset(replace(table, columns=tuple(columns)), options)


@contextmanager
def naming_flags(start: str) -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        raise ValueError(error.explain(lambda option, value: _flag(start, option, value))) from None


def _flag(start: str, option: str, value: Any) -> str:
    """An option and its value as they are typed in a shell."""
    name = option.replace("_", "-")
    if isinstance(value, bool):
        return start + name if value else f"--no-{start[2:]}{name}"
    if value is None:
        return start + name
    if isinstance(value, tuple):
        pairs = (f"{column}={label}" for column, label in value)
        value = ",".join('"' + pair.replace('"', '""') + '"' if "," in pair else pair for pair in pairs)
    return f"{start}{name} {shlex.quote({chr(9): 'tab', ' ': 'space'}.get(value, str(value)))}"


def _separator(text: str) -> str:
    return _SEPARATORS.get(text, text)


def split_items(text: str) -> list[str]:
    """A list with commas between the items, and quotation marks around an item that contains one."""
    return next(csv.reader([text], skipinitialspace=True))


def split_pairs(text: str) -> list[tuple[str, str]]:
    pairs = [item.rpartition("=") for item in split_items(text)]
    if not all(column and value for column, _, value in pairs):
        raise argparse.ArgumentTypeError(f"write each item as COLUMN=VALUE, not {text!r}")
    return [(column, value) for column, _, value in pairs]
