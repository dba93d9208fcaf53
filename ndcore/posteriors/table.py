"""The table of held-out probabilities that every set, score and choice is computed from."""

from dataclasses import dataclass, field, fields, replace

import numpy as np

from ndcore.arrays import Bools, Floats, Ints, Labels

_PER_ROW = {"per_row": True}


@dataclass(frozen=True, eq=False)
class Posteriors:
    """One line for each row of the data and each repeat of the cross-validation.

    ``proba`` has one column for each of ``classes``, and ``y`` is the column of the true class. ``row`` is
    the position in the data, and ``fold`` and ``repeat`` say when it was held out. ``discriminant`` is the
    learner's decision value for ``classes[1]``, with two classes only. ``untrained`` names the classes that
    some training fold lacked, and that therefore have probability 0 there. ``seconds`` is the mean time of
    one fold.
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

    @property
    def names(self) -> list[str]:
        """The classes as text."""
        return [str(label) for label in self.classes]

    @property
    def repeats(self) -> int:
        return int(np.count_nonzero(np.bincount(self.repeat)))

    @property
    def n_rows(self) -> int:
        """Distinct rows of the data."""
        return len(self.y) // self.repeats

    @property
    def split(self) -> Ints:
        """A number for each pair of repeat and fold."""
        return self.repeat * (int(self.fold.max()) + 1) + self.fold

    @property
    def units(self) -> Ints:
        """A number for each independent unit (the group if there are any, else the row), to resample by."""
        return np.unique(self.row if self.groups is None else self.groups, return_inverse=True)[1]

    def take(self, lines: Ints | Bools) -> "Posteriors":
        """The same table with only these lines."""
        per_row = {f.name: getattr(self, f.name) for f in fields(self) if f.metadata}
        return replace(self, **{name: value[lines] for name, value in per_row.items() if value is not None})
