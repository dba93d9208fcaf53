"""One case that the visitor types in, starting from a real row. It outlives page changes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from ndcore.arrays import Ints
from ndcore.data.text import TEXT
from pages.ui.charts import live
from pages.ui.state.desk import desk
from pages.ui.state.settings import showing
from pages.ui.text import plain_label, say

MOST_FIELDS = 40
_ACROSS = 4


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows to start from, the number that the visitor knows each by, and a key that stands for them."""

    X: pd.DataFrame
    lines: Ints
    word: str
    key: Hashable


@dataclass
class _Typed:
    """The rows that it starts from, the number of one, the values changed since, and the whole case."""

    key: Hashable
    line: int
    changes: dict[Hashable, Any] = field(default_factory=dict)
    case: dict[Hashable, Any] = field(default_factory=dict)


def start_from(rows: Rows, line: int | None = None) -> None:
    """Start from this line, which is then the chosen row on the other pages too."""
    if line is not None:
        desk().rows[rows.key] = line, desk().rows.get(rows.key, (line, 1))[1]
    desk().typed = _Typed(rows.key, int(rows.lines[0]) if line is None else min(line, int(rows.lines[-1])))


def starting_row(offered: Mapping[str, Rows]) -> tuple[str, pd.DataFrame]:
    """Which of the ``offered`` rows the visitor starts from, and the one row."""
    keys = {rows.key: name for name, rows in offered.items()}
    if (before := desk().typed) is None or before.key not in keys:
        rows = next(iter(offered.values()))
        start_from(rows, desk().rows.get(rows.key, (None,))[0])
        # A case that the visitor has worked on outlives its starting row, as far as its columns do.
        for name, value in before.case.items() if before and before.changes else ():
            if name in rows.X and (
                value is None or isinstance(value, float) == (rows.X[name].dtype.kind in "fiub")
            ):
                desk().typed.changes[name] = value
    elif not before.changes and desk().rows.get(before.key, (before.line,))[0] != before.line:
        start_from(offered[keys[before.key]], desk().rows[before.key][0])
    typed: _Typed = desk().typed
    name, rows = keys[typed.key], offered[keys[typed.key]]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(offered) > 1:
            shown = showing("typed-from", name, lambda chosen: start_from(offered[chosen]))
            st.selectbox("Start from a row of", list(offered), width=220, **shown)
        shown = showing(f"typed-line-{hash(rows.key)}", typed.line, partial(start_from, rows))
        st.number_input(rows.word, int(rows.lines[0]), int(rows.lines[-1]), width=220, **shown)
        st.button("Undo my changes", on_click=typed.changes.clear, disabled=not typed.changes)
    row = int(np.searchsorted(rows.lines, typed.line))
    if rows.lines[row] != typed.line:
        st.caption(f"{rows.word} {typed.line} holds no case, so this starts from {rows.lines[row]}.")
    return name, rows.X.iloc[[row]].reset_index(drop=True)


def _field(known: pd.Series, value: Any, shown: dict[str, Any], share: bool) -> None:
    # Only a widget whose default is None can be emptied.
    label = plain_label(str(known.name))
    shown = {**shown, "label_visibility": "collapsed", "placeholder": "missing"}
    if share:
        st.number_input(label, 0.0, 1.0, None, 0.05, "%g", **shown)
    elif pd.api.types.is_numeric_dtype(known):
        step = 10.0 ** np.floor(np.log10(np.nan_to_num(known.iloc[:2000].std()) / 2 or 1))
        st.number_input(label, value=None, step=step, format="%g", **shown)
    elif known.dtype == TEXT:
        st.text_area(label, None, **shown)
    else:
        options = [str(category) for category in known.astype("category").cat.categories]
        options += [value] * (value is not None and value not in options)
        st.selectbox(label, options, None, accept_new_options=True, **shown)


def typed_row(
    start: pd.DataFrame, known: pd.DataFrame, units: Mapping[str, str], shares: bool = False
) -> pd.DataFrame:
    """The row ``start`` with the visitor's changes. ``known`` has the categories and sizes to offer.

    With ``shares``, every value is from 0 to 1.
    """
    typed: _Typed = desk().typed
    values = {}
    for position, (name, column) in enumerate(known.iloc[:, :MOST_FIELDS].items()):
        numeric, value = pd.api.types.is_numeric_dtype(column), typed.changes.get(name, start.at[0, name])
        value = None if pd.isna(value) else float(value) if numeric else str(value)
        typed.case[name] = value
        values[name] = pd.Series([value], dtype=float if numeric else "str")
        if position % _ACROSS == 0:
            places = st.columns(1 if known.dtypes.tolist() == [TEXT] else _ACROSS)
        with places[position % _ACROSS], st.container(gap="xxsmall"):
            unit = units.get(str(name), "")
            say(f"{name}" + {"": "", "%": " (0.25 is 25%)"}.get(unit, f" ({unit})"), "small")
            key = f"field-{hash(typed.key)}-{position}"
            _field(column, value, showing(key, value, partial(typed.changes.__setitem__, name)), shares)
    with st.container(key="comma"):
        live.component("comma")(key="decimal-comma")
    if known.shape[1] > MOST_FIELDS:
        st.caption(f"The other {known.shape[1] - MOST_FIELDS:,} columns keep the starting row's values.")
    return pd.concat([pd.DataFrame(values), start.iloc[:, MOST_FIELDS:]], axis=1)
