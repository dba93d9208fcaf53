"""Where the table starts: which of the first rows is the header, and which are titles or units."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from ndcore.arrays import Ints
from ndcore.data.reading import limits
from ndcore.data.reading.errors import Ambiguity, OptionError
from ndcore.data.reading.grid import Row
from ndcore.data.reading.spelling import DATE, NO_NUMBER, NUMBER_LIKE, likeness, names_classes, tidy

EMPTY_FILE = "The file is empty. Choose a file that holds a table, with one row a case."
HEAD_ROWS = 400
_EDGE = 40  # Columns judged at each side of a wide table.


@dataclass(frozen=True)
class Layout:
    """``header`` is a line, or 0 for none. The data starts at the row ``start`` of the head."""

    names: list[str]
    header: int
    start: int
    skipped: dict[str, Ints]


def take_head(rows: Iterator[Row], header: int | None) -> list[Row]:
    """Enough rows to judge a table by."""
    head: list[Row] = []
    cells = filled = 0
    for line, row in rows:
        limits.check_shape(1, len(row))
        head.append((line, row))
        if any(row) and line > (header or 0):
            cells, filled = cells + len(row), filled + 1
        if filled >= HEAD_ROWS or (filled >= 20 and cells > 100_000):
            break
    return head


def find_layout(head: list[Row], header: int | None, expected: Collection[str] | None = None) -> Layout:
    """The layout, given the header's line if it is known.

    ``expected`` has the column names of the training file when these are new rows, of which there may be too
    few to judge by. It is empty if that file had no header.
    """
    used = [i for i, (_, row) in enumerate(head) if any(cell.strip() for cell in row)]
    if not used:
        raise ValueError(EMPTY_FILE)
    width = Counter(len(head[i][1]) for i in reversed(used)).most_common(1)[0][0]
    judged = [j for j in range(width) if j < _EDGE or j >= width - _EDGE]
    rows = {i: [tidy(head[i][1][j]) if j < len(head[i][1]) else "" for j in judged] for i in used}
    judge = _Judge(list(rows.values()))
    at = None
    if header:
        at = next((i for i in used if head[i][0] == header), None)
        if at is None:
            raise OptionError(f"Line {header} holds no column names.", "header")
    elif header is None:
        at = _named_row(head, used, expected) if expected else None
        if at is None:
            at = _header_row(head, rows, judge, unnamed=expected is not None and not expected)
    if at is None:
        start = next((i for i in used if expected is not None or not judge.is_title(rows[i])), used[0])
    else:
        start = at + 1
        for i in [i for i in used if i > at][:2]:
            if not _is_ruled(rows[i]) and (expected is not None or not judge.is_units(rows[i])):
                break
            start = i + 1
    skipped = {
        "above the table": [head[i][0] for i in used if i < (start if at is None else at)],
        "units or notes below the header": [head[i][0] for i in used if at is not None and at < i < start],
    }
    return Layout(
        names=[] if at is None else _names(head, at),
        header=0 if at is None else head[at][0],
        start=start,
        skipped={reason: np.array(lines) for reason, lines in skipped.items() if lines},
    )


def _names(head: list[Row], at: int) -> list[str]:
    """In a header of two rows, a column that belongs to no group may have its name in the upper one."""
    upper = head[at - 1][1] if at else []
    return [
        tidy(cell) or (tidy(upper[j]) if 2 <= j < len(upper) else "") for j, cell in enumerate(head[at][1])
    ]


def _is_ruled(row: list[str]) -> bool:
    """Whether a row has only dashes, as under a Markdown header, or units in brackets."""
    return all(re.fullmatch(r"(:?[-–—=]+:?)?|[(\[]\D*[)\]]", cell) for cell in row)


def _is_value(cell: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(cell) or DATE.fullmatch(cell))


class _Judge:
    """Compares a row with the columns below it: those of numbers, and those of words that recur."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.copies = Counter(map(tuple, rows))
        self.counts = [Counter(column) for column in zip(*rows, strict=True)]
        lower = rows[min(len(rows) // 2, 30) :][:60]
        self.filled = median(sum(map(bool, row)) for row in lower)
        self.numeric, self.worded = [], []
        for j, counts in enumerate(self.counts):
            cells = [row[j] for row in lower if row[j].lower() not in NO_NUMBER]
            if 2 * sum(map(_is_value, cells)) > len(cells):
                self.numeric.append(j)
            elif cells and sum(n for cell, n in counts.items() if cell and n > 1) >= 0.6 * len(rows):
                self.worded.append(j)

    def numbers(self, row: list[str]) -> tuple[int, int]:
        """How many of the row's cells in columns of numbers are numbers, and how many are words."""
        cells = [row[j] for j in self.numeric if row[j].lower() not in NO_NUMBER]
        values = sum(map(_is_value, cells))
        return values, len(cells) - values

    def words(self, row: list[str]) -> tuple[int, int]:
        """How many of the row's cells in columns of words occur in other rows, and how many do not."""
        seen = [self.counts[j][row[j]] > self.copies[tuple(row)] for j in self.worded if row[j]]
        return sum(seen), len(seen) - sum(seen)

    def is_data(self, row: list[str]) -> bool:
        (values, words), (seen, unseen) = self.numbers(row), self.words(row)
        if values or words:
            return values + seen >= words and values + seen > 0
        return seen >= max(unseen, 1) or (
            not self.numeric and self.copies[tuple(row)] > max(2, self.copies.total() / 10)
        )

    def is_title(self, row: list[str]) -> bool:
        filled = sum(map(bool, row))
        if filled > max(self.filled / 2, 2) or filled >= self.filled:
            return False
        if filled + 1 >= self.filled and filled > 1 and (not row[0] or any(map(names_classes, row))):
            return False  # A header with no name above the row names.
        first = next((cell for cell in row if cell), "")
        return not self.words(row)[0] and not (_is_value(first) and self.numbers(row)[0])

    def is_units(self, row: list[str]) -> bool:
        values, words = self.numbers(row)
        if values or not words or self.words(row)[0]:
            return False
        # A lone cell such as "about 5" is a slip in a row of data.
        return words > 1 or not any(re.search(r"(^|[ <>~])\d", row[j]) for j in self.numeric)


def _named_row(head: list[Row], used: list[int], expected: Collection[str]) -> int | None:
    wanted = {likeness(name) for name in expected}
    found = {}
    for i in used[:30]:
        found[i] = len(wanted & {likeness(tidy(cell)) for cell in head[i][1]})
        if 2 * found[i] > len(wanted) > 100:  # Rows this wide are slow to read, and no other will do better.
            break
    best = max(found, key=found.__getitem__)
    return best if found[best] else None


def _header_row(head: list[Row], rows: dict[int, list[str]], judge: _Judge, unnamed: bool) -> int | None:
    table = [i for i, row in rows.items() if not judge.is_title(row)] or list(rows)
    first = next((i for i in table if judge.is_data(rows[i])), None)
    if first is None:
        return None if unnamed else table[0]
    if above := [i for i in table if i < first]:
        return max(above, key=lambda i: _merit(i, head, rows, first))
    return first if not unnamed and _numbers_are_names(head[first][0], rows[first], judge) else None


def _merit(i: int, head: list[Row], rows: dict[int, list[str]], first: int) -> tuple[int, ...]:
    """Group names and units repeat or leave gaps, and a blank line parts export details from the table."""
    row = rows[i]
    fits = len(head[i][1]) == len(head[first][1]) and not row[0].endswith(":")
    distinct, values = len(set(row) - {""}), sum(map(_is_value, row))
    return distinct, fits, -values, any(map(names_classes, row)), i + 1 in rows, -i


def _numbers_are_names(line: int, row: list[str], judge: _Judge) -> bool:
    """Whether a first row of numbers is a header, as with years, wavelengths or the names 0, 1, 2."""
    if judge.words(row)[0]:
        return False
    cells = [row[j] for j in judge.numeric]
    if any(names_classes(cell) and judge.counts[j][cell] == 1 for j, cell in enumerate(row)):
        return True
    numbers = [float(cell.replace(",", ".")) for cell in cells if re.fullmatch(r"\d+([.,]\d+)?", cell)]
    steps = [b - a for a, b in pairwise(numbers)]
    odd_word = bool(judge.words(row)[1] or judge.numbers(row)[1])
    even = len(steps) >= 2 and len(set(steps[: _EDGE - 2])) == 1 and steps[0] != 0
    new = sum(judge.counts[j][row[j]] == 1 for j in judge.numeric)
    if even and (odd_word or (numbers[:2] == [0, 1] and 2 * new > len(cells))):
        return True
    if (odd_word and new == len(cells)) or (even and len(steps) >= 4):
        raise Ambiguity(
            f"Line {line} could hold the column names or the first case.",
            "header",
            {line: "it holds the column names", 0: "it is a case"},
        )
    return False
