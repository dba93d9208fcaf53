"""A model's outputs, in whatever scale they were exported, as probabilities."""

from typing import TYPE_CHECKING

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.reading.errors import Ambiguity
from ndcore.data.reading.options import SCALES, Scale
from ndcore.data.reading.spelling import name_words

if TYPE_CHECKING:
    from ndcore.data.reading.columns import Column


def sum_tolerance(k: int) -> float:
    """How far from 1 a row may sum: what rounding each of k values to two decimals can do, up to 0.15."""
    return min(0.005 * k, 0.15) + 1e-6


def output_values(column: "Column", numbers: Floats) -> Floats:
    """The column's ``numbers``, with minus infinity where it is written: that is the logarithm of 0."""
    zeros = [row for row in column.numerals.bad if column.cell(row).strip().lower() in ("-inf", "-infinity")]
    if zeros:
        numbers = numbers.copy()
        numbers[zeros] = -np.inf
    return numbers


def says_logit(name: str) -> bool:
    return any(word.startswith(("logit", "logodds", "odds")) for word in name_words(name))


def adding_up(values: Floats) -> Scale | None:
    """The scale in which most rows of several columns sum to 1, if there is one."""
    for scale in ("probability", "percent", "log"):
        shares = _shares(values, scale)
        if np.mean((np.abs(shares.sum(axis=1) - 1) <= _tolerance(shares)) & (shares >= 0).all(axis=1)) >= 0.5:
            return scale
    return None


def find_scale(values: Floats, name: str) -> Scale:
    """The scale of most rows, so that one faulty row is an error rather than a reason for another scale."""
    if values.shape[1] > 1 and (scale := adding_up(values)):
        return scale
    if says_logit(name):
        return "logit"
    known = values[~np.isnan(values)]
    negative, small = np.count_nonzero(known < 0), np.count_nonzero((known >= 0) & (known <= 1))
    if values.shape[1] > 1 and not negative and len(values) >= 10:
        choices = {scale: f"they are {SCALES[scale]}" for scale in ("weight", "logit")}
        cause = (
            "The model's values do not sum to 1. If a class's column is missing, export it too. If they are "
            "p-values, read the file as a table to learn from."
        )
        raise Ambiguity(cause, "scale", choices)
    if negative <= 0.02 * len(known) or (negative == 1 and small == len(known) - 1):
        slip = len(known) - small <= max(1, 0.02 * len(known)) and small > 0
        return "probability" if slip or not len(known) else "percent"
    if values.shape[1] == 1 and (known <= 0).all():
        if any(word.startswith("log") for word in name_words(name)):
            return "log"
        choices = {scale: f"they are {SCALES[scale]}" for scale in ("log", "logit")}
        raise Ambiguity("None of the model's values is above 0.", "scale", choices)
    return "logit"


def to_probabilities(values: Floats, scale: Scale, names: list[str]) -> tuple[Floats, dict[int, str]]:
    """Rows that sum to 1, and what is wrong with each row that gives none, as "has no number in ...".

    A single column is followed by its complement.
    """
    single, faults = values.shape[1] == 1, {}
    with np.errstate(invalid="ignore", divide="ignore"):
        if scale == "logit":
            logits = np.column_stack([values, np.zeros(len(values))]) if single else values
            shares = np.exp(logits - logits.max(axis=1, keepdims=True))
        else:
            shares = _shares(values, scale)
            shares = np.column_stack([shares, 1 - shares]) if single else shares
        if scale in ("logit", "weight"):
            shares = shares / shares.sum(axis=1, keepdims=True)
        # Rounding can leave a hair below 0 or above 1.
        outside = ((shares < -1e-9) | (shares > 1 + (1e-9 if single else 1e-2)))[:, : len(names)]
        absent, shares = np.isnan(values) | (values == np.inf), np.clip(shares, 0, 1)
        sums, full = shares.sum(axis=1), 100 if scale == "percent" else 1
        for row in np.flatnonzero(outside.any(axis=1) | ~(np.abs(sums - 1) <= _tolerance(shares))).tolist():
            if absent[row].any():
                faults[row] = f"has no number in {names[absent[row].argmax()]!r}"
            elif outside[row, column := outside[row].argmax()]:
                faults[row] = (
                    f"has {values[row, column]:g} in {names[column]!r}, out of range for {SCALES[scale]}"
                )
            else:
                faults[row] = f"has values that sum to {np.nan_to_num(sums[row]) * full:g}, not {full}"
        return shares / sums[:, None], faults


def _shares(values: Floats, scale: Scale) -> Floats:
    with np.errstate(over="ignore"):
        return (
            np.exp(np.minimum(values, 10))
            if scale == "log"
            else values / 100
            if scale == "percent"
            else values
        )


def _tolerance(shares: Floats) -> float:
    """Values rounded to one decimal can be off ten times as far as those rounded to two."""
    coarse = all(
        np.allclose(column, column.round(1), rtol=0, atol=1e-9, equal_nan=True) for column in shares.T
    )
    return sum_tolerance(shares.shape[1] * (10 if coarse else 1))
