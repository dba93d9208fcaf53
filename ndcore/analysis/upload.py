"""A file in memory as it is read and corrected, step by step."""

import hashlib
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ndcore.analysis.saving.archive import is_saved
from ndcore.analysis.source import Source
from ndcore.analysis.work import Analysis
from ndcore.data.reading import limits
from ndcore.data.reading.dataset import build_dataset
from ndcore.data.reading.options import Kind, ReadOptions, Role
from ndcore.data.reading.outputs import find_truth, holds_probabilities
from ndcore.data.reading.report import ColumnReport, Report
from ndcore.data.reading.table import Table, read_table
from ndcore.data.reading.target import default_target, read_outcome
from ndcore.posteriors.reading import FilePosteriors, build_posteriors
from ndcore.posteriors.table import HeldOut

_OF_CLASSES = ("order", "match")
_ONLY_FOR = {True: ("match", "guess", "scale"), False: ("features", "kinds")}


@dataclass(frozen=True, eq=False)
class File:
    name: str
    raw: bytes
    digest: str

    @classmethod
    def of(cls, name: str, raw: bytes) -> Self:
        return cls(name, raw, hashlib.sha256(raw).hexdigest())


@dataclass(frozen=True, eq=False)
class Upload:
    """A file, how to read it, and the ``result`` or else the ``error``.

    ``probabilities`` is the kind that it was read as, once that is known. ``held_out`` is the user's word on
    whether their model saw the rows. ``set_aside`` keeps what was said for each earlier target, and
    ``sheets`` for each earlier sheet. A ``saved`` analysis has no table to correct.
    """

    file: File
    options: ReadOptions = field(default_factory=ReadOptions)
    table: Table | None = None
    probabilities: bool | None = None
    result: Source | None = None
    saved: Analysis | None = None
    error: ValueError | None = None
    held_out: HeldOut | None = None
    set_aside: Mapping[str | None, dict[str, Any]] = field(default_factory=dict)
    sheets: Mapping[str | None, tuple[ReadOptions, HeldOut | None]] = field(default_factory=dict)

    @property
    def key(self) -> Hashable:
        return self.file.digest, self.probabilities, self.options

    @property
    def keywords(self) -> dict[str, Any]:
        """The options as ``read_dataset`` or ``read_posteriors`` takes them."""
        foreign = ("probabilities", *_ONLY_FOR[not self.probabilities])
        return {name: value for name, value in self.options.keywords().items() if name not in foreign}

    def read(self, **changes: Any) -> Self:
        """The same file read with these options changed. It is split again only if they call for that.

        Nothing that was said of one sheet holds for another.
        """
        upload = self._corrected(changes)
        try:
            if is_saved(self.file.raw) or self.file.name.endswith(".ndcore"):
                from ndcore.analysis.saving.file import load

                saved = load(self.file.raw, self.file.name)
                held_out = saved.specification.held_out or getattr(saved.source, "held_out", None)
                return replace(
                    upload,
                    saved=saved,
                    result=saved.source,
                    probabilities=not saved.has_model,
                    held_out=held_out,
                )
            upload = replace(upload, options=(options := replace(upload.options, **changes)))
            if (table := upload.table) is None or options.for_table() != self.options.for_table():
                upload = replace(upload, table=None, probabilities=None)
                table = read_table(self.file.raw, options, name=self.file.name)
                options = options if self.table is None and not self.error else options.keeping(table.names)
                upload = replace(upload, table=table, options=options)
            # Probabilities stay probabilities while their columns are sorted out.
            if not upload.probabilities or "probabilities" in changes:
                upload = replace(upload, probabilities=None)
                upload = replace(upload, probabilities=holds_probabilities(table, options))
            build = build_posteriors if upload.probabilities else build_dataset
            return replace(upload, result=build(table, options))
        except ValueError as error:
            return replace(upload, error=error.with_traceback(None))

    def _corrected(self, changes: Mapping[str, Any]) -> Self:
        """Without the result, and without the options that these changes outdate."""
        if "sheet" in changes and (self.table or self.options.sheet is not None):
            sheet = self.table.dialect.sheet if self.table else str(self.options.sheet)
            sheets = {**self.sheets, sheet: (self.options, self.held_out)}
            options, held_out = sheets.get(changes["sheet"], (ReadOptions(), None))
            return type(self)(self.file, options, held_out=held_out, sheets=sheets)
        upload, before = replace(self, result=None, error=None), self.target
        if (target := changes.get("target", before)) == before:
            return upload
        freed = [name for name in ("group", "guess") if getattr(self.options, name) == target]
        said = {name: getattr(self.options, name) for name in (*_OF_CLASSES, *freed)}
        # Until a target is known, what was said of the classes waits for it.
        restored = self.set_aside.get(target, dict.fromkeys(_OF_CLASSES) if self.result else {})
        options = replace(self.options, **{**restored, **dict.fromkeys(freed)})
        return replace(upload, options=options, set_aside={**self.set_aside, before: said})

    @property
    def report(self) -> Report | None:
        return getattr(self.result, "report", None)

    @cached_property
    def nbytes(self) -> int:
        """Roughly the memory that it takes: the file, its cells as text, and their numbers twice."""
        if self.table is None:
            return len(self.file.raw) * (8 if self.saved else 1)
        return len(self.file.raw) + sum(c.cells.nbytes + 16 * len(c.cells) for c in self.table.columns)

    @cached_property
    def target(self) -> str | None:
        """The column of true classes, as far as it is known."""
        if self.report:
            return self.report.named("target")[0]
        with suppress(ValueError):
            if self.table and self.options.target is not None:
                return self.table.find(self.options.target, "target").name
            if self.table and self.probabilities:
                return find_truth(self.table, self.options)[0].name
        asked = getattr(self.error, "option", "") == "target"
        return (
            default_target(self.table) if self.table and self.probabilities is False and not asked else None
        )

    @cached_property
    def classes(self) -> list[str]:
        if self.result:
            return self.result.names
        with suppress(ValueError):
            if self.table and self.target:
                return read_outcome(
                    self.table, self.table.find(self.target, "target"), self.options
                ).labels.levels
        return list(self.options.order or ())

    @property
    def match(self) -> dict[str, str]:
        """The class of each column of probabilities."""
        if isinstance(self.result, FilePosteriors):
            return dict(self.result.report.match)
        return {str(column): label for column, label in self.options.match or ()}

    @property
    def columns(self) -> list[ColumnReport]:
        """Each column's kind and role. While the file is not read, a role is None unless the user gave it."""
        if self.report:
            return list(self.report.columns)
        options, kinds = self.options, dict(self.options.kinds or ())
        roles: dict[Any, Role] = dict(options.roles or ()) | dict.fromkeys(self.match, "probability")
        roles |= {options.guess: "guess", options.group: "group", self.target: "target"}
        columns = self.table.columns if self.table else ()
        return [
            ColumnReport(c.name, kinds.get(c.name, c.kind), roles.get(c.name), c.missing) for c in columns
        ]

    def with_kind(self, column: str, kind: Kind) -> Self:
        return self.read(kinds=dict(self.options.kinds or ()) | {column: kind})

    def with_role(self, column: str, role: Role, label: str | None = None) -> Self:
        """The file with this column in this role. A column of probabilities is for the class ``label``."""
        options, match = self.options, self.match
        roles = {name: given for name, given in options.roles or () if name != column}
        roles = {name: given for name, given in roles.items() if not given == role == "group"}
        changes: dict[str, Any] = {
            name: None for name in ("group", "guess") if getattr(options, name) == column
        }
        if role == "target":
            return self.read(target=column)
        if role in ("group", "guess"):
            changes[role] = column
        elif role != "probability":
            roles[column] = role
        if role == "probability":
            # A class that had another column takes this one's old class. One score needs no other column.
            old = {name: match[column] for name, own in match.items() if own == label and column in match}
            rest = {name: own for name, own in match.items() if own != label and own in self.classes}
            changes |= {"match": rest | old | {column: label}, "guess": None}
        elif role == "guess" or (options.match and column in match):
            changes["match"] = {
                name: own for name, own in match.items() if name != column and role != "guess"
            }
        return self.read(roles=roles, **changes)


def open_path(path: str) -> Upload:
    """A file on this machine, read as an upload is."""
    try:
        limits.check_file((found := Path(path).expanduser()).stat().st_size)
        return Upload(File.of(found.name, found.read_bytes())).read()
    except OSError as error:
        raise ValueError(f"Cannot open {path!r}: {error.strerror}. Check the path.") from None
