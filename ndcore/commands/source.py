"""The SOURCE argument that commands share: a bundled name or a file, and the flags for reading it."""

import argparse
import csv
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ndcore.data.reading.errors import OptionError
from ndcore.data.reading.options import KINDS, ReadOptions

if TYPE_CHECKING:
    from ndcore.analysis.source import Source
    from ndcore.data.dataset import Dataset
    from ndcore.data.reading.new_rows import NewRows
    from ndcore.posteriors.reading import FilePosteriors

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_NEW_OPTIONS = ("separator", "decimal", "encoding", "header", "sheet")


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    """Add SOURCE and the flags that say how to read it."""
    parser.add_argument("source", metavar="SOURCE", help="a file of data or probabilities, or a bundled name")
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading SOURCE", "A column is a name or a position from 0. What you do not set is detected."
    ).add_argument
    switch = argparse.BooleanOptionalAction
    add("--target", metavar="COL", help="the column of true classes (default: the last)")
    add("--features", metavar="COL,...", type=split_items, help="the columns to learn from")
    add("--group", metavar="COL", help="a column, such as the patient, whose rows stay in one fold")
    add("--order", metavar="CLASS,...", type=split_items, help="the classes from lowest to highest")
    add("--kinds", metavar="COL=KIND,...", type=split_pairs, help=f"a column's kind: {', '.join(KINDS)}")
    add("--merge-case", action=switch, help="whether labels that differ only by letter case are one class")
    add("--na-is-class", action=switch, help="whether the label NA is a class, or means no label")
    _add_table_flags(add, "--")
    add("--probabilities", action=switch, help="whether the file holds your own model's probabilities")
    add(
        "--match", metavar="COL=CLASS,...", type=split_pairs, help="the class of each column of probabilities"
    )
    add("--scale", choices=("probability", "percent", "log", "logit"), help="the scale of those columns")


def add_new_arguments(parser: argparse.ArgumentParser) -> None:
    """Add NEW, a file of rows to predict for, and the flags that say how to read it."""
    parser.add_argument("new", metavar="NEW", help="a file of new rows, with the columns of SOURCE")
    _add_table_flags(parser.add_argument_group("reading NEW").add_argument, "--new-")


def _add_table_flags(add: Any, start: str) -> None:
    add(f"{start}separator", metavar="CHAR", type=_separator, help="a character, or tab or space")
    add(f"{start}decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, . or ,")
    add(f"{start}encoding", metavar="NAME", help="such as utf-8 or cp1250")
    add(f"{start}header", metavar="LINE", type=int, help="the line of the column names from 1, or 0 for none")
    add(f"{start}sheet", metavar="NAME", help="a workbook's sheet")


def load_source(args: argparse.Namespace) -> "Dataset | FilePosteriors":
    """Read SOURCE, and say on standard error what was left out. A file comes before a bundled name."""
    from ndcore.analysis.source import build_source, holds_probabilities
    from ndcore.data.catalog import CATALOG
    from ndcore.data.reading.table import read_table
    from ndcore.posteriors.reading import PosteriorOptions

    with _naming_flags("--"):
        options = PosteriorOptions(**{f.name: getattr(args, f.name) for f in fields(PosteriorOptions)})
        path = Path(args.source).expanduser()
        if args.source in CATALOG and not path.is_file():
            return _load_bundled(args.source, options)
        if not path.exists():
            raise ValueError(
                f"There is no file {args.source!r}, and no bundled data set of that name. "
                f"Those are: {', '.join(CATALOG)}."
            )
        table = read_table(path, options)
        probabilities = (
            holds_probabilities(table, options) if args.probabilities is None else args.probabilities
        )
        source = build_source(table, options, probabilities)
    if probabilities and args.probabilities is None:
        tell(["The file holds a model's probabilities, so nothing is trained (--no-probabilities to train)."])
    tell(source.report.messages() if source.report else ())
    return source


def load_new(args: argparse.Namespace, source: "Source") -> "NewRows":
    """Read NEW in the way that SOURCE was read. With probabilities, ``X`` has one column a class."""
    from ndcore.analysis.new_cases import read_cases

    with _naming_flags("--new-"):
        options = ReadOptions(**{name: getattr(args, f"new_{name}") for name in _NEW_OPTIONS})
        new = read_cases(args.new, source, options)
    tell(f"New rows: {message}" for message in new.messages())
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
    data = build_dataset(replace(table, columns=tuple(columns)), options)
    tell(data.report.messages() if data.report else ())
    return data


def tell(messages: Iterable[str]) -> None:
    for message in messages:
        print(message, file=sys.stderr)


@contextmanager
def _naming_flags(start: str) -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        raise ValueError(error.explain(lambda option, value: _flag(start, option, value))) from None


def _flag(start: str, option: str, value: Any) -> str:
    """An option and its value as they are typed in a shell."""
    name = option.replace("_", "-")
    if isinstance(value, bool):
        return f"{start}{'' if value else 'no-'}{name}"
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
