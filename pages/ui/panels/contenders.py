"""The analyses to compare: several learners on one table, or several uploaded files."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from ndcore.analysis.upload import File, Upload
from ndcore.learners.registry import LEARNERS
from ndcore.posteriors.reading import FilePosteriors
from pages.ui.forms.questions import explain
from pages.ui.forms.rare import offered
from pages.ui.jobs.waiting import release, submit
from pages.ui.state.analysis import PageAnalysis, job_of, needs_no_question
from pages.ui.state.desk import desk
from pages.ui.state.lesson import bare
from pages.ui.state.settings import bound, settings
from pages.ui.state.upload import take_file
from pages.ui.text import say, section

MOST_FILES = 7
QUICK = ("logistic", "forest")


def learners(work: PageAnalysis) -> dict[str, PageAnalysis]:
    """The analysis with each chosen learner that has finished. The others show their progress."""
    s = settings()
    chosen = [name for name in LEARNERS if name in (s.learners or (s.learner, *QUICK))]
    if not bare():
        named: dict[str, Any] = {
            "format_func": lambda name: LEARNERS[name].title,
            "label_visibility": "collapsed",
        }
        st.pills(
            "Learners",
            offered(LEARNERS, chosen),
            selection_mode="multi",
            **named,
            **bound("learners", chosen),
        )
    for name in LEARNERS.keys() - chosen:
        release(f"compare-{name}-testing")
    rivals = {name: replace(work.revised(learner=name), part=f"compare-{name}-") for name in chosen}
    for rival in sorted(rivals.values(), key=lambda rival: rival.effort().wait):
        if not rival.stored_training and needs_no_question(rival.effort()):
            submit(f"{rival.part}testing", *job_of(rival.testing), rival.effort().memory)
    finished = {}
    with st.container():
        for name, rival in rivals.items():
            with section():
                _ = rival.post
                finished[LEARNERS[name].short_title] = rival
    return finished


def files(work: PageAnalysis) -> dict[str, PageAnalysis]:
    """The probabilities in use, and any further files."""
    others = desk().rivals

    def add(file: File) -> None:
        rival = Upload(file).read(probabilities=True)
        own = work.upload.options if work.upload else rival.options
        alike = rival.read(group=own.group, order=own.order)
        earlier = [other for other in others if other.file is not file]
        others[:] = [*earlier, rival if alike.error else alike][-MOST_FILES:]

    take_file(f"Add another model's probabilities for the same classes (up to {MOST_FILES})", "rival", add)

    def store(position: int, **options: Any) -> None:
        others[position] = others[position].read(**options)

    finished = {work.title: work}
    for position, other in enumerate(others):
        name, result = f"{other.file.name} ({position + 2})", other.result
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(
                " ".join([f"{name}.", *(other.report.messages() if other.report else ())]),
                "small",
            )
            st.button("Remove", f"remove-{position}", on_click=others.remove, args=(other,))
        if other.error:
            explain(other.error, f"rival-{position}", partial(store, position))
        elif isinstance(result, FilePosteriors) and set(result.names) == set(work.source.names):
            finished[name] = work.about(result, other.key, f"rival-{position}-", held_out=None)
        else:
            say(f"{name} has other classes than {work.title}, so it is not compared.", "error")
    return finished
