"""The controls that every page shares: the data set, the learner and how it is tested."""

from typing import Any

import streamlit as st

from ndcore.data.catalog import CATALOG
from ndcore.data.toys import TOYS
from ndcore.learners.registry import LEARNERS
from pages.ui.forms.rare import offered, rare_switch
from pages.ui.panels.lesson_panel import leave_lesson
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.settings import UPLOAD, bound, change, settings, showing
from pages.ui.state.upload import accepted, switch_data
from pages.ui.text import say


def _choose_data(name: str | None) -> None:
    if name:
        leave_lesson()  # Its words are about its own data.
        switch_data(name)


def _toy_knobs(work: PageAnalysis) -> None:
    # Shaping a page's opening toy is choosing it.
    toy, chosen = TOYS[work.name], {"dataset": work.name}
    noise = work.origin and work.origin.options["noise"]
    st.slider("Points", 20, 2000, step=20, **bound("size", **chosen))
    st.slider("Noise or overlap", 0.0, toy.max_noise, step=0.01, **bound("noise", noise, **chosen))
    st.slider(
        "Class balance",
        0.05,
        0.95,
        step=0.05,
        help="0.5 is even. Higher values make the last class more common.",
        **bound("balance", **chosen),
    )


def _data_switches(work: PageAnalysis) -> None:
    spec = work.specification
    if work.source.groups is not None and not work.table_left_out:
        entry = CATALOG.get(work.name)
        group = entry.group if entry else "group"
        st.toggle(f"Test on new {group}s", **bound("grouped"))
        st.caption(
            f"Each {group}'s rows stay in one fold. Without that, the model is tested on {group}s that "
            "it learned from, and scores higher than it will on new ones."
        )
    if work.data.ordered and len(work.names) > 2:
        st.toggle(
            "Answer with intervals", help="Name only runs of neighbouring classes.", **bound("intervals")
        )
    if work.sampled and work.trains:
        st.button(f"Use all rows, not {spec.sample:,}", on_click=change, kwargs={"sample": 0})
    if spec.merge:
        undone: dict[str, Any] = {
            "merge": (),
            "protect": (),
            "targets": (),
            "priced": (),
            "floors": (),
            "find": -1,
            "plus": None,
            "minus": None,
        }
        st.button("Undo the merge of classes", on_click=change, kwargs=undone)


def sidebar(work: PageAnalysis) -> None:
    upload = accepted()
    titles = {UPLOAD: f"Your file: {upload.file.name}"} if upload else {}
    titles |= {name: f"{entry.title} ({name})" for name, entry in CATALOG.items()}
    titles |= {name: f"Toy: {toy.title}" for name, toy in TOYS.items()}
    st.selectbox(
        "Data set", titles, format_func=titles.__getitem__, **showing("dataset", work.name, _choose_data)
    )
    if entry := CATALOG.get(work.name) or TOYS.get(work.name):
        say(entry.description, "small")
    if work.name in TOYS:
        _toy_knobs(work)
    _data_switches(work)
    if not work.trains:
        why = (
            "The table was left out of the saved file"
            if work.has_model
            else "The probabilities come from your own model"
        )
        st.caption(f"{why}, so nothing is trained here.")
        rare_switch()
        return
    learners = offered(LEARNERS, [settings().learner])
    st.selectbox("Learner", learners, format_func=lambda name: LEARNERS[name].title, **bound("learner"))
    st.caption(LEARNERS[settings().learner].description)
    with st.expander("More options"):
        rare_switch()
        folds = "The rows are split into this many parts. Each is tested by a model trained on the others."
        st.number_input("Folds", 2, 20, help=folds, **bound("folds"))
        st.number_input(
            "Repeats", 1, 10, help="How often that is done, with a new split.", **bound("repeats")
        )
        st.number_input("Seed", 0, 1_000_000, help="The same seed gives the same results.", **bound("seed"))
