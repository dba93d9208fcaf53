"""A source's bytes, and the format that they are in. Content decides, not the file's extension."""

import gzip
import io
import mmap
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from ndcore.data.reading import limits
from ndcore.data.reading.errors import OptionError

Source: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes]

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030")
SAVE_AS = "Save the table as CSV, Excel, Parquet, ARFF or libsvm."
_NOT_TABLES = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\x93NUMPY": "a NumPy array",
    rb"SQLite format 3": "a database",
    rb"\{\\rtf": "a text document",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive that must be unpacked first",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*\[)': "JSON",
}


def load_bytes(source: Source | memoryview, name: str | None) -> tuple[memoryview, str]:
    """The content, unpacked if it is gzipped, and the file's name."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        try:
            limits.check_file(size := path.stat().st_size if path.is_file() else 0)
            with path.open("rb") as file:
                # A map spares a copy of the file. Pipes and empty files have no size and cannot be mapped.
                content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)) if size else file
                return load_bytes(content, name or path.name)
        except OSError as error:
            raise ValueError(f"Cannot open {str(path)!r}: {error.strerror}. Check the path.") from None
    name = name or Path(str(getattr(source, "name", "data"))).name
    if isinstance(source, bytes | bytearray | memoryview):
        raw = memoryview(source)
    elif isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise ValueError("The source must be a path, bytes or a file opened in binary mode.")
    else:
        if source.seekable():
            source.seek(0)
        raw = memoryview(source.read(limits.MAX_FILE_BYTES + 1))
    limits.check_file(len(raw))
    return (memoryview(_gunzip(bytes(raw))) if raw[:2] == b"\x1f\x8b" else raw), name


def _gunzip(raw: bytes) -> bytes:
    # The size in the trailer is that of the last member only, and wraps at 4 GB, so count in a dry run.
    with damaged("gzip file", OSError, EOFError, zlib.error), gzip.open(io.BytesIO(raw)) as file:
        size = 0
        while block := file.read(2**22):
            size += len(block)
            limits.check_unpacked(size)
        file.seek(0)
        return file.read(size)


def binary_format(raw: bytes) -> str | None:
    """The format of a file that starts so, or None for text. Files that cannot hold a table are refused."""
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "spreadsheet"
    if raw.startswith(b"PAR1\x15"):
        return "Parquet"
    for pattern, what in _NOT_TABLES.items():
        if re.match(pattern, raw):
            raise ValueError(f"The file is {what}, not a table. {SAVE_AS}")
    return None


def as_utf8(raw: memoryview, encoding: str | None) -> tuple[memoryview, str]:
    """The text as UTF-8 with no byte-order mark, and the encoding that it was in."""
    import chardet

    plain = np.frombuffer(raw, np.uint8).max() < 128
    encoding = (
        encoding
        or chardet.detect(
            b"" if plain else _evidence(raw), include_encodings=ENCODINGS, empty_input_encoding="ascii"
        )["encoding"]
    )
    if encoding is None:
        raise OptionError(
            f"The file holds control characters, so it does not look like text. {SAVE_AS} "
            "If it is text, name its encoding, such as utf-8.",
            "encoding",
        )
    try:
        text = raw if plain and encoding in ("ascii", "utf-8") else memoryview(str(raw, encoding).encode())
    except (UnicodeError, LookupError):
        raise OptionError(f"The file is not in the encoding {encoding!r}.", "encoding") from None
    return text[3:] if text[:3] == b"\xef\xbb\xbf" else text, encoding.lower()


def _evidence(raw: memoryview) -> bytes:
    """The words with non-ASCII letters: among a table's digits, chardet would take café for Russian."""
    start = bytes(raw[: 2**14])
    if 200 * start.count(0) > len(start):
        return start  # Text with two bytes a letter cannot be cut into words.
    words = []
    for match in islice(re.finditer(rb'[\x80-\xff][^\0\t\r\n ,;"]*', raw), 2000):
        before = bytes(raw[max(match.start() - 20, 0) : match.start()])
        words.append(re.split(rb"[^A-Za-z]", before)[-1] + match[0])
    return b" ".join(dict.fromkeys(words))


@contextmanager
def damaged(what: str, *errors: type[BaseException]) -> Iterator[None]:
    """Turn a format library's errors into one message."""
    try:
        yield
    except errors as error:
        raise ValueError(
            f"This {what} cannot be read ({str(error).strip().rstrip('.')}). Save or export it again."
        ) from None
