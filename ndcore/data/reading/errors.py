"""Errors that an option can settle. Each interface spells the option in its own way."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any


class OptionError(ValueError):
    """The file cannot be read as asked. ``cause`` says why, and ``option`` names the setting to change."""

    def __init__(self, cause: str, option: str, choices: Mapping[Any, str] | None = None) -> None:
        super().__init__(cause, option, choices)
        self.cause = cause
        self.option = option
        self.choices = dict(choices or {})

    def explain(self, spell: Callable[[str, Any], str]) -> str:
        """The message, with ``spell(option, value)`` for each setting; the value is None for any value."""
        if not self.choices:
            return f"{self.cause} See the option {spell(self.option, None)}."
        ways = [f"{spell(self.option, value)} ({label})" for value, label in self.choices.items()]
        return f"{self.cause} Use {' or '.join(ways[:6])}{', among others' if len(ways) > 6 else ''}."

    def __str__(self) -> str:
        def keyword(option: str, value: Any) -> str:
            written = dict(value) if isinstance(value, tuple) else value
            return repr(option) if value is None else f"{option}={written!r}"

        return self.explain(keyword)


class Ambiguity(OptionError):
    """The file can be read in several ways. ``choices`` maps each value of ``option`` to a plain label."""


def listing(values: Iterable[object], most: int = 8) -> str:
    """The first few values, quoted, for a message.

    >>> listing("abc", most=2)
    "'a', 'b' and 1 more"
    """
    texts = [str(value) for value in values]
    shown = ", ".join(repr(text if len(text) <= 60 else f"{text[:57]}...") for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def counted(count: int, noun: str) -> str:
    """A number and its noun, such as "1 row" or "2 classes"."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
