"""The controls that every page shares: the data set, the learner and how it is tested."""

import streamlit as st

from ndcore.data.catalog import CATALOG
from ndcore.data.toys import TOYS
from ndcore.learners.registry import LEARNERS
from pages.ui.state.settings import UPLOAD, bound, change, settings, showing
from pages.ui.state.source import Source
from pages.ui.state.upload import accepted
from pages.ui.text import say

SHORTCUTS = ("vehicle", "yeast", "vowel")


def _choose_data(name: str | None) -> None:
    if name:
        settings().choose_data(name)


def data_shortcuts(key: str, titles: dict[str, str], current: str) -> None:
    shown = showing(key, current if current in titles else None, _choose_data)
    st.pills(
        "Data sets at one click",
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **shown,
    )


def _toy_knobs(source: Source) -> None:
    # Shaping a page's opening toy is choosing it.
    toy, chosen = TOYS[source.name], {"dataset": source.name}
    noise = dict(source.recipe.options)["noise"]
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


def _undo_buttons(source: Source) -> None:
    s, recipe = settings(), source.recipe
    if recipe.sample:
        st.button(f"Use all rows, not {recipe.sample:,}", on_click=change, kwargs={"sample": 0})
    if recipe.merge:
        st.button(
            "Undo the merge of classes", on_click=change, kwargs={"merge": (), "protect": (), "floors": ()}
        )
    if s.floors:
        st.button("Remove the floors under β", on_click=change, kwargs={"floors": (), "follow": False})


def sidebar(source: Source) -> None:
    upload = accepted()
    titles = {UPLOAD: f"Your file: {upload.file.name}"} if upload else {}
    titles |= {name: f"{entry.title} ({name})" for name, entry in CATALOG.items()}
    titles |= {name: f"Toy: {toy.title}" for name, toy in TOYS.items()}
    st.selectbox(
        "Data set", titles, format_func=titles.__getitem__, **showing("dataset", source.name, _choose_data)
    )
    data_shortcuts("shortcut", {name: name.capitalize() for name in SHORTCUTS}, source.name)
    if entry := CATALOG.get(source.name) or TOYS.get(source.name):
        say(entry.description, "small")
    if source.name in TOYS:
        _toy_knobs(source)
    if source.name in CATALOG and (group := CATALOG[source.name].group):
        st.toggle(f"Group the folds by {group}", **bound("grouped"))
        st.caption(
            f"Random folds, as in the paper, let the model train on the very {group}s that it is tested on. "
            f"Grouped folds test it on new {group}s, so they score lower."
        )
    if source.content.ordered and len(source.names) > 2:
        st.toggle(
            "Answer with intervals", help="Name only runs of neighbouring classes.", **bound("intervals")
        )
    _undo_buttons(source)
    if not source.recipe.trains:
        st.caption("The probabilities come from your own model, so nothing is trained here.")
        return
    st.selectbox("Learner", LEARNERS, format_func=lambda name: LEARNERS[name].title, **bound("learner"))
    st.caption(LEARNERS[settings().learner].description)
    with st.expander("Folds, repeats and seed"):
        folds = "The rows are split into this many parts. Each is tested by a model trained on the others."
        st.number_input("Folds", 2, 20, help=folds, **bound("folds"))
        st.number_input(
            "Repeats", 1, 10, help="How often that is done, with a new split.", **bound("repeats")
        )
        st.number_input("Seed", 0, 1_000_000, help="The same seed gives the same results.", **bound("seed"))
