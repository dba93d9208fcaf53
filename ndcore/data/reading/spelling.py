"""What a single cell looks like: a number, a date, a gap, or a word to be tidied."""

import re
import unicodedata
from collections.abc import Collection

_SHEET_ERRORS = {"#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
NO_VALUE = frozenset({"", "?", *_SHEET_ERRORS})
MAYBE_NO_VALUE = frozenset({"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n"})
NO_NUMBER = MAYBE_NO_VALUE | {"", "?", "none", "missing", "unknown", ".", "-", "--", "–", "—"}

# Loose on purpose: it tells data from names. The module `numerals` decides what a cell is worth.
NUMBER_LIKE = re.compile(r"[-+−(]?[$€£¥]? ?[-−]?[.,]?\d([\d.,'’]|\s\d{3})*([eE][-+]?\d+)?\s?[%$€£¥)-]?")

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|[-+]\d\d:?(\d\d)?))?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|[0-3]?\d[-/.][0-3]?\d[-/.](\d\d|\d{4})|(19|20)\d\d-[01]\d"
    rf"|\d\d?\.?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
DATE = re.compile(rf"({_DAY})([t ,]+{_TIME})?|{_TIME}", re.IGNORECASE)

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\x1a\u200b\ufeff]")
# Only the full-width forms: all of NFKC would also turn 10² into 102.
NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def tidy(cell: str) -> str:
    """The cell without what the eye cannot see: outer and doubled spaces, and two ways to store an accent.

    Single quotation marks around the whole of it go too.
    """
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    cell = " ".join(cell.split())
    return (
        cell[1:-1].strip() if len(cell) > 2 and cell[0] == cell[-1] == "'" and cell.count("'") == 2 else cell
    )


def may_be_gap(word: str) -> bool:
    """Whether the word is NA, null or the like. Na is sodium, and Nan a name."""
    return word.lower() in MAYBE_NO_VALUE and word not in ("Na", "Nan")


def likeness(word: str) -> str:
    """The same text for words that differ only by letter case, letter width or a final period."""
    return word.translate(NARROW).casefold().removesuffix(".") or word


def name_words(name: str) -> list[str]:
    """The words of a column name.

    >>> name_words("patientID"), name_words("Client no.")
    (['patient', 'id'], ['client', 'no'])
    """
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def mentions(name: str, words: Collection[str]) -> bool:
    """Whether a column's name has any of these words."""
    return any(word in words for word in name_words(name))


def names_classes(name: str) -> bool:
    """Whether a column's name says that it holds classes."""
    words = {"class", "classes", "label", "labels", "target", "y", "category", "outcome", "diagnosis"}
    return mentions(name, words)


def says_guess(name: str) -> bool:
    """Whether a column's name says that it holds a model's predicted class."""
    return mentions(
        name, {"pred", "predict", "predicted", "prediction", "predictions", "ypred", "yhat", "guess"}
    ) or (name_words(name) == ["y", "hat"])
