"""Finding the true labels and the model's outputs among a table's columns."""

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import Ambiguity, OptionError
from ndcore.data.reading.identifiers import identifier_reason
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.spelling import mentions, name_words, names_classes
from ndcore.data.reading.table import Table
from ndcore.data.reading.target import read_labels, target_candidates
from ndcore.posteriors.reading_match import Match, find_match, says_probability, says_score
from ndcore.posteriors.reading_scale import adding_up, says_logit

_TRUTH = {"true", "truth", "actual", "observed", "obs", "gold", "reference", "real", "gt", "ytrue", "test"}
_BOOKKEEPING = {"fold", "split", "resample", "repeat", "epoch", "correct", "weight"}
_BOOKKEEPING |= {"index", "row", "rowindex"}
# What a model writes beside its probabilities: its own answer, and its bookkeeping.
_BY_MODEL = {"pred", "predict", "predicted", "prediction", "predictions", "ypred", "yhat", "hat"}
_BY_MODEL |= {"response", "guess", *_BOOKKEEPING}
_LENIENT = ReadOptions(merge_case=False, na_is_class=False)


def output_columns(table: Table, *taken: Column | None) -> list[Column]:
    """The columns of numbers that could be a model's outputs."""
    return [
        column
        for column in table.columns
        if column.kind == "number"
        and column not in taken
        and (says_score(column.name) or _BOOKKEEPING.isdisjoint(name_words(column.name)[-1:]))
        and not identifier_reason(column, column.numbers, column is table.columns[0])
    ]


def output_values(column: Column, numbers: Floats) -> Floats:
    """The column's ``numbers``, with minus infinity where it is written: that is the logarithm of 0."""
    zeros = [row for row in column.numerals.bad if column.cell(row).strip().lower() in ("-inf", "-infinity")]
    if zeros:
        numbers = numbers.copy()
        numbers[zeros] = -np.inf
    return numbers


def _label_columns(table: Table) -> list[Column]:
    """The columns that could hold the true labels. If some names say so, only those."""
    small = [c for c in table.columns if c.kind == "words"] if len(table.lines) < 50 else []
    found = dict.fromkeys([*(table.find(name, "target") for name in target_candidates(table)), *small])
    columns = [c for c in found if c.kind == "words" or not c.fractional]
    told = [c for c in columns if mentions(c.name, _TRUTH) and not says_probability(c.name)]
    columns = [c for c in columns if not mentions(c.name, _BY_MODEL) or c.name == "response"]
    return told or [column for column in columns if names_classes(column.name)] or columns


def _matches(table: Table, targets: list[Column], outputs: list[Column]) -> dict[Column, Match | None]:
    """The targets that some columns match. The match is None if it serves only some of the labels."""
    found: dict[Column, Match | None] = {}
    for target in targets[:10]:
        try:
            labels = read_labels(table, target, _LENIENT).levels
            if match := find_match([column for column in outputs if column is not target], labels):
                found[target] = match
        except OptionError as error:
            if error.option == "match":
                found[target] = None
    return found


def find_truth(table: Table, group: Column | None) -> Column:
    """The column of true labels, which is never the model's own answer."""
    columns = [column for column in _label_columns(table) if column is not group]
    if len(columns) > 1:
        matches = _matches(table, columns, output_columns(table, group))
        named = [column for column, match in matches.items() if match is None or match.by == "name"]
        columns = named or list(matches) or columns
    if len(columns) == 1:
        return columns[0]
    choices = target_candidates(table)
    if not columns:
        cause = "No column looks like the true class of each row. Add one, or choose it."
        raise OptionError(cause, "target", choices)
    choices = {column.name: choices.get(column.name, "words") for column in columns}
    raise Ambiguity("Several columns could hold the true class.", "target", choices)


def looks_like_probabilities(table: Table, options: ReadOptions | None = None) -> bool:
    """Whether both the names and the values say that this is a model's output, not data to learn from."""
    options = options or ReadOptions()
    if options.features is not None or table.dialect.header == 0 or len(table.columns) > 2_000:
        return False
    try:
        targets = _label_columns(table) if options.target is None else [table.find(options.target, "target")]
        group = None if options.group is None else table.find(options.group, "group")
    except OptionError:
        return False
    outputs = output_columns(table, group)
    for target, match in _matches(table, targets, outputs).items():
        if match is None:
            # A class lacks its column: better to say so than to learn from the others.
            if sum(says_probability(column.name) and len(column.name) > 5 for column in outputs) >= 2:
                return True
        elif _is_convincing(table, match, [column for column in outputs if column is not target]):
            return True
    return False


def _is_convincing(table: Table, match: Match, outputs: list[Column]) -> bool:
    columns = [table.find(name, "match") for name in match.classes]
    values = np.column_stack([output_values(column, column.numbers)[:5000] for column in columns])
    if np.isin(values, (0, 1)).all() and not says_probability(match.affix):
        return False  # The labels themselves, coded as zeros and ones.
    guesses = [c for c in table.columns if mentions(c.name, _BY_MODEL)]
    alone = all(column in columns or column in guesses or says_score(column.name) for column in outputs)
    if says_logit(match.affix):
        return alone or len(columns) > 1
    if len(columns) == 1:
        return alone and _is_lone_score(table, match.affix, values, len(outputs), guesses)
    adds_up = adding_up(values) is not None
    if says_score(match.affix):
        return adds_up or (alone and says_probability(match.affix) and len(match.affix) > 3)
    return alone and (match.by == "name" or not match.affix) and adds_up


def _is_lone_score(table: Table, name: str, values: Floats, outputs: int, guesses: list[Column]) -> bool:
    """A lone "score" or "p" can be a measurement; one beside labels that are called true is a model's."""
    if not says_score(name) or sum(c.kind == "words" and c not in guesses for c in table.columns) > 2:
        return False
    if np.mean((values >= 0) & (values <= 1)) <= 0.9:
        return says_probability(name) and len(name) > 2
    return says_probability(name) or outputs == 1 or any(mentions(other, _TRUTH) for other in table.names)
