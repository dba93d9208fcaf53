"""A file's bytes, and the format that they are in. Content decides, not the file's extension."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias

from ndcore.data.reading import limits
from ndcore.data.reading.errors import Ambiguity, OptionError, listing

File: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes]

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030")
SAVE_AS = "Save the table as CSV, Excel, Parquet, NumPy, ARFF or libsvm."
# Among a table's digits chardet has little to go by: it takes café for Russian, and größe for Chinese.
_OTHER_ALPHABET = re.compile(rb'[\x80-\xff](?<![A-Za-z\x80-\xff].)[\x80-\xff][^\s,;"]*')
_CONFIDENT = 0.025
_NOT_TABLES = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"SQLite format 3": "a database",
    rb"\{\\rtf": "a text document",
    rb"(?s)BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{256}\0ustar": "an archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*\[)': "JSON",
}


def load_bytes(file: File, name: str | None) -> tuple[bytes, str]:
    """The content, unpacked if it is gzipped or zipped, and the file's name."""
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        try:
            with path.open("rb") as opened:
                return load_bytes(opened, name or path.name)
        except OSError as error:
            raise ValueError(f"Cannot open {str(path)!r}: {error.strerror}. Check the path.") from None
    name = name or Path(str(getattr(file, "name", "data"))).name
    if isinstance(file, bytes | bytearray | memoryview):
        raw = bytes(file)
    elif isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise ValueError("The source must be a path, bytes, a file opened in binary mode or a data frame.")
    elif file.seekable():
        limits.check_file(size := file.seek(0, os.SEEK_END))
        file.seek(0)
        raw = file.read(size or limits.MAX_UNPACKED_BYTES + 1)  # A device has no size.
    else:
        raw = file.read(limits.MAX_UNPACKED_BYTES + 1)
    limits.check_file(len(raw))
    if raw.startswith(b"PK\x03\x04"):
        raw = _unzip(raw)
    return (_gunzip(raw) if raw.startswith(b"\x1f\x8b") else raw), name


def _gunzip(raw: bytes) -> bytes:
    # The size in the trailer is that of the last member only, and wraps at 4 GB, so count in a dry run.
    with damaged("gzip file", OSError, EOFError, zlib.error), gzip.open(io.BytesIO(raw)) as file:
        size = 0
        while block := file.read(2**22):
            size += len(block)
            limits.check_unpacked(size)
        file.seek(0)
        return file.read(size)


def _are_arrays(names: list[str]) -> bool:
    return bool(names) and all(name.endswith(".npy") for name in names)


def _unzip(raw: bytes, inner: bool = False) -> bytes:
    """The one file in a zip archive. A workbook or .npz file is a zip archive too, and stays as it is."""
    faults = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError)
    with damaged("zip archive or workbook", *faults), zipfile.ZipFile(io.BytesIO(raw)) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if not {"xl/workbook.xml", "content.xml"}.isdisjoint(names) or _are_arrays(names):
            return raw
        if "analysis.json" in names:
            raise ValueError(
                "The file is a saved analysis, not a table. Open it on the Data page, or with nd.load."
            )
        # macOS and Windows add hidden files of their own.
        names = [name for name in names if name[-1] != "/" and not Path(name).name.startswith(".")]
        if len(names) != 1 or inner:
            raise ValueError(
                f"The file is an archive or a document that holds {listing(names, 4) or 'nothing'}. "
                f"It takes one table: unpack it, and choose that. {SAVE_AS}"
            )
        content = archive.read(names[0])
    return _unzip(content, inner=True) if content.startswith(b"PK\x03\x04") else content


def binary_format(raw: bytes) -> str | None:
    """The format of a file, or None for text. Files that cannot hold a table are refused."""
    zipped = raw.startswith(b"PK\x03\x04")
    if raw.startswith(b"\x93NUMPY") or (zipped and _are_arrays(zipfile.ZipFile(io.BytesIO(raw)).namelist())):
        return "NumPy"
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "spreadsheet"
    if raw.startswith(b"PAR1\x15"):
        return "Parquet"
    for pattern, what in _NOT_TABLES.items():
        if re.match(pattern, raw[:1000]):
            advice = "Unpack it first." if what == "an archive" else SAVE_AS
            raise ValueError(f"The file is {what}, not a table. {advice}")
    return None


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with no byte-order mark, and the encoding that it was in."""
    if encoding is None and raw.isascii():
        return raw, "ascii"
    encoding = encoding or _find_encoding(raw)
    try:
        return str(raw, encoding).removeprefix("\ufeff").encode(), encoding.lower()
    except (UnicodeError, LookupError):
        raise OptionError(f"The file is not in the encoding {encoding!r}.", "encoding") from None


def _find_encoding(raw: bytes) -> str:
    """chardet's answer, if it has words of another alphabet to show for it. A thin one is a question."""
    import chardet

    found = chardet.detect(raw, max_bytes=len(raw), include_encodings=ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise OptionError(
            f"The file holds control characters, so it does not look like text. {SAVE_AS} "
            "If it is text, name its encoding, such as utf-8.",
            "encoding",
        )
    if found["encoding"].startswith("utf"):
        return found["encoding"]
    if not (word := _OTHER_ALPHABET.search(raw)):
        return "cp1252"
    if found["confidence"] >= _CONFIDENT:
        return found["encoding"]
    readings = {}
    for encoding in ENCODINGS:
        with suppress(UnicodeError):
            readings[encoding] = f"it says {listing([word[0].decode(encoding)])}"
    readings.pop("utf-16", None)
    raise Ambiguity("The file's letters can be read in several encodings.", "encoding", readings)


@contextmanager
def damaged(what: str, *errors: type[BaseException], also: str = "") -> Iterator[None]:
    """Turn a format library's errors into one message."""
    try:
        yield
    except errors as error:
        fault = f"This {what} cannot be read ({str(error).strip().rstrip('.')}). {also}"
        raise ValueError(f"{fault.strip()} Save or export it again.") from None
