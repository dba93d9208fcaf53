"""Cells as numbers, in the ways that people and spreadsheets spell them."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.reading.grid import Cells
from ndcore.data.reading.spelling import NARROW, NO_NUMBER, tidy

_NONE = np.empty(0, dtype=np.intp)
_PLAIN = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_MEASURED = re.compile(r"[-+−]?\d[\d.,]*\s?((?:[^\W\d_]|°)(?:[^\W\d_]|[/²³]){0,7})")
_MONEY = "[$€£¥₹]"


@dataclass(frozen=True, eq=False)
class Numerals:
    """A column read as numbers, with NaN for gaps and for the ``bad`` rows, which hold something else.

    The ``doubtful`` rows, such as 1,234, are worth ``values`` with a decimal point and ``with_comma`` with a
    decimal comma. ``mark`` is the decimal mark that the other cells show, and ``votes`` how many show it.
    ``spellings`` counts the distinct cells, where any are bad. ``percent`` has the rows that end in %.
    """

    values: Floats
    mark: str | None = None
    votes: int = 0
    bad: Ints = field(default_factory=lambda: _NONE)
    doubtful: Ints = field(default_factory=lambda: _NONE)
    with_comma: Floats = field(default_factory=lambda: np.empty(0))
    unit: str = ""
    spellings: int = 0
    percent: Ints = field(default_factory=lambda: _NONE)

    def read_with(self, mark: str | None) -> Floats:
        if mark != "," or not len(self.doubtful):
            return self.values
        values = self.values.copy()
        values[self.doubtful] = self.with_comma
        return values


def read_numerals(columns: list[Cells], decimal: str | None, native: list[bool]) -> list[Numerals]:
    """Read columns of one length. In those that are ``native``, 1.234 has a decimal point for certain."""
    found = {j: _read_plain(cells, decimal, native[j]) for j, cells in enumerate(columns)}
    for stored in (False, True):
        rest = [j for j, numerals in found.items() if numerals is None and native[j] == stored]
        found.update(zip(rest, _read_spelled([columns[j] for j in rest], decimal, stored), strict=True))
    return [numerals for numerals in found.values() if numerals]


def without_unit(cells: Cells, numerals: Numerals, decimal: str | None) -> Numerals:
    """The column read again if nearly all its cells are a number and the same unit, as in 12 kg."""
    if len(numerals.bad) <= 4 * np.count_nonzero(~np.isnan(numerals.values)) or cells.type != pa.string():
        return numerals
    sample = [_MEASURED.fullmatch(cell.strip()) for cell in cells.take(numerals.bad[:20]).to_pylist()]
    units = {match[1] for match in sample if match}
    if len(units) != 1 or sample.count(None) > len(sample) / 10:
        return numerals
    return read_in_unit(cells, units.pop(), decimal)


def read_in_unit(cells: Cells, unit: str, decimal: str | None) -> Numerals:
    bare = pc.replace_substring_regex(cells, rf"\Q{unit}\E\s*$", "")
    return replace(read_numerals([bare], decimal, [False])[0], unit=unit)


def _read_plain(cells: Cells, decimal: str | None, native: bool) -> Numerals | None:
    """The quick way, for a column of plain numbers whose decimal mark is in no doubt; else None."""
    mark = "." if pa.types.is_floating(cells.type) else None
    if cells.type == pa.string():
        start = [cell for cell in cells[:4].to_pylist() if cell]
        if not all(map(_PLAIN.fullmatch, start)):
            return None
        sure = (cell for cell in start if not _GROUPED.fullmatch(cell))
        mark = next((mark for cell in sure for mark in ".," if mark in cell), None)
        if mark and decimal and mark != decimal:
            return None
        if mark != "." and not (native and mark is None) and pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        if mark == ",":
            cells = pc.replace_substring(cells, ",", ".")
    with suppress(pa.ArrowInvalid):
        # Single precision stays as it is stored, which spares a large table a copy of twice its size.
        values = (cells if cells.type == pa.float32() else cells.cast(pa.float64(), safe=False)).to_numpy(
            zero_copy_only=False
        )
        infinite = np.isinf(values)
        mark = None if native and mark == "." else mark
        if not infinite.any():
            return Numerals(values, mark, len(values))
        return Numerals(np.where(infinite, np.nan, values), mark, len(values), np.flatnonzero(infinite))
    return None


def _read_spelled(columns: list[Cells], decimal: str | None, native: bool) -> list[Numerals]:
    """Each distinct spelling in all the columns is read once, with either decimal mark."""
    if not columns:
        return []
    chunks = [chunk for cells in columns for chunk in getattr(cells, "chunks", [cells])]
    coded = pc.fill_null(pa.chunked_array(chunks, pa.string()), "").dictionary_encode().combine_chunks()
    point, comma, gap = _both_readings(coded.dictionary, native)
    if decimal:
        point = comma = point if decimal == "." else comma
    value = np.where(np.isnan(point), comma, point)
    by_point, by_comma = ~np.isnan(point), ~np.isnan(comma)
    states = [by_point & ~by_comma, by_comma & ~by_point, by_point & (point != comma), np.isnan(value) & ~gap]
    state = np.select(states, [1, 2, 3, 4]).astype(np.int8)
    signed, found = np.asarray(pc.match_substring(coded.dictionary, "%")) & ~np.isnan(value), []
    for codes in coded.indices.to_numpy().reshape(len(columns), -1):
        used, counts = _tally(codes, len(state))
        _, points, commas, unsure, words = np.bincount(state[used], counts, minlength=5)
        mark = None if points == commas else "." if points > commas else ","
        doubtful = np.flatnonzero(state[codes] == 3) if unsure else _NONE
        bad = np.flatnonzero(state[codes] == 4) if words else _NONE
        votes, spellings = int(abs(points - commas)), int(np.count_nonzero(~gap[used]))
        percent = np.flatnonzero(signed[codes]) if signed[used].any() else _NONE
        with_comma = comma[codes[doubtful]]
        found.append(Numerals(value[codes], mark, votes, bad, doubtful, with_comma, "", spellings, percent))
    return found


def _tally(codes: Ints, size: int) -> tuple[Ints, Ints]:
    """The codes that occur and their counts, without a pass over all ``size`` codes for a short column."""
    if size > 2 * len(codes):
        return np.unique(codes, return_counts=True)
    counts = np.bincount(codes)
    return np.flatnonzero(counts), counts[counts > 0]


def _matches(texts: pa.Array, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def _both_readings(texts: pa.Array, native: bool) -> tuple[Floats, Floats, Bools]:
    """Each text's value with a decimal point and with a decimal comma (NaN if none), and if it is a gap."""
    odd = pc.invert(pc.ascii_is_printable(texts))
    if odd.true_count:
        typed = [
            tidy(text).translate(NARROW | {0x2212: "-", 0x2019: "'"})
            for text in texts.filter(odd).to_pylist()
        ]
        texts = pc.replace_with_mask(texts, odd, pa.array(typed, pa.string()))
    texts = pc.ascii_trim_whitespace(texts)
    gap = np.asarray(pc.is_in(pc.ascii_lower(texts), pa.array(sorted(NO_NUMBER))))
    percent = np.asarray(pc.ends_with(texts, "%"))
    dressed = pa.array(_matches(texts, rf".*(?:[-%)]|{_MONEY})|(?:['–*]|-?{_MONEY}).*"))
    if dressed.true_count:
        bare = pc.replace_substring_regex(texts.filter(dressed), rf"^['*]|'$| ?%$| ?{_MONEY} ?", "")
        bare = pc.replace_substring_regex(bare, r"^(?:\((.+)\)|(.+)-|–(.+))$", r"-\1\2\3")
        texts = pc.replace_with_mask(texts, dressed, bare)
    point, comma = _reading(texts, ".", ","), _reading(texts, ",", ".")
    if native:
        comma = np.where(_matches(texts, _PLAIN.pattern.replace("[.,]", r"\.")), point, comma)
    scale = np.where(percent, 100, 1)
    return point / scale, comma / scale, gap


def _reading(texts: pa.Array, mark: str, other: str) -> Floats:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    valid = _matches(texts, rf"[-+]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?")
    digits = texts.filter(valid)
    for old, new in ((other, ""), (" ", ""), ("'", ""), (mark, ".")):
        digits = pc.replace_substring(digits, old, new)
    values = np.full(len(texts), np.nan)
    values[valid] = digits.cast(pa.float64()).to_numpy()
    return np.where(np.isinf(values), np.nan, values)
