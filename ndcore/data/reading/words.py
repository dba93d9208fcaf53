"""Cells as categories."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ndcore.arrays import Ints
from ndcore.data.reading.grid import Cells, as_text
from ndcore.data.reading.spelling import NO_VALUE, likeness, may_be_gap, tidy


@dataclass(frozen=True, eq=False)
class Words:
    """The distinct words of a column, and each row's position among them, which is -1 for a gap."""

    levels: list[str]
    codes: Ints

    @property
    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return dict(zip(self.levels, counts.tolist(), strict=True))

    def renamed(self, rename: Callable[[str], str | None]) -> "Words":
        """Words that get the same new name are merged, and those that get None become gaps."""
        positions: dict[str, int] = {}
        names = map(rename, self.levels)
        moved = [-1 if name is None else positions.setdefault(name, len(positions)) for name in names]
        return Words(list(positions), np.array([*moved, -1], dtype=np.int32)[self.codes])

    def take(self, rows: Ints | slice) -> "Words":
        """These rows, and only the words that occur in them."""
        taken = Words(self.levels, self.codes[rows])
        counts = taken.counts
        return taken if all(counts.values()) else taken.renamed(lambda word: word if counts[word] else None)

    def lookalikes(self) -> list[list[str]]:
        """Each group of words that differ only by letter case or the like, with the commonest first."""
        counts, groups = self.counts, defaultdict(list)
        for word in sorted(self.levels, key=lambda word: (-counts[word], len(word), word)):
            groups[likeness(word)].append(word)
        return [group for group in groups.values() if len(group) > 1]

    def merged(self, groups: Iterable[list[str]]) -> "Words":
        """Each group under the name of its first word."""
        names = {word: group[0] for group in groups for word in group}
        return self.renamed(lambda word: names.get(word, word)) if names else self

    def categorical(self, order: Iterable[str] = ()) -> pd.Categorical:
        """Ordered if an order is given, else with the categories sorted."""
        order = list(order)
        unsorted = pd.Categorical.from_codes(self.codes, pd.Index(self.levels, dtype="str"), validate=False)
        return unsorted.set_categories(order or sorted(self.levels), ordered=bool(order))


def read_words(cells: Cells) -> Words:
    """The cells, tidied. Only an empty cell is a gap."""
    coded = as_text(cells).dictionary_encode()
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    words = Words(coded.dictionary.to_pylist(), pc.fill_null(coded.indices, -1).to_numpy())
    return words.renamed(lambda word: tidy(word) or None)


def is_region(word: str, levels: Iterable[str]) -> bool:
    """Whether the word is NA for North America, going by the company that it keeps."""
    return word == "NA" and not {"EU", "EMEA", "APAC", "LATAM"}.isdisjoint(levels)


def without_gaps(words: Words, known: Iterable[str] = ()) -> Words:
    """With ``?``, ``NA`` and the like as gaps, unless they are ``known`` categories."""
    marks = {word for word in words.levels if word in NO_VALUE or may_be_gap(word)}
    gaps = {word for word in marks - set(known) if not is_region(word, words.levels)}
    return words.renamed(lambda word: None if word in gaps else word) if gaps else words
