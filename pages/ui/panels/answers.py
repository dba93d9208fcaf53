"""Tables of real rows with their answers."""

import numpy as np
import pandas as pd
import streamlit as st

from ndcore.arrays import Bools, Ints
from ndcore.data.dataset import Dataset
from ndcore.posteriors.table import Posteriors
from ndcore.sets.naming import say_sets
from pages.ui.state.source import Source

MOST_ROWS = 500
MOST_COLUMNS = 30


def show_rows(source: Source, post: Posteriors, sets: Bools, lines: Ints, most: int = MOST_ROWS) -> None:
    """These lines of ``post``, with their answers and, if there are any, their features."""
    shown, names = lines[:most], np.array(post.names, dtype=object)
    table = pd.DataFrame(
        {
            source.row_word: source.lines[post.row[shown]],
            **({"Repeat": post.repeat[shown] + 1} if post.repeats > 1 else {}),
            "True class": names[post.y[shown]],
            "Single answer": names[post.proba[shown].argmax(axis=1)],
            "Answer": say_sets(sets[shown], post.names),
        }
    )
    if isinstance(source.content, Dataset):
        features = source.content.X.iloc[post.row[shown], :MOST_COLUMNS].reset_index(drop=True)
        table = table.join(features, rsuffix=" (column)")
    st.dataframe(table, hide_index=True, height=min(38 + 35 * len(table), 320))
    if len(lines) > most:
        st.caption(f"The first {most:,} of {len(lines):,}. The download of every row's answer has them all.")
