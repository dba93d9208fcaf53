"""The text formats that are not delimited: ARFF and libsvm."""

import io
import re
import shlex
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ndcore.data.reading import limits
from ndcore.data.reading.errors import counted, listing
from ndcore.data.reading.files import damaged
from ndcore.data.reading.grid import Dialect, Grid, Row, collect

LIBSVM_TARGET = "label"
_LIBSVM_LINE = re.compile(rb"[-+.\deE]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)*")


def text_format(text: bytes) -> str:
    """Which format UTF-8 text is in."""
    said = (line for line in map(bytes.strip, io.BytesIO(text)) if line and not line.startswith(b"%"))
    if next(said, b"")[:10].lower().split()[:1] == [b"@relation"]:
        return "ARFF"
    lines = [line.partition(b"#")[0].strip() for line in text[: 2**16].splitlines()[:50]]
    lines = [line if len(line) < 500 else line[:500].rpartition(b" ")[0] for line in lines if line]
    if len(text) > 2**16 and len(lines) > 1:
        lines.pop()
    if any(b":" in line for line in lines) and all(map(_LIBSVM_LINE.fullmatch, lines)):
        return "libsvm"
    return "delimited text"


def _fault(line: int, what: str) -> ValueError:
    return ValueError(f"This ARFF file has a fault on line {line} ({what}). Correct it there.")


def _arff_lines(text: bytes) -> Iterator[Row]:
    """The words of each line that has any, split as Weka splits them."""
    for number, line in enumerate(io.StringIO(text.decode(), newline=None), start=1):
        if set(line).isdisjoint("'\"{}% \t"):
            words = line.strip().split(",")
        else:
            lexer = shlex.shlex(line, posix=True, punctuation_chars="{}")
            lexer.whitespace_split, lexer.whitespace = True, ", \t\n"
            lexer.commenters, lexer.escapedquotes = "%", "'\""
            try:
                words = list(lexer)
            except ValueError:
                raise _fault(number, "a quotation mark is not closed") from None
        if any(words):
            yield number, words


def read_arff(text: bytes, encoding: str) -> Grid:
    lines, names, nominal, weighted = _arff_lines(text), list[str](), dict[int, list[str]](), list[int]()
    for number, (keyword, *words) in lines:
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute":
            if len(words) < 2 or words[1].lower() == "relational":
                raise _fault(number, "an attribute needs a name and a plain type")
            if words[1] == "{":
                nominal[len(names)] = words[2:-1]
            names.append(words[0])
    limits.check_shape(1, width := max(len(names), 1))
    # What a sparse row does not write is 0, or the first of the categories.
    zeros = [(nominal.get(j) or ["0"])[0] for j in range(width)]
    allowed = {j: {*levels, "?", ""} for j, levels in nominal.items()}

    def case(number: int, words: list[str]) -> Row:
        if words[-3:-2] == ["{"] and len(words) > 3:
            weighted.append(number)
            words = words[:-3]
        if words[0] in ("{", "{}"):
            given = dict(zip(words[1:-1:2], words[2:-1:2], strict=False))
            words = [given.pop(str(j), zero) for j, zero in enumerate(zeros)] + list(given)
        if len(words) != width:
            raise _fault(number, f"{counted(len(words), 'value')} for {counted(width, 'attribute')}")
        if undeclared := [words[j] for j, levels in allowed.items() if words[j] not in levels]:
            raise _fault(number, f"{listing(undeclared)} is not declared")
        return number, ["" if word == "?" else word for word in words]

    cells, at = collect((case(*line) for line in lines), width)
    notes = (f"The weights of {counted(len(weighted), 'row')} are not used.",) * bool(weighted)
    dialect, categories = Dialect("ARFF", encoding=encoding), dict.fromkeys(nominal, ())
    return Grid(dialect, names, cells, at, categories=categories, notes=notes, native=range(width))


def read_libsvm(text: bytes, encoding: str) -> Grid:
    from sklearn.datasets import load_svmlight_file

    lines = text.splitlines()
    starts = {i: line.partition(b"#")[0].split(None, 1)[:1] for i, line in enumerate(lines, start=1)}
    labels = {i: start[0].decode() for i, start in starts.items() if start}
    with damaged("libsvm file", ValueError, OverflowError):
        # Columns are named by the file's own indices, so that new rows line up whichever indices they use.
        sparse, _ = load_svmlight_file(io.BytesIO(b"\n".join(lines)), zero_based=True)
    first = 0 if (sparse.indices == 0).any() else 1
    limits.check_shape(sparse.shape[0], sparse.shape[1] - first + 1)
    dense = sparse.toarray(order="F")
    return Grid(
        Dialect("libsvm", encoding=encoding),
        [LIBSVM_TARGET, *(f"feature_{j}" for j in range(first, dense.shape[1]))],
        [pa.array(labels.values(), pa.string()), *(pa.array(column) for column in dense.T[first:])],
        np.array(list(labels), dtype=np.intp),
        native=range(dense.shape[1] + 1),
    )
