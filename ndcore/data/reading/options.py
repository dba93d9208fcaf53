"""Every choice that the reader makes, as a value to cache on."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self, TypeAlias

from ndcore.data.reading.errors import OptionError

Kind: TypeAlias = Literal["number", "words", "date", "text", "empty"]
Role: TypeAlias = Literal["target", "group", "feature", "probability", "guess", "left out"]
Scale: TypeAlias = Literal["probability", "percent", "log", "logit", "weight"]
ColumnKey: TypeAlias = str | int

KINDS = {"number": "numbers", "words": "categories", "date": "dates or times", "text": "free text"}
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "vertical bars", " ": "spaces"}
DECIMALS = {".": "the decimal mark is a point", ",": "the decimal mark is a comma"}
SCALES = {
    "probability": "probabilities from 0 to 1",
    "percent": "percentages",
    "log": "logarithms of probabilities",
    "logit": "logits",
    "weight": "votes or scores, scaled to sum to 1",
}
TABLE_OPTIONS = ("separator", "decimal", "percent", "encoding", "header", "sheet")


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of ``read_dataset`` and ``read_posteriors``, which describe them.

    ``probabilities`` says which of the two a file is for. None lets the reader decide. Lists and mappings are
    stored as tuples, so that the options can be hashed.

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
    percent: bool | None = None
    roles: tuple[tuple[ColumnKey, Role], ...] | None = None
    probabilities: bool | None = None
    match: tuple[tuple[ColumnKey, str], ...] | None = None
    guess: ColumnKey | None = None
    scale: Scale | None = None

    def __post_init__(self) -> None:
        features = [self.features] if isinstance(self.features, str | int) else self.features
        vars(self).update(
            features=None if features is None else tuple(features),
            order=None if self.order is None else tuple(map(str, self.order)),
            kinds=tuple(dict(self.kinds or ()).items()) or None,
            roles=tuple(dict(self.roles or ()).items()) or None,
            match=tuple((key, str(label)) for key, label in dict(self.match or ()).items()) or None,
        )
        for _, kind in self.kinds or ():
            if kind not in KINDS:
                raise OptionError(f"A column's kind is one of {', '.join(KINDS)}, not {kind!r}.", "kinds")
        for _, role in self.roles or ():
            if role not in ("feature", "left out", "group"):
                raise OptionError(
                    f"A column's role is 'feature', 'left out' or 'group', not {role!r}.", "roles"
                )
        if self.scale not in (None, *SCALES):
            raise OptionError(f"There is no scale {self.scale!r}.", "scale", SCALES)
        if self.decimal not in (None, *DECIMALS):
            raise OptionError(f"{self.decimal!r} is not a decimal mark.", "decimal", DECIMALS)
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n'):
            raise OptionError(f"{self.separator!r} cannot separate columns.", "separator", SEPARATORS)
        if self.header is not None and (not isinstance(self.header, int) or self.header < 0):
            raise OptionError("The header is a line number, counted from 1, or 0 for none.", "header")

    def keywords(self) -> dict[str, Any]:
        """The options that are set, as keyword arguments."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) is not None}

    def for_table(self) -> "ReadOptions":
        """Only the options that ``read_table`` uses: while these stay the same, so does the table."""
        return ReadOptions(**{name: getattr(self, name) for name in TABLE_OPTIONS})

    def keeping(self, columns: Collection[str]) -> Self:
        """The options without those that name other columns, as after a change of the header."""

        def holds(key: ColumnKey | None) -> bool:
            return not isinstance(key, str) or key in columns

        singles = {name: None for name in ("target", "group", "guess") if not holds(getattr(self, name))}
        pairs: Mapping[str, Any] = {
            name: [pair for pair in getattr(self, name) or () if holds(pair[0])]
            for name in ("kinds", "roles", "match")
        }
        return replace(self, **singles, **pairs)
