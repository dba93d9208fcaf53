"""Every choice that the reader makes, as a value to cache on."""

from dataclasses import dataclass, fields
from typing import Any, Literal, TypeAlias

from ndcore.data.reading.errors import OptionError

Kind: TypeAlias = Literal["number", "words", "date", "text", "empty"]
ColumnKey: TypeAlias = str | int

KINDS = {"number": "numbers", "words": "categories", "date": "dates or times", "text": "free text"}
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "vertical bars", " ": "spaces"}
DECIMALS = {".": "the decimal mark is a point", ",": "the decimal mark is a comma"}
_TABLE_FIELDS = ("separator", "decimal", "encoding", "header", "sheet")


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of ``read_dataset``, which describes them. None lets the reader decide.

    Lists and mappings are stored as tuples, so that the options can be hashed.

    >>> ReadOptions(target="class", kinds={"zip": "words"}).keywords()
    {'target': 'class', 'kinds': (('zip', 'words'),)}
    """

    target: ColumnKey | None = None
    features: tuple[ColumnKey, ...] | None = None
    group: ColumnKey | None = None
    order: tuple[str, ...] | None = None
    kinds: tuple[tuple[ColumnKey, Kind], ...] | None = None
    merge_case: bool | None = None
    na_is_class: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: int | None = None
    sheet: str | int | None = None

    def __post_init__(self) -> None:
        if self.features is not None:
            features = [self.features] if isinstance(self.features, str | int) else self.features
            object.__setattr__(self, "features", tuple(features))
        if self.order is not None:
            object.__setattr__(self, "order", tuple(str(label) for label in self.order))
        if self.kinds is not None:
            object.__setattr__(self, "kinds", tuple(dict(self.kinds).items()))
        for _, kind in self.kinds or ():
            if kind not in KINDS:
                raise OptionError(f"A column's kind is one of {', '.join(KINDS)}, not {kind!r}.", "kinds")
        if self.decimal not in (None, *DECIMALS):
            raise OptionError(f"{self.decimal!r} is not a decimal mark.", "decimal", DECIMALS)
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise OptionError(f"{self.separator!r} cannot separate columns.", "separator", SEPARATORS)
        if self.header is not None and (not isinstance(self.header, int) or self.header < 0):
            raise OptionError("The header is a line number, counted from 1, or 0 for none.", "header")

    def keywords(self) -> dict[str, Any]:
        """The options that are set, as keyword arguments."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) is not None}

    def for_table(self) -> "ReadOptions":
        """Only the options that ``read_table`` uses: while these stay the same, so does the table."""
        return ReadOptions(**{name: getattr(self, name) for name in _TABLE_FIELDS})
