"""The table of held-out probabilities that every set, score and choice is computed from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.util import hash_array

from ndcore.arrays import Bools, Floats, Ints, Labels
from ndcore.data.order import row_hashes
from ndcore.data.reading.errors import counted, listing
from ndcore.data.reading.options import Scale

HeldOut: TypeAlias = Literal["folds", "unseen", "trained"]
_PER_ROW = {"per_row": True}
_SEEN = {None: ", which may be a training score", "trained": ", which is a training score"}


@dataclass(frozen=True, eq=False, repr=False)
class Posteriors:
    """Held-out probabilities: one line for each tested row and each repeat of the test.

    Parameters
    ----------
    proba, classes : array
        The probabilities, and the class of each of their columns.
    y : array
        The column of each line's true class.
    row, fold, repeat : array
        Each line's position in the data, and when it was held out.
    groups, discriminant : array, optional
        Each line's group and, with two classes, the learner's decision value for the second.
    untrained : tuple of str
        The classes that some training part lacked, and that have probability 0 there.
    seconds : float
        The mean time of one fold.
    ordered : bool
        Whether the classes have an order.
    held_out : {"folds", "unseen", "trained"}, optional
        Whether the lines come from cross-validation, from one model that never saw the rows, or from one
        that was trained on them. None means that nobody has said.

    Examples
    --------
    >>> import ndcore as nd
    >>> iris = nd.load_dataset("iris")
    >>> post = nd.cross_val_posteriors("logistic", iris.X, iris.y)
    >>> post.proba.shape, post.folds, post.held_out
    ((150, 3), 10, 'folds')
    """

    proba: Floats = field(metadata=_PER_ROW)
    y: Ints = field(metadata=_PER_ROW)
    classes: Labels
    row: Ints = field(metadata=_PER_ROW)
    fold: Ints = field(metadata=_PER_ROW)
    repeat: Ints = field(metadata=_PER_ROW)
    groups: Labels | None = field(default=None, metadata=_PER_ROW)
    discriminant: Floats | None = field(default=None, metadata=_PER_ROW)
    untrained: tuple[str, ...] = ()
    seconds: float = 0.0
    ordered: bool = False
    held_out: HeldOut | None = None

    def __post_init__(self) -> None:
        y = np.asarray(self.y)
        if y.dtype.kind not in "iu" or (y.size and not 0 <= y.min() <= y.max() < len(self.classes)):
            raise ValueError(f"y must hold column numbers from 0 to {len(self.classes) - 1}, not labels.")

    @staticmethod
    def from_arrays(
        proba: Any,
        y: ArrayLike,
        classes: Sequence[object] | None = None,
        *,
        groups: ArrayLike | None = None,
        columns: Any = None,
        scale: Scale | None = None,
        held_out: HeldOut | None = None,
    ) -> "Posteriors":
        """Take your own model's outputs for rows that it was not trained on.

        Parameters
        ----------
        proba : array or DataFrame
            Probabilities or logits, with one row a case and one column a class.
        y : array
            Each row's true class: a label if the classes have names, and else a column number.
        classes : list, optional
            The class of each column, such as ``model.classes_``. A DataFrame's own names serve too.
        groups, columns : array and DataFrame, optional
            Each row's group, and further columns to list beside it and to split the scores by.
        scale : {"probability", "percent", "log", "logit", "weight"}, optional
            What the numbers are, where their sums and signs do not tell.
        held_out : {"unseen", "folds", "trained"}, optional
            Say "unseen" if the model never saw these rows. A wanted recall is then a promise.

        Examples
        --------
        >>> Posteriors.from_arrays([[2.0, -1.0], [0.0, 0.0]], ["cat", "dog"], ["cat", "dog"]).proba.round(2)
        array([[0.95, 0.05],
               [0.5 , 0.5 ]])
        """
        from ndcore.posteriors.arrays import from_arrays

        return from_arrays(proba, y, classes, groups, columns, scale, held_out)

    def __repr__(self) -> str:
        return (
            f"Posteriors of {counted(self.n_rows, 'row')} and {len(self.classes):,} classes "
            f"({listing(self.names, 5)}).\nThe likeliest class is right in {self.accuracy:.1%} of them"
            f"{_SEEN.get(self.held_out, '')}."
        )

    @property
    def names(self) -> list[str]:
        """The classes as text."""
        return [str(label) for label in self.classes]

    @property
    def folds(self) -> int:
        return int(self.fold.max()) + 1

    @property
    def repeats(self) -> int:
        return int(np.count_nonzero(np.bincount(self.repeat)))

    @property
    def n_rows(self) -> int:
        """Distinct rows of the data."""
        return len(self.y) // self.repeats

    @property
    def line_word(self) -> str:
        """What a count of lines is a count of."""
        return "cases" if self.repeats == 1 else "tests"

    @property
    def counts(self) -> Ints:
        """The number of lines of each class."""
        return np.bincount(self.y, minlength=len(self.classes))

    @property
    def accuracy(self) -> float:
        """How often the likeliest class is the true one."""
        return float(np.mean(self.proba.argmax(axis=1) == self.y))

    @property
    def split(self) -> Ints:
        """A number for each pair of repeat and fold."""
        return self.repeat * self.folds + self.fold

    @property
    def units(self) -> Ints:
        """A number for each independent unit: the group if there are any, and else the row."""
        return pd.factorize(self.row if self.groups is None else self.groups)[0]

    def take(self, lines: Ints | Bools) -> Self:
        """The same table with only these lines."""
        per_row = {f.name: getattr(self, f.name) for f in fields(self) if f.metadata}
        return replace(self, **{name: value[lines] for name, value in per_row.items() if value is not None})

    def shuffled(self, seed: int = 0) -> Self:
        """The same table in the order of ``shuffled_lines``."""
        return self.take(self.shuffled_lines(seed))

    def shuffled_lines(self, seed: int = 0) -> Ints:
        """The lines in a random order that does not depend on how the data was sorted."""
        lines, units = hash_array(row_hashes(self.proba) + self.y.astype(np.uint64)), self.units
        np.add.at(whole := np.zeros_like(lines), units, hash_array(lines + self.repeat.astype(np.uint64)))
        return np.random.default_rng(seed).permutation(np.lexsort((self.repeat, lines, whole[units])))

    def other_folds(self) -> Iterator[tuple[Ints, Ints]]:
        """For each fold, the other lines of its repeat and its own. They share no row and no group."""
        for repeat in np.unique(self.repeat):
            lines = np.flatnonzero(self.repeat == repeat)
            fold = self.fold[lines]
            if (fold == fold[0]).all():
                raise ValueError("Tuning on some rows and scoring on others needs at least two folds.")
            for number in np.unique(fold):
                yield lines[fold != number], lines[fold == number]
