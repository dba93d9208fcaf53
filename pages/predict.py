"""What are the sets for my new rows?"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from ndcore.arrays import Floats
from ndcore.data.dataset import Dataset
from ndcore.data.reading.new_rows import NewRows, read_new_rows
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reshaping import merged_labels
from ndcore.export.tables import answer_table
from ndcore.learners.registry import LEARNERS
from ndcore.posteriors.checks import normalised
from ndcore.posteriors.merging import merge_columns
from ndcore.posteriors.reading import FilePosteriors
from ndcore.posteriors.reading_new import read_new_probabilities
from ndcore.scenes.one_row import row_scene
from ndcore.scenes.predict import say_calibration, say_estimate, say_given
from ndcore.scoring.needs import RecallNeed
from ndcore.sets.decision import Decision
from pages.ui.charts.live import live
from pages.ui.forms.new_rows import new_rows
from pages.ui.forms.typed_row import typed_row
from pages.ui.jobs.waiting import background
from pages.ui.panels.downloads import downloads, table_buttons
from pages.ui.state.cache import cached
from pages.ui.state.decision import decision_in_force, for_slider, slider_note, stated_need
from pages.ui.state.settings import change, settings
from pages.ui.state.source import Source
from pages.ui.state.training import ask_if_slow, held_out, training_seconds
from pages.ui.text import say, section

MOST_SHOWN = 1000


@dataclass(frozen=True)
class Predictor:
    """``fixed`` says that the decision is this model's own, so that the slider has no say in it."""

    key: Hashable
    proba: Callable[[pd.DataFrame], Floats]
    decision: Decision
    claim: str
    fixed: bool = False
    obstacle: str | None = None


def _predictor(source: Source) -> Predictor:
    s, decision, content = settings(), decision_in_force(source), source.content
    need = stated_need(source) if s.follow and not decision.ordinal else None
    need = need if isinstance(need, RecallNeed) else None
    if not isinstance(content, Dataset):
        claim = say_given(decision, content, need, source.held_out == "unseen", "the Data page")
        return Predictor(
            source.key, lambda X: normalised(X.to_numpy(float)), decision, claim, bool(decision.band)
        )
    key = ("predictor", source.key, s.learner, s.seed, need and (need, s.folds, s.repeats))
    ask_if_slow(source, s.learner, "predictor", key, training_seconds(source, s.learner) / s.repeats / 2)
    call = (
        "ndcore.estimators.predictor:fit_predictor",
        (content, s.learner, need, s.seed, s.folds, s.repeats),
    )
    model = background("predictor", key, f"Training: {LEARNERS[s.learner].title}", call, 2)
    if need:
        claim = say_calibration(model, need, decision)
        return Predictor(key, model.predict_proba, model.decision_, claim, True, model.obstacle_)
    return Predictor(
        key, model.predict_proba, decision, say_estimate(decision, source.names), bool(decision.band)
    )


def _uploaded(source: Source, predictor: Predictor) -> None:
    content = source.content
    original = source.upload.result if source.upload else None

    def read(raw: bytes, options: ReadOptions, name: str) -> NewRows:
        if isinstance(original, FilePosteriors):
            return read_new_probabilities(raw, original, options, name=name)
        return read_new_rows(raw, source.table("Predicting"), options, name=name)

    def probabilities(rows: NewRows) -> Floats:
        proba = predictor.proba(rows.X)
        merged = not isinstance(content, Dataset) and source.recipe.merge
        return (
            merge_columns(proba, merged_labels(source.original_names, source.recipe.merge)[1])
            if merged
            else proba
        )

    found = new_rows(source.key, read)
    if not found:
        return
    key, rows = found
    proba = cached(("predicted", predictor.key, key), lambda: probabilities(rows))
    sets = predictor.decision.sets(proba)
    say(f"{len(sets):,} new rows: {(sets.sum(axis=1) > 1).sum():,} get several classes.", "lead")
    head = slice(MOST_SHOWN)
    shown = answer_table(proba[head], sets[head], source.names, rows.carried.iloc[head, :30])
    st.dataframe(
        shown.iloc[:, : -len(source.names)].iloc[:, :80],
        hide_index=True,
        height=min(38 + 35 * len(shown), 300),
    )
    if len(sets) > MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN:,} rows. The download has them all.")
    with st.container(horizontal=True):
        table_buttons(
            "Predictions",
            "predictions",
            lambda: answer_table(proba, sets, source.names, rows.carried),
            len(sets),
        )


def _typed(source: Source, predictor: Predictor) -> None:
    content, decision = source.content, predictor.decision
    st.subheader("Or change one row and watch its answer", anchor=False)
    result = st.container()
    rows = len(content.y)
    row = (
        st.number_input(
            "Start from this row of the data", 1, rows, key=f"start-{hash(source.key)}", width=220
        )
        - 1
    )
    if isinstance(content, Dataset):
        X = typed_row(content.X, row, source.key)
    else:
        X = typed_row(
            pd.DataFrame(content.proba[[row]], columns=source.names), 0, (source.key, row), shares=True
        )
        st.caption("The probabilities are scaled to sum to 1.")
    with result:
        p, shown = predictor.proba(X)[0], decision if predictor.fixed else for_slider(decision)
        note = "" if predictor.fixed else slider_note(source, decision, scored=False)
        live(
            "typed",
            (p.tobytes(), source.key, shown, predictor.fixed),
            lambda: row_scene(p, source.names, shown, not predictor.fixed),
            note,
        )


def show(source: Source) -> None:
    predictor = _predictor(source)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(predictor.claim, "info")
        if predictor.fixed:
            st.button("Set β by hand", on_click=change, kwargs={"follow": False})
    with st.container(), section():
        if predictor.obstacle:
            say(predictor.obstacle, "warning")
        _uploaded(source, predictor)
    with st.container(), section():
        _typed(source, predictor)
    record = st.expander("Download a record of the decision", key="record", on_change="rerun")
    if record.open:
        with record:
            downloads(source, held_out(source), decision_in_force(source), predictor.claim)
