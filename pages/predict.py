"""What are the sets for my new rows?"""

import pandas as pd
import streamlit as st

from ndcore.analysis.answers import answer_table
from ndcore.analysis.claims import say_in_use
from ndcore.data.dataset import Dataset
from ndcore.posteriors.checks import normalised
from ndcore.scenes.one_row import row_scene
from pages.ui.forms.new_rows import new_rows
from pages.ui.forms.typed_row import typed_row
from pages.ui.panels.decision import caveats, decision_chart
from pages.ui.panels.downloads import downloads, table_buttons
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.text import say, section

MOST_SHOWN = 1000


def _uploaded(work: PageAnalysis) -> None:
    if not (found := new_rows(work)):
        return
    key, rows = found
    proba = cached(("predicted", work.post_key, key), lambda: work.probabilities(rows.X))
    sets, head = work.decision.sets(proba), slice(MOST_SHOWN)
    say(f"{len(sets):,} new rows: {(sets.sum(axis=1) > 1).sum():,} get several classes.", "lead")
    shown = answer_table(proba[head], sets[head], work.names, rows.carried.iloc[head, :30])
    height = min(38 + 35 * len(shown), 300)
    st.dataframe(shown.iloc[:, : -len(work.names)].iloc[:, :80], hide_index=True, height=height)
    if len(sets) > MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN:,} rows. The download has them all.")
    with st.container(horizontal=True):
        table_buttons("Predictions", "predictions", lambda: work.predict(rows), len(sets))


def _typed(work: PageAnalysis) -> None:
    source, key = work.source, work.source_key
    st.subheader("Or change one row and watch its answer", anchor=False)
    result, label = st.container(), "Start from this row of the data"
    row = st.number_input(label, 1, len(source.y), key=f"start-{hash(key)}", width=220) - 1
    if isinstance(source, Dataset):
        st.caption("The model may have learned from this row. Explore shows its answer when it was held out.")
        X = typed_row(source.X, row, key)
    else:
        st.caption("The probabilities are scaled to sum to 1.")
        given = pd.DataFrame(source.proba[[row]], columns=source.names)
        X = normalised(typed_row(given, 0, (key, row), shares=True).to_numpy(float))
    with result:
        p = work.probabilities(X)[0]
        shown = (p.tobytes(), work.data_key)
        decision_chart(
            "typed", work, shown, lambda: row_scene(p, work.names, work.decision, True), scored=False
        )


def show(work: PageAnalysis) -> None:
    with st.container():
        say(say_in_use(work), "info")
        if work.specification.need:
            caveats(work)
        if work.obstacle:
            say(work.obstacle, "warning")
        _ = work.trains and work.model  # Both parts below wait for it, and so share one progress bar.
    with st.container(), section():
        _uploaded(work)
    with st.container(), section():
        _typed(work)
    record = st.expander("Download a record of the decision", key="record", on_change="rerun")
    if record.open:
        with record:
            downloads(work)
