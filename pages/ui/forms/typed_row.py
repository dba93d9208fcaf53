"""One row that the visitor types in, starting from a real one."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui.text import say

MOST_FIELDS = 40
_ACROSS = 4


def _field(column: pd.Series, start: Any, label: str, key: str, share: bool) -> object:
    hidden: dict[str, Any] = {"key": key, "label_visibility": "collapsed", "placeholder": "missing"}
    if share:
        return st.number_input(label, 0.0, 1.0, float(start), 0.05, "%g", **hidden)
    if pd.api.types.is_numeric_dtype(column):
        step = 10.0 ** np.floor(np.log10(np.nan_to_num(column.iloc[:2000].std()) / 2 or 1))
        return st.number_input(
            label, value=None if pd.isna(start) else float(start), step=step, format="%g", **hidden
        )
    options = list(column.astype("category").cat.categories)
    return st.selectbox(label, options, None if pd.isna(start) else options.index(start), **hidden)


def typed_row(X: pd.DataFrame, row: int, key: Hashable, shares: bool = False) -> pd.DataFrame:
    """Row ``row`` of ``X`` with the visitor's changes. With ``shares``, every value is from 0 to 1."""
    fields, changed = X.iloc[:, :MOST_FIELDS], {}
    for position, (name, column) in enumerate(fields.items()):
        if position % _ACROSS == 0:
            places = st.columns(_ACROSS)
        with places[position % _ACROSS], st.container(gap="xxsmall"):
            say(str(name), "small")
            # A label would be read as Markdown, so the hidden one has only the name's letters and digits.
            label = "".join(c if c.isalnum() else " " for c in str(name)).strip() or f"Column {position + 1}"
            value = _field(column, column.iloc[row], label, f"field-{hash(key)}-{row}-{position}", shares)
        numeric = pd.api.types.is_numeric_dtype(column)
        changed[name] = pd.Series([value], dtype=float if numeric else column.dtype)
    if X.shape[1] > MOST_FIELDS:
        st.caption(f"The other {X.shape[1] - MOST_FIELDS:,} columns keep the starting row's values.")
    return pd.concat([pd.DataFrame(changed), X.iloc[[row], MOST_FIELDS:].reset_index(drop=True)], axis=1)
