"""How a file is written, and the reader's questions about it, as widgets."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from ndcore.data.reading.errors import Ambiguity, OptionError
from ndcore.data.reading.files import ENCODINGS
from ndcore.data.reading.grid import Dialect
from ndcore.data.reading.options import SEPARATORS, ReadOptions
from pages.ui.state.settings import showing
from pages.ui.text import say

Store = Callable[..., None]
_QUESTIONS = {"target": "Which column holds the classes?", "sheet": "Which sheet should be read?"}
_ENCODINGS = (*ENCODINGS, "cp1250", "cp1253", "cp1254", "cp1256", "cp949", "big5", "mac-roman")


def pick(
    label: str, key: str, options: Mapping[Any, str], value: Any, store: Callable[[Any], None], **more: Any
) -> None:
    """A select box, which shows users' text as it is.

    Its entries are positions, so any value may be chosen.
    """
    values = list(options)

    def chosen(position: int | None) -> None:
        if position is not None:
            store(values[position])

    shown = showing(key, values.index(value) if value in values else None, chosen)
    labels = dict(enumerate(options.values()))
    st.selectbox(label, labels, format_func=labels.__getitem__, **shown, **more)


def explain(error: ValueError, key: str, store: Store) -> None:
    """Say why a file could not be read and, where the reader knows the choices, ask."""
    if not isinstance(error, OptionError):
        say(str(error), "error")
        return
    say(error.cause, "warning" if isinstance(error, Ambiguity) else "error")
    if error.choices:
        named = error.option in ("target", "sheet", "encoding")
        labels = {value: f"{value}: {label}" if named else label for value, label in error.choices.items()}
        question = _QUESTIONS.get(error.option, "Which is right?")
        pick(question, f"{key}-answer", labels, object(), lambda value: store(**{error.option: value}))


def dialect_form(key: str, dialect: Dialect | None, options: ReadOptions, store: Store) -> None:
    """What was detected, with a way to override each part. Without a ``dialect``, nothing could be."""
    found = dialect or Dialect(
        "text", options.separator, options.decimal, options.encoding, options.header or 1
    )

    def override(label: str, option: str, choices: Mapping[Any, str], **more: Any) -> None:
        value = getattr(found, option)
        choices = {**choices, value: choices.get(value, str(value))} if value is not None else choices
        pick(label, f"{key}-{option}", choices, value, lambda new: store(**{option: new}), **more)

    with st.container(horizontal=True):
        if found.sheets:
            override("Sheet", "sheet", {sheet: sheet for sheet in found.sheets})
        if found.separator or not dialect:
            override("Separator", "separator", SEPARATORS)
        if found.header is not None:
            override(
                "Decimal mark", "decimal", {".": "point (1.5)", ",": "comma (1,5)"}, placeholder="none met"
            )
            shown = showing(f"{key}-header", found.header, lambda line: store(header=line))
            st.number_input("Line of the column names", 0, help="0 if the file has none.", **shown)
        if options.percent is not None:
            meanings = {True: "25 is 25%", False: "0.25 is 25%"}
            pick(
                "Without a percent sign",
                f"{key}-percent",
                meanings,
                options.percent,
                lambda on: store(percent=on),
            )
        if found.encoding or not dialect:
            override(
                "Encoding",
                "encoding",
                {name: name for name in _ENCODINGS},
                help="Change it if accents look wrong.",
            )
