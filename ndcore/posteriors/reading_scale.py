"""A model's outputs, in whatever scale they were exported, as probabilities."""

from typing import Literal, TypeAlias

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.reading.errors import Ambiguity
from ndcore.data.reading.spelling import name_words
from ndcore.posteriors.checks import sum_tolerance

Scale: TypeAlias = Literal["probability", "percent", "log", "logit"]

SCALES = {
    "probability": "probabilities from 0 to 1",
    "percent": "percentages",
    "log": "logarithms of probabilities",
    "logit": "logits",
}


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
    if negative <= 0.02 * len(known) or (negative == 1 and small == len(known) - 1):
        slip = len(known) - small <= max(1, 0.02 * len(known)) and small > 0
        return "probability" if slip or not len(known) else "percent"
    if values.shape[1] == 1 and (known <= 0).all():
        if any(word.startswith("log") for word in name_words(name)):
            return "log"
        choices = {scale: f"they are {SCALES[scale]}" for scale in ("log", "logit")}
        raise Ambiguity("None of the model's values is above 0.", "scale", choices)
    return "logit"


def to_probabilities(values: Floats, scale: Scale, lines: Ints, names: list[str]) -> Floats:
    """Rows that sum to 1. A single column is followed by its complement. An error names the line."""
    absent = np.isnan(values) | (values == np.inf)
    if absent.any():
        row, column = np.argwhere(absent)[0]
        raise ValueError(
            f"Line {lines[row]} has no number in {names[column]!r}. Fill it in or remove the row."
        )
    if scale == "logit":
        logits = np.column_stack([values, np.zeros(len(values))]) if values.shape[1] == 1 else values
        with np.errstate(invalid="ignore"):
            shares = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
    else:
        shares = _shares(values, scale)
        # Rounding can leave a hair below 0 or above 1.
        outside = (shares < -1e-9) | (shares > 1 + (1e-9 if values.shape[1] == 1 else 1e-2))
        if outside.any():
            row, column = np.argwhere(outside)[0]
            raise ValueError(
                f"Line {lines[row]} has {values[row, column]:g} in {names[column]!r}, which is out of range "
                f"for {SCALES[scale]}. Correct it, or choose another scale."
            )
        shares = np.clip(shares, 0, 1)
        shares = np.column_stack([shares, 1 - shares]) if values.shape[1] == 1 else shares
    sums = shares.sum(axis=1)
    if (off := ~(np.abs(sums - 1) <= _tolerance(shares))).any():
        row, full = np.argmax(off), 100 if scale == "percent" else 1
        raise ValueError(
            f"The {SCALES['percent'] if full > 1 else 'probabilities'} on line {lines[row]} sum to "
            f"{sums[row] * full:g}, not {full}. Export one column for every class, or choose another scale."
        )
    return shares / sums[:, None]


def _shares(values: Floats, scale: Scale) -> Floats:
    with np.errstate(over="ignore"):
        return np.exp(values) if scale == "log" else values / 100 if scale == "percent" else values


def _tolerance(shares: Floats) -> float:
    """Values rounded to one decimal can be off ten times as far as those rounded to two."""
    coarse = all(
        np.allclose(column, column.round(1), rtol=0, atol=1e-9, equal_nan=True) for column in shares.T
    )
    return sum_tolerance(shares.shape[1] * (10 if coarse else 1))
