"""What each column of a table is for, beside the target: the group, the features, or nothing."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndcore.data.reading.columns import MAX_CATEGORIES, Column
from ndcore.data.reading.errors import Ambiguity, OptionError, counted
from ndcore.data.reading.features import COPY, TOO_MANY, copies_of_label, gives_away, unhelpful, unusable
from ndcore.data.reading.identifiers import IDENTIFIER, REPEATED_CODES, SORTED
from ndcore.data.reading.options import KINDS, ReadOptions, Role
from ndcore.data.reading.table import Table
from ndcore.data.reading.target import Outcome, whole
from ndcore.data.reading.words import Words, without_gaps

NOT_CHOSEN = "by your choice"
_FEWEST_GROUPS = 5
_TESTS = ("fold", "resample", "bootstrap", "repeat")  # tidymodels calls the column of these "id".
_DOUBTS: dict[str, tuple[str, dict[Role, str]]] = {
    SORTED: (
        "has whole numbers that all differ and follow the file's order. If it is an ID, learning from it can "
        "give the class away.",
        {"feature": "it is a measurement", "left out": "it is an ID, so leave it out"},
    ),
    REPEATED_CODES: (
        "has codes that a few rows each share. If they name patients, say, those rows belong together.",
        {"group": "it is an ID, so its rows are a group", "feature": "it is a value to learn from"},
    ),
}


@dataclass(frozen=True, eq=False)
class Roles:
    """``reasons`` has the columns that are neither target nor group: why each is left out, or "" if not."""

    reasons: dict[str, str]
    groups: pd.Series | None
    notes: tuple[str, ...]

    def named(self, target: Column) -> dict[str, Role]:
        return {target.name: "target", **({} if self.groups is None else {str(self.groups.name): "group"})}


def given_roles(table: Table, options: ReadOptions) -> dict[str, Role]:
    """The role of each column that the user has taken or left out."""
    given: dict[str, Role] = {}
    if options.features is not None:
        chosen = {table.find(key, "features").name for key in options.features}
        given = {name: "feature" if name in chosen else "left out" for name in table.names}
    return given | {table.find(key, "roles").name: role for key, role in options.roles or ()}


def given_group(table: Table, options: ReadOptions) -> Column | None:
    keys = [options.group, *(key for key, role in options.roles or () if role == "group")]
    named = [table.find(key, "group") for key in keys if key is not None]
    return named[0] if named else None


def find_roles(table: Table, outcome: Outcome, options: ReadOptions, taken: Collection[str] = ()) -> Roles:
    """The roles of all columns but those that are ``taken``, which a file of probabilities has."""
    group = given_group(table, options)
    if group is outcome.target and options.group is None:
        group = None
    if group is outcome.target:
        raise OptionError(f"The column {outcome.target.name!r} cannot be both target and group.", "group")
    given, rows, classes = given_roles(table, options), outcome.rows, outcome.labels.codes
    free = [c for c in table.columns if c is not outcome.target and c is not group and c.name not in taken]
    declared = {table.find(key, "kinds").name for key, _ in options.kinds or ()}
    reasons = {
        column.name: unusable(column)
        or (column.name not in declared and unhelpful(table, column, rows, classes))
        or ""
        for column in free
    }
    coded = [column for column in free if column.kind != "number" or not column.fractional]
    usable = [column for column in coded if reasons[column.name] in ("", IDENTIFIER, REPEATED_CODES)]
    reasons |= dict.fromkeys(copies_of_label(usable, rows, classes), COPY)
    for column in usable:
        if not reasons[column.name]:
            reasons[column.name] = gives_away(column, rows, classes) or ""

    notes = []
    if group is None:
        # A list of features leaves the IDs out of the model, but says nothing against their groups.
        spoken = {table.find(key, "roles").name for key, _ in options.roles or ()}
        spoken |= {name for name, role in given.items() if role == "feature"}
        many = [c for c in free if reasons[c.name] == TOO_MANY and any(map(str.isdigit, c.cell(0)))]
        ids = [c for c in free if (reasons[c.name] == IDENTIFIER or c in many) and c.name not in spoken]
        if group := _repeating(ids, outcome):
            del reasons[group.name]
            notes.append(f"The ID {group.name!r} repeats, so it is the group.")
    if group is not None:  # With a group, further codes are only values.
        reasons |= {name: "" for name, reason in reasons.items() if reason == REPEATED_CODES}
    for column in free:
        if column is not group and not taken:
            reasons[column.name] = _final_reason(
                column, reasons[column.name], given.get(column.name), options, declared
            )
    if not taken and all(reasons.values()):
        # Notes often give the label away, so free text is taken unasked only when there is nothing else.
        texts = [name for name, reason in reasons.items() if reason == KINDS["text"]]
        reasons |= dict.fromkeys(texts, "")
    groups = None if group is None else _read_groups(table, group, outcome, notes)
    return Roles(reasons, groups, tuple(notes))


def _final_reason(
    column: Column, reason: str, given: Role | None, options: ReadOptions, declared: Collection[str]
) -> str:
    """Why a column is not learned from, once the user's word counts; "" if it is."""
    if given in ("left out", "group"):
        return NOT_CHOSEN
    worded = column.kind == "text" and (reason == KINDS["text"] or column.name in declared)
    if given == "feature" and (fault := unusable(column)) and not worded:
        raise OptionError(
            f"The column {column.name!r} cannot be learned from ({fault}). "
            "Leave it out, or set its kind to number, to words (categories) or to text.",
            "kinds",
        )
    if given is None and reason in _DOUBTS:
        doubt, ways = _DOUBTS[reason]
        raise Ambiguity(
            f"The column {column.name!r} {doubt}",
            "roles",
            {(*(options.roles or ()), (column.name, role)): label for role, label in ways.items()},
        )
    if given is None and reason:
        return reason
    if column.kind == "words" and len(column.words.levels) > MAX_CATEGORIES:
        if given is None:
            return f"over {MAX_CATEGORIES:,} categories"
        raise OptionError(
            f"The column {column.name!r} has {len(column.words.levels):,} categories, and the limit is "
            f"{MAX_CATEGORIES:,}. Leave it out.",
            "features",
        )
    return ""


