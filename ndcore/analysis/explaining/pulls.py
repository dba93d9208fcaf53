"""How much each measurement of a case moves a model's probabilities: Shapley values, by sampling.

A walk starts from another case, and takes over this case's measurements one at a time in a random order. A
measurement's pull is the mean change at its step (Štrumbelj and Kononenko 2014). It needs only predictions.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.order import numeric_columns
from ndcore.data.profile import Profile, numbers_of
from ndcore.data.text import as_texts

OTHER_COLUMNS = "(all other columns)"
MOST_COLUMNS = 40
_ROWS, _CELLS = 3000, 8_000_000


def mixed_rows(case: pd.DataFrame, others: pd.DataFrame, source: Ints) -> pd.DataFrame:
    """New rows, each cell from the row of ``others`` that ``source`` names, or for −1 from ``case``."""
    pool, numeric = pd.concat([others, case], ignore_index=True), numeric_columns(others)
    numbers = np.take_along_axis(numbers_of(pool.iloc[:, numeric]), source[:, numeric], axis=0)
    words = {
        name: pool[name].array.take(source[:, j]) for j, name in enumerate(pool.columns) if not numeric[j]
    }
    return pd.concat([pd.DataFrame(numbers, columns=pool.columns[numeric]), pd.DataFrame(words)], axis=1)[
        pool.columns
    ]


def typical_rows(profile: Profile, columns: pd.Index, count: int = 200) -> pd.DataFrame:
    """Rows that stand in for a table that was left out, with each column drawn from its own profile."""
    rng, cuts, drawn = np.random.default_rng(0), iter(profile.cuts), list[Any]()
    for numeric, known, counts in zip(profile.numeric, profile.categories, profile.counts, strict=True):
        if numeric:
            drawn.append(rng.choice(next(cuts), count))
        else:
            shares = counts[: len(known or ())] + 1e-9
            drawn.append(
                rng.choice(np.array(known, object), count, p=shares / shares.sum())
                if known
                else [None] * count
            )
    return pd.DataFrame(dict(zip(columns, drawn, strict=True)))


def _telling(case: pd.DataFrame, others: pd.DataFrame, proba: Floats) -> Ints:
    """The columns of a wide table in which the case is unusual, and which the model follows."""
    numeric, weight = numeric_columns(others), np.full(others.shape[1], np.inf)
    values = pd.DataFrame(numbers_of(pd.concat([others, case]).iloc[:, numeric]))
    Z = ((values - values.mean()) / values.std()).fillna(0).to_numpy()
    weight[numeric] = np.abs(Z[-1]) * np.abs(Z[:-1].T @ (proba - proba.mean(axis=0))).max(axis=1)
    weight[~numeric] = np.median(weight[numeric]) if numeric.any() else 0
    return np.sort(np.argsort(-weight, kind="stable")[:MOST_COLUMNS])


def word_pulls(predict: Callable[[pd.DataFrame], Floats], case: pd.DataFrame) -> pd.DataFrame:
    """The pulls of the words of a case that is one text. Each walk starts from a text without them."""
    words = as_texts(case.iloc[:, 0])[0].split()
    players = list(dict.fromkeys(words))[:MOST_COLUMNS]

    def with_words(kept: pd.DataFrame) -> Floats:
        rows = (dict(zip(players, row, strict=True)) for row in kept.to_numpy().tolist())
        texts = [" ".join(word for word in words if row.get(word, True)) for row in rows]
        return predict(pd.DataFrame({case.columns[0]: texts}))

    every = pd.DataFrame(1.0, [0], [f"“{word}”" for word in players])
    return find_pulls(with_words, every, 0 * every)


def find_pulls(
    predict: Callable[[pd.DataFrame], Floats], case: pd.DataFrame, others: pd.DataFrame
) -> pd.DataFrame:
    """One line a measurement and one column a class.

    They add up to the case's probability less the others' mean.
    """
    width, rng = case.shape[1], np.random.default_rng(0)
    player, names = np.arange(width), list(case.columns)
    if width > MOST_COLUMNS + 20:
        told = _telling(case, others, predict(others))
        player, names = np.full(width, len(told)), [*case.columns[told], OTHER_COLUMNS]
        player[told] = np.arange(len(told))
    steps = len(names) + 1
    starts = np.arange(int(np.clip(min(_ROWS, _CELLS // width) // (2 * steps), 4, 100))) % len(others)
    # Each walk is also made backwards, which cancels much of the noise.
    turns = np.array([rng.permutation(len(names)) for _ in starts])
    turns, starts = np.vstack([turns, len(names) - 1 - turns]), np.tile(starts, 2)
    source = np.where(turns[:, None, player] < np.arange(steps)[:, None], -1, starts[:, None, None])
    changes = np.diff(
        predict(mixed_rows(case, others, source.reshape(-1, width))).reshape(len(turns), steps, -1), axis=1
    )
    return pd.DataFrame(
        np.take_along_axis(changes, turns[..., None], axis=1).mean(axis=0), pd.Index(names, dtype=object)
    )
