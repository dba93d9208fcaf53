"""The tables of probabilities to compare: several learners on one table, or several uploaded files."""

from functools import partial
from typing import Any

import streamlit as st

from ndcore.learners.registry import LEARNERS
from ndcore.posteriors.reading import FilePosteriors
from pages.ui.forms.questions import explain
from pages.ui.jobs.waiting import release, submit
from pages.ui.state.settings import bound, settings
from pages.ui.state.source import Source
from pages.ui.state.training import SLOW_SECONDS, HeldOut, held_out, training_job, training_seconds
from pages.ui.state.upload import Upload, take_file
from pages.ui.text import say, section

MOST_FILES = 7
QUICK = ("logistic", "nb", "forest")


def learners(source: Source) -> dict[str, HeldOut]:
    """The chosen learners that have finished. The others show their progress."""
    s = settings()
    chosen = [name for name in LEARNERS if name in (s.learners or (s.learner, *QUICK))]
    if not s.present:
        named: dict[str, Any] = {
            "format_func": lambda name: LEARNERS[name].title,
            "label_visibility": "collapsed",
        }
        st.pills("Learners", LEARNERS, selection_mode="multi", **named, **bound("learners", chosen))
    for name in LEARNERS:
        if name not in chosen:
            release(f"compare-{name}")
    for name in sorted(chosen, key=partial(training_seconds, source)):
        if training_seconds(source, name) < SLOW_SECONDS:
            submit(f"compare-{name}", *training_job(source, name))
    finished = {}
    with st.container():
        for name in chosen:
            with section():
                finished[LEARNERS[name].title.partition(" (")[0]] = held_out(
                    source, name, f"compare-{name}", patience=0.7
                )
    return finished


def files(source: Source) -> dict[str, HeldOut]:
    """The probabilities in use, and any further files."""
    others: list[Upload] = st.session_state.setdefault("rivals", [])
    if file := take_file(
        f"Add another model's probabilities for the same classes (up to {MOST_FILES})", "rival"
    ):
        others[:] = [*others, Upload(file, probabilities=True).read()][-MOST_FILES:]

    def store(position: int, **options: Any) -> None:
        others[position] = others[position].read(**options)

    finished = {source.title: held_out(source)}
    for position, other in enumerate(others):
        name, result = f"{other.file.name} ({position + 2})", other.result
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(
                " ".join([f"{name}.", *(result.report.messages() if result and result.report else ())]),
                "small",
            )
            st.button("Remove", f"remove-{position}", on_click=others.remove, args=(other,))
        if other.error:
            explain(other.error, f"rival-{position}", partial(store, position))
        elif isinstance(result, FilePosteriors) and set(result.names) == set(source.names):
            finished[name] = HeldOut(other.key, result)
        else:
            say(f"{name} has other classes than {source.title}, so it is not compared.", "error")
    return finished
