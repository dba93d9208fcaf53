"""Tables of real rows with their answers."""

import numpy as np
import pandas as pd
import streamlit as st

from ndcore.analysis.answers import own_columns
from ndcore.arrays import Ints
from ndcore.sets.naming import say_sets
from pages.ui.panels.why import held_out_view
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.desk import desk
from pages.ui.text import data_frame, section

MOST_ROWS = 500
MOST_COLUMNS = 30


def remember_row(work: PageAnalysis, line: int) -> None:
    desk().rows[work.source_key] = int(work.lines[line]), int(work.post.repeat[line]) + 1


def show_rows(work: PageAnalysis, lines: Ints, name: str) -> None:
    """These held-out lines, with their answers and the columns that they came with. A click opens one."""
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
    table = table.merge(own, "left", left_index=True, right_index=True, suffixes=("", " (column)"))
    key = f"rows-{name}-{hash((work.post_key, shown.tobytes()))}"
    picked = data_frame(table, 320, None, key, lambda row: remember_row(work, int(shown[row])))
    if picked is None:
        st.caption("Click a row to see why it gets its answer.")
    if work.table_left_out:
        st.caption("The rows' own columns were left out when this analysis was saved.")
    if len(lines) > MOST_ROWS:
        st.caption(
            f"The first {MOST_ROWS:,} of {len(lines):,}. The download of every row's answer has them all."
        )
    if picked is not None:
        st.session_state[f"opened-{name}"] = work.post_key, int(shown[picked])
    # The case stays open when another β changes the list.
    opened_in, line = st.session_state.get(f"opened-{name}", (None, 0))
    if opened_in == work.post_key:
        with st.container(), section():
            held_out_view(work, line, f"row-{name}")
