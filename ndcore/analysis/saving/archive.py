"""The zip of a saved analysis, and its entries, each of which is checked as it is read."""

import io
import json
import math
import zipfile
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ndcore.arrays import Floats, Ints
from ndcore.data.reading.limits import MAX_UNPACKED_BYTES

T = TypeVar("T")
INDEX = "analysis.json"
FORMAT = 2
MAX_INDEX_BYTES = 2**26
_MOST_MEMBERS = 60_000
_TOO_LARGE = "Unpacked, the saved analysis takes more than the limit of 1 GB."


class Damage(ValueError):
    """What is wrong with a file, as the end of a sentence."""


class Refusal(ValueError):
    """Why a file that may be sound is not opened."""


class Writer:
    """Collects the members. An entry names each of its arrays and tables by its place in the archive."""

    def __init__(self) -> None:
        self._members: dict[str, bytes] = {}

    def add(self, suffix: str, content: bytes) -> str:
        self._members[name := f"parts/{len(self._members)}.{suffix}"] = content
        return name

    def array(self, values: NDArray[Any]) -> str:
        """Whole numbers are stored in the narrowest type that holds them."""
        if values.dtype.kind in "iu" and values.size and values.min() >= 0:
            values = values.astype(np.min_scalar_type(values.max()))
        np.save(file := io.BytesIO(), values, allow_pickle=False)
        return self.add("npy", file.getvalue())

    def archive(self, index: Mapping[str, Any]) -> bytes:
        text = json.dumps({"format": FORMAT, **index}, ensure_ascii=False, allow_nan=False, indent=1).encode()
        members = {INDEX: text, **self._members}
        if sum(map(len, members.values())) > MAX_UNPACKED_BYTES or len(text) > MAX_INDEX_BYTES:
            raise ValueError(f"{_TOO_LARGE} Leave the table out, or use a sample or another learner.")
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in members.items():
                archive.writestr(name, content, zipfile.ZIP_STORED if name.endswith("parquet") else None)
        return file.getvalue()


def plain_number(value: float) -> float | str:
    """JSON has no infinity, so that is the text "inf"."""
    return float(value) if math.isfinite(value) else str(float(value))


def is_saved(start: bytes) -> bool:
    """Whether a file that starts so is a saved analysis, whose first member is its index."""
    return start[:4] == b"PK\x03\x04" and start[30 : 30 + len(INDEX)] == INDEX.encode()


class _Members:
    """Each member can be taken once, so that a small file cannot ask for much memory."""

    def __init__(self, raw: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(raw))
        self._unread = {member.filename: member for member in self._archive.infolist()}
        self._spent = 0
        self.spend(sum(member.file_size for member in self._unread.values()))
        methods = {member.compress_type for member in self._unread.values()}
        if len(self._unread) > _MOST_MEMBERS or methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise Damage("it is packed in another way")
        if INDEX in self._unread and self._unread[INDEX].file_size > MAX_INDEX_BYTES:
            raise Damage("its index is too large")

    def spend(self, size: int, most: int = MAX_UNPACKED_BYTES) -> None:
        self._spent += size
        if self._spent > most:
            raise Refusal(_TOO_LARGE)

    def take(self, name: str) -> bytes:
        if (member := self._unread.pop(name, None)) is None:
            raise Damage(f"its part {name[:40]!r} is missing")
        with self._archive.open(member) as file:
            content = file.read(member.file_size)
            file.read(1)  # Reaching the end checks the CRC.
        return content


def open_index(raw: bytes) -> "Entry":
    members = _Members(raw)
    index = Entry(json.loads(members.take(INDEX)), members, "the index")
    if (version := index.whole("format", 1)) > FORMAT:
        raise Refusal(
            f"This analysis was saved in format {version} by a newer ndcore, and this one reads up to format "
            f"{FORMAT}. Upgrade ndcore."
        )
    return index


