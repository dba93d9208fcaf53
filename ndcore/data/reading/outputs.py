"""Whether a table holds a model's outputs, and which of its columns holds the true class."""

from contextlib import suppress

import numpy as np

from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import Ambiguity, OptionError, listing
from ndcore.data.reading.evidence import FEW_ROWS, Evidence, Finding, says_truth
from ndcore.data.reading.identifiers import identifier_reason
from ndcore.data.reading.match import (
    GUESSED,
    Match,
    by_names,
    by_position,
    given_match,
    positive_class,
    says_probability,
    says_score,
)
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.roles import given_group, given_roles
from ndcore.data.reading.sample import Sample
from ndcore.data.reading.spelling import names_classes, says_guess
from ndcore.data.reading.table import Table
from ndcore.data.reading.target import default_target, read_outcome, target_candidates

CONTENTS = {True: "it holds a model's probabilities", False: "it is a table to learn from"}
_LENIENT = ReadOptions(merge_case=False, na_is_class=False)
_JUDGED_ROWS, _JUDGED_TARGETS, _WIDEST = 2_000, 60, 2_100


def _free_columns(table: Table, options: ReadOptions) -> list[Column]:
    group, given = given_group(table, options), given_roles(table, options)
    return [c for c in table.columns if c is not group and given.get(c.name) != "left out"]


def _number_columns(table: Table, options: ReadOptions) -> list[Column]:
    """The columns that could be a model's outputs."""
    one_class, first = np.zeros(len(table.lines), dtype=np.intp), table.columns[0]
    numeric = (column for column in _free_columns(table, options) if column.kind == "number")
    return [c for c in numeric if not identifier_reason(c, slice(None), one_class, c is first)]


def _label_columns(table: Table, free: list[Column]) -> list[Column]:
    """The columns that could hold labels, those named as the truth or a guess first."""
    found = [table.find(name, "target") for name in target_candidates(table)]
    found += [column for column in free if column.kind == "words" and len(table.lines) < 50]
    # Many numbered classes pass for a measurement, except beside a column of fractions for each.
    whole = [c for c in free if c.kind == "number" and not (c.numbers[:100] % 1 > 0).any()]
    fractions = len(free) - len(whole)
    if fractions > 20:
        edges = whole if len(whole) <= 10 else whole[:5] + whole[-5:]
        found += [column for column in edges if len(np.unique(column.numbers)) <= 2 * fractions]
    found = [c for c in found if c in free and (c.kind == "words" or not c.fractional)]
    return sorted(found, key=lambda column: not (says_truth(column.name) or says_guess(column.name)))


