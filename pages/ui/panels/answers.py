"""Tables of real rows with their answers."""

import numpy as np
import pandas as pd
import streamlit as st

from ndcore.analysis.answers import own_columns
from ndcore.arrays import Ints
from ndcore.sets.naming import say_sets
from pages.ui.state.analysis import PageAnalysis
from pages.ui.text import data_frame

MOST_ROWS = 500
MOST_COLUMNS = 30


def show_rows(work: PageAnalysis, lines: Ints) -> None:
    """These held-out lines, with their answers and the columns that they came with."""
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
    own = own_columns(work.data, post.row[shown]).iloc[:, :MOST_COLUMNS]
    data_frame(table.merge(own, "left", left_index=True, right_index=True, suffixes=("", " (column)")), 320)
    if work.table_left_out:
        st.caption("The rows' own columns were left out when this analysis was saved.")
    if len(lines) > MOST_ROWS:
        st.caption(
            f"The first {MOST_ROWS:,} of {len(lines):,}. The download of every row's answer has them all."
        )