class Entry:
    """One JSON object of the index. Each getter refuses a value of another type, shape or range."""

    def __init__(self, fields: object, members: _Members, name: str) -> None:
        if not isinstance(fields, dict):
            raise Damage(f"{name} is not an entry")
        self._fields, self._members, self._name = fields, members, name

    def require(self, holds: object, field: str) -> None:
        if not holds:
            raise Damage(f"{field!r} of {self._name} is not valid")

    def has(self, field: str) -> bool:
        return self._fields.get(field) is not None

    def get(self, field: str, *kinds: type) -> Any:
        value = self._fields.get(field)
        self.require(type(value) in kinds, field)
        return value

    def kind(self, known: Mapping[str, T]) -> T:
        """What ``known`` has for this entry's tag."""
        if (tag := self.text("kind")) not in known:
            raise Refusal(
                f"This analysis has a part of the kind {tag[:40]!r}, which this ndcore does not know. "
                "It is damaged, or was saved by a newer ndcore."
            )
        return known[tag]

    def text(self, field: str) -> str:
        text: str = self.get(field, str)
        self.require(text.encode(errors="replace").decode() == text, field)
        return text

    def text_or_none(self, field: str) -> str | None:
        return self.text(field) if self.has(field) else None

    def one_of(self, field: str, allowed: Collection[Any]) -> Any:
        self.require((value := self.get(field, str, type(None))) in allowed, field)
        return value

    def flag(self, field: str) -> bool:
        return bool(self.get(field, bool))

    def whole(self, field: str, least: int = 0, most: int = 2**63 - 1) -> int:
        self.require(least <= (value := self.get(field, int)) <= most, field)
        return int(value)

    def number(self, field: str, least: float = -math.inf, most: float = math.inf) -> float:
        value = self.get(field, int, float, str)
        self.require(
            (not isinstance(value, str) or value in ("inf", "-inf")) and least <= float(value) <= most, field
        )
        return float(value)

    def listed(self, field: str, *kinds: type) -> list[Any]:
        self.require(all(type(value) in kinds for value in self.get(field, list)), field)
        return list(self._fields[field])

    def mapping(self, field: str, *kinds: type) -> dict[str, Any]:
        self.require(all(type(value) in kinds for value in self.get(field, dict).values()), field)
        return dict(self._fields[field])

    def entry(self, field: str) -> "Entry":
        return Entry(self._fields.get(field), self._members, repr(field))

    def entries(self, field: str) -> list["Entry"]:
        return [Entry(each, self._members, repr(field)) for each in self.get(field, list)]

    def part(self, field: str) -> bytes:
        return self._members.take(self.text(field))

    def spend(self, size: int) -> None:
        """Count memory that a part takes beyond its own size, such as that of a packed table."""
        self._members.spend(size, 4 * MAX_UNPACKED_BYTES)

    def _array(self, field: str, kinds: str, shape: tuple[int | None, ...]) -> NDArray[Any]:
        file = io.BytesIO(content := self.part(field))
        self.require(np.lib.format.read_magic(file) == (1, 0), field)
        found, by_columns, dtype = np.lib.format.read_array_header_1_0(file)
        fits = len(found) == len(shape) and all(
            want in (None, size) for size, want in zip(found, shape, strict=True)
        )
        sized = min(found, default=0) >= 0 and math.prod(found) * dtype.itemsize == len(content) - file.tell()
        self.require(fits and sized and dtype.kind in kinds and max(found, default=0) < 2**31, field)
        return np.frombuffer(content, dtype, offset=file.tell()).reshape(
            found, order="F" if by_columns else "C"
        )

    def floats(self, field: str, *shape: int | None, finite: bool = True) -> Floats:
        """An array of this shape, in which None stands for any length."""
        values = self._array(field, "f", shape)
        self.require(values.itemsize in (4, 8) and (not finite or np.isfinite(values).all()), field)
        return values.astype(values.dtype.newbyteorder("="), order="K")

    def ints(self, field: str, *shape: int | None, below: int = 2**62) -> Ints:
        values = self._array(field, "iu", shape)
        self.require(not values.size or (values.min() >= 0 and int(values.max()) < below), field)
        self.spend(8 * values.size)
        return values.astype(np.intp, order="K")