def find_outputs(table: Table, options: ReadOptions) -> dict[Column, Finding | None]:
    """Each column that could hold the true class, and the signs of a model's outputs for it."""
    free = _free_columns(table, options)
    given = [] if options.target is None else [table.find(options.target, "target")]
    few = _label_columns(table, free)
    judged, classes, labels = np.arange(0, len(table.lines), len(table.lines) // _JUDGED_ROWS + 1), {}, {}
    for column in list(dict.fromkeys([*given, *few]))[:_JUDGED_TARGETS]:
        with suppress(OptionError):
            outcome, codes = read_outcome(table, column, _LENIENT), np.full(len(table.lines), -1)
            classes[column], codes[outcome.rows] = outcome.labels.levels, outcome.labels.codes
            labels[column] = np.array([*classes[column], None], dtype=object)[codes[judged]]
    numbers = [column for column in _number_columns(table, options) if column not in given]
    sample = Sample(judged, numbers, labels, sum(column.kind == "words" for column in free))
    targets = [target for target in given or labels if len(classes.get(target, ())) > 1]
    return {target: Evidence(sample, target, classes[target]).find() for target in targets}


def holds_probabilities(table: Table, options: ReadOptions | None = None) -> bool:
    """Whether a table is a model's outputs rather than data to learn from. In doubt, it asks."""
    options = options or ReadOptions()
    if options.probabilities is not None or options.match or options.scale or options.guess is not None:
        return options.probabilities is not False
    if options.features is not None or len(table.columns) > _WIDEST:
        return False
    labelled = find_outputs(table, options)
    findings = {column: found for column, found in labelled.items() if found}
    if any(not found.doubt for found in findings.values()):
        return True
    for column, found in findings.items():
        meant = options.target is not None or column.name == default_target(table) or says_truth(column.name)
        if found.informative or meant:
            raise Ambiguity(f"{found.doubt} Which kind of file is this?", "probabilities", CONTENTS)
    # The true class or one class's column may be missing: better to say so than to learn from the others.
    scores = [c for c in _number_columns(table, options) if says_score(c.name) and len(c.name) > 5]
    if labelled and all(says_guess(column.name) for column in labelled) and options.target is None:
        return bool(scores)
    named = [column.numbers for column in scores if says_probability(column.name)]
    return len(named) > 1 and bool(np.mean(np.abs(sum(named) - 0.5) <= 0.55) > 0.9)


def find_truth(table: Table, options: ReadOptions) -> tuple[Column, Finding | None]:
    """The column of true classes, which is not the model's own guess unless the user says so."""
    findings = find_outputs(table, options)
    if options.target is not None:
        return (target := table.find(options.target, "target")), findings.get(target)
    found = {column: finding for column, finding in findings.items() if finding}
    guess = None if options.guess is None else table.find(options.guess, "guess")
    columns = _likely_truths([c for c in findings if not says_guess(c.name) and c is not guess], found)
    echoes = [c for c in columns if c in found and found[c].echo and not says_truth(c.name)]
    if len(columns) == 1 and not echoes:
        column, finding = columns[0], found.get(columns[0])
        told = says_truth(column.name) or names_classes(column.name) or len(table.lines) < FEW_ROWS
        if told or not finding or finding.informative or finding.match.in_words:
            return column, finding
        cause = f"The true class may be missing: the model's outputs do not go with {column.name!r}."
        raise Ambiguity(cause, "target", {column.name: "it is the true class"})
    if not columns:
        named = [column.name for column in findings if says_guess(column.name)]
        guesses = f" {listing(named)} is the model's guess." if named else ""
        cause = f"The true class is missing: no column looks like it.{guesses} Add it, or choose it."
        raise OptionError(cause, "target")
    echo = "always the likeliest class, so probably the model's guess"
    columns = sorted(
        dict.fromkeys([*columns, *(c for c in found if echoes and not says_guess(c.name))]),
        key=echoes.__contains__,
    )
    choices = {c.name: echo if c in echoes else listing(c.words.levels, 3) for c in columns}
    if len(columns) == 1:
        cause = f"The column {columns[0].name!r} is {echo}. If it is, the true class is missing: add it."
        raise Ambiguity(cause, "target", {columns[0].name: "it is the true class"})
    raise Ambiguity(f"Several columns could hold the true class: {listing(choices, 4)}.", "target", choices)


def _likely_truths(columns: list[Column], found: dict[Column, Finding]) -> list[Column]:
    """Those of the columns that have the strongest kind of sign that any has."""
    matched = [column for column in columns if column in found]
    if found.keys() - set(columns):  # Outputs that match a guess would match the truth too.
        columns = [c for c in columns if c in found or says_truth(c.name) or names_classes(c.name)]
    likely = (
        [column for column in matched if says_truth(column.name) and found[column].informative]
        or [column for column in matched if found[column].match.in_words and not found[column].rivals]
        or [column for column in columns if says_truth(column.name)]
        or [column for column in matched if found[column].informative]
        or matched
        or columns
    )
    if any(found[column].echo or found[column].match.guess for column in likely if column in found):
        return likely  # Tools call their guess "label" or "class" too.
    return [column for column in likely if names_classes(column.name)] or likely


def find_match(
    table: Table, options: ReadOptions, target: Column, labels: list[str], found: Finding | None
) -> Match:
    """The match that the user gave or the content shows. Else names and the count of columns tell."""
    numbers = [column for column in _number_columns(table, options) if column is not target]
    named = next(iter(by_names(numbers, labels)), None)
    measured = [column for column in numbers if column.fractional] or numbers
    scored = [c for c in measured if says_probability(c.name)] or [c for c in measured if says_score(c.name)]
    pairs = {table.find(key, "match").name: label for key, label in options.match or ()}
    if options.guess is not None:
        scores = list(pairs or (found.match.classes if found and found.match.guess else ()))
        if len(scores := scores or [column.name for column in scored or measured]) != 1:
            raise OptionError("A guess takes one column of scores. Leave the others out.", "roles")
        return Match({scores[0]: GUESSED}, "option", scores[0], table.find(options.guess, "guess").name)
    if pairs:
        return given_match(pairs, found.match if found else named, labels)
    if found and found.rivals:
        choices = {tuple(m.classes.items()): listing(m.classes, 3) for m in (found.match, *found.rivals)}
        raise Ambiguity("Several sets of columns could hold the probabilities.", "match", choices)
    absent = [label for label in labels if named and label not in named.classes.values()]
    if found and found.match.by == "position" and named and named.in_words and absent and len(labels) > 2:
        choice = {tuple(found.match.classes.items()): "the other columns are for the other classes, in order"}
        raise Ambiguity(f"No column is named for the probability of {listing(absent)}.", "match", choice)
    if found:
        return found.match
    if named and (not absent or (len(labels) == 2 and len(named.classes) == 1)):
        return named
    if named and named.in_words:
        raise OptionError(
            f"No column holds the probability of {listing(absent)}, though {listing(named.classes)} "
            "match other classes. Add the column, or say which one it is.",
            "match",
        )
    if len(columns := scored or measured) == len(labels):
        return by_position([column.name for column in columns], labels)
    if len(columns) == 1 and len(labels) == 2:
        return Match({columns[0].name: positive_class(labels)}, "position", columns[0].name)
    names = listing(column.name for column in numbers)
    has = f"The columns of numbers are {names}" if numbers else "No column holds numbers"
    raise OptionError(
        f"It takes one column of probabilities for each of the classes {listing(labels)}. {has}. "
        "Name each column after its class, or say which is which.",
        "match",
    )
