"""Tables of real rows with their answers."""

import numpy as np
import pandas as pd
import streamlit as st

from ndcore.arrays import Ints
from ndcore.sets.naming import say_sets
from pages.ui.state.analysis import PageAnalysis

MOST_ROWS = 500
MOST_COLUMNS = 30


def show_rows(work: PageAnalysis, lines: Ints) -> None:
    """These held-out lines, with their answers and, if there are any, their features."""
    post, shown, names = work.post, lines[:MOST_ROWS], np.array(work.names, dtype=object)
    table = pd.DataFrame(
        {
            work.row_word: work.lines[shown],
            **({"Repeat": post.repeat[shown] + 1} if post.repeats > 1 else {}),
            "True class": names[post.y[shown]],
            "Single answer": names[post.proba[shown].argmax(axis=1)],
            "Answer": say_sets(work.sets[shown], post.names),
        }
    )
    if work.trains:
        features = work.table.X.iloc[post.row[shown], :MOST_COLUMNS].reset_index(drop=True)
        table = table.join(features, rsuffix=" (column)")
    st.dataframe(table, hide_index=True, height=min(38 + 35 * len(table), 320))
    if len(lines) > MOST_ROWS:
        st.caption(
            f"The first {MOST_ROWS:,} of {len(lines):,}. The download of every row's answer has them all."
        )
