"""What to tell the user about each new row: why it has no answer, or why its answer is in doubt."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ndcore.arrays import Ints, Labels
from ndcore.data.profile import Profile, numbers_of, positions_in
from ndcore.data.reading.errors import counted, listing

_MOST_SENTENCES = 4


class Remarks:
    """Sentences about single rows. ``answered`` is false where one says why the row cannot be answered."""

    def __init__(self, rows: int) -> None:
        self.answered = np.ones(rows, dtype=bool)
        self.far = np.zeros(rows, dtype=bool)
        self._said: defaultdict[int, list[str]] = defaultdict(list)

    def add(self, rows: Iterable[int], sentence: str) -> None:
        for row in rows:
            self._said[int(row)].append(sentence)

    def refuse(self, rows: Ints | list[int], reason: str) -> None:
        self.answered[rows] = False
        self._said.update({int(row): [f"No answer. {reason}"] for row in rows})

    @property
    def text(self) -> Labels:
        """Each row's sentences, or "" if there are none."""
        text = np.full(len(self.answered), "", dtype=object)
        for row, said in self._said.items():
            more = f" And {len(said) - _MOST_SENTENCES:,} more." * (len(said) > _MOST_SENTENCES)
            text[row] = " ".join(said[:_MOST_SENTENCES]) + more
        return text

    def messages(self, lines: Ints) -> list[str]:
        kinds = {
            "no answer": ~self.answered,
            "a value far outside the training range": self.far & self.answered,
        }
        return [
            f"{counted(int(rows.sum()), 'row')} with {kind}, first on line {lines[rows][0]}."
            for kind, rows in kinds.items()
            if rows.any()
        ]


def review_rows(X: pd.DataFrame, trained: Profile) -> Remarks:
    """Compare new rows with the profile of the training table, which has the same columns.

    A value is far outside the training range if it is beyond it by more than half of its width.
    """
    remarks, values = Remarks(len(X)), numbers_of(X.iloc[:, trained.numeric])
    low, high, names = trained.low, trained.high, X.columns[trained.numeric]
    far = np.abs(values - (low + high) / 2) > high - low + 1e-9 * np.abs(high)
    remarks.far |= far.any(axis=1)
    for row, j in np.argwhere(far).tolist():
        span = f"{low[j]:.6g} to {high[j]:.6g}"
        remarks.add(
            [row], f"In {names[j]!r}, {values[row, j]:.6g} is far outside the training range, {span}."
        )
    informed = X.notna().to_numpy(copy=True)
    gaps = np.flatnonzero(~informed.all(axis=1))
    alike, labels = defaultdict(list), list(X.columns)
    for row in gaps.tolist():
        alike[informed[row].tobytes()].append(row)
    for rows in alike.values():
        remarks.add(rows, f"Missing: {listing((labels[j] for j in np.flatnonzero(~informed[rows[0]])), 3)}.")
    for j, seen in enumerate(trained.categories):
        if seen is not None:
            unseen = np.flatnonzero(positions_in(column := X.iloc[:, j], seen) == len(seen))
            informed[unseen, j] = False
            for row, value in zip(unseen.tolist(), column.iloc[unseen].tolist(), strict=True):
                remarks.add([row], f"{listing([value])} in {column.name!r} was not seen in training.")
    remarks.refuse(np.flatnonzero(~informed.any(axis=1)), "It has no value that the model knows how to use.")
    return remarks