def _members(column: Column, outcome: Outcome) -> Words:
    return without_gaps(column.words).renamed(whole).take(outcome.rows)


def _repeating(ids: list[Column], outcome: Outcome) -> Column | None:
    """Of the IDs that several rows share, the one with the fewest groups: a patient rather than a visit."""
    sizes = {}
    for column in ids[:20]:
        if column.kind == "number" and pd.Index(column.numbers[outcome.rows]).is_unique:
            continue
        members = _members(column, outcome)
        if all(level.lower().startswith(_TESTS) for level in members.levels):
            continue
        counts = list(members.counts.values())
        if len(counts) >= _FEWEST_GROUPS and 1 < max(counts) <= sum(counts) / 2:
            sizes[column] = len(counts) + len(outcome.labels.codes) - sum(counts)
    return min(sizes, key=sizes.__getitem__, default=None)


def _read_groups(table: Table, column: Column, outcome: Outcome, notes: list[str]) -> pd.Series:
    groups = _members(column, outcome)
    alone = np.flatnonzero(groups.codes < 0)
    codes = groups.codes.copy()
    codes[alone] = len(groups.levels) + np.arange(len(alone))
    groups = Words(groups.levels + [f"(line {line})" for line in table.lines[outcome.rows][alone]], codes)
    if len(groups.levels) < 2:
        raise OptionError(
            f"Every row has the same {column.name!r}, and it takes at least two groups.", "group"
        )
    if len(alone):
        notes.append(f"{counted(len(alone), 'row')} had no {column.name!r}; each is a group of its own.")
    return pd.Series(groups.categorical(), name=column.name)
