"""How a file was read, and all that was left out of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ndcore.arrays import Ints
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import counted, listing
from ndcore.data.reading.grid import Dialect, as_text
from ndcore.data.reading.options import Kind, Role
from ndcore.data.reading.table import Table
from ndcore.data.reading.target import Outcome


@dataclass(frozen=True)
class ColumnReport:
    """``missing`` counts gaps and bad cells. ``reason`` says why the column was left out, if it was.

    ``unit`` is what followed each number, as in 12 kg or 12%.
    """

    name: str
    kind: Kind
    role: Role | None
    missing: int
    reason: str = ""
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Report:
    """``rows_left_out`` has the lines for each reason.

    ``bad_cells`` has the line, column and value of each cell that should be a number and counts as missing.
    """

    dialect: Dialect
    columns: tuple[ColumnReport, ...]
    class_counts: Mapping[str, int]
    rows_left_out: Mapping[str, Ints]
    bad_cells: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def columns_left_out(self) -> dict[str, str]:
        """The reason for each."""
        return {column.name: column.reason for column in self.columns if column.role == "left out"}

    @cached_property
    def units(self) -> dict[str, str]:
        return {column.name: column.unit for column in self.columns}

    def named(self, role: Role) -> list[str]:
        """The names of the columns in this role."""
        return [column.name for column in self.columns if column.role == role]

    def messages(self, most: int = 8) -> list[str]:
        """What the user should know, in a few sentences of plain text. Lists stop after ``most`` names."""
        by_reason = defaultdict(list)
        for name, reason in self.columns_left_out.items():
            by_reason[reason].append(name)
        columns = [
            f"Left out {counted(len(names), 'column')} ({reason}): {listing(names, most)}."
            for reason, names in by_reason.items()
        ]
        return [*columns, *describe_losses(self.rows_left_out, self.bad_cells), *self.notes]


def describe(
    table: Table,
    outcome: Outcome,
    roles: Mapping[str, Role],
    reasons: Mapping[str, str],
    class_counts: Mapping[str, int],
    notes: Iterable[str],
) -> Report:
    """The report of a reading. A column that has none of the ``roles`` is left out, for its reason."""

    def of(column: Column) -> ColumnReport:
        if column is outcome.target:
            return ColumnReport(column.name, "words", "target", len(table.lines) - len(outcome.labels.codes))
        role, unit = roles.get(column.name, "left out"), "%" if len(column.numerals.percent) else ""
        reason = reasons[column.name] if role == "left out" else ""
        return ColumnReport(
            column.name, column.kind, role, column.missing, reason, column.numerals.unit or unit
        )

    measured = [c for c in table.columns if c.kind == "number" and roles.get(c.name) == "feature"]
    bad_cells = find_bad_cells(measured, table.lines)
    if len(bad_cells):
        bad_cells = bad_cells[np.isin(bad_cells["line"], table.lines[outcome.rows])]
    columns, notes = tuple(map(of, table.columns)), (*table.notes, *notes)
    return Report(table.dialect, columns, class_counts, outcome.rows_left_out, bad_cells, notes)


def describe_losses(rows: Mapping[str, Ints], bad_cells: pd.DataFrame) -> list[str]:
    """A sentence for each kind of line that was left out, and one for the bad cells."""
    sentences = [
        f"Left out {counted(len(lines), 'line')} ({reason}): "
        f"{', '.join(map(str, lines[:5]))}{', ...' if len(lines) > 5 else '.'}"
        for reason, lines in rows.items()
    ]
    if len(bad_cells):
        cells = [
            f"{listing([value])} in {name!r} on line {line}" for line, name, value in bad_cells[:3].to_numpy()
        ]
        sentences.append(
            f"Counted {counted(len(bad_cells), 'cell')} as missing (not a number): "
            f"{', '.join(cells)}{', ...' if len(bad_cells) > 3 else '.'}"
        )
    return sentences


def find_bad_cells(columns: Iterable[Column], lines: Ints) -> pd.DataFrame:
    """The cells of these columns that are neither a number nor a gap, by line."""
    found: list[tuple[int, str, str]] = []
    for column in columns:
        if len(rows := column.numerals.bad):
            values = as_text(column.cells.take(rows)).to_pylist()
            found += [(int(line), column.name, text) for line, text in zip(lines[rows], values, strict=True)]
    return pd.DataFrame(sorted(found, key=lambda cell: cell[0]), columns=["line", "column", "value"])
