"""What does β do on this data?"""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from ndcore.analysis.claims import say_provenance
from ndcore.data.reading.errors import counted
from ndcore.scenes.explore import explore_scene, introductions
from ndcore.scenes.one_row import entry_table, loss_chart
from ndcore.scenes.scene import Scene
from ndcore.scenes.together import FEW_CLASSES, Place, say_several, together_view
from pages.ui.charts.live import Click, live, still
from pages.ui.forms.find import find_box, found_class
from pages.ui.panels.answers import show_rows
from pages.ui.panels.decision import caveats, decision_chart
from pages.ui.panels.downloads import downloads
from pages.ui.panels.offer import offer
from pages.ui.panels.why import held_out_view
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.desk import desk
from pages.ui.state.lesson import bare
from pages.ui.state.settings import showing
from pages.ui.text import say, section, table

HOW = r"""
A classifier gives each class a probability. Instead of always naming the likeliest class, it may name several
when it is unsure. **β says how much a miss matters against a longer answer**: at 0 it names one class, and at
∞ all of them.

An answer of $r$ classes that holds the true class scores $F_\beta = (1+\beta^2)/(\beta^2+r)$, and one that
misses it scores 0. For each row, the answer is the set with the best expected $F_\beta$ (del Coz, Díez and
Bahamonde, 2009).

- **Recall** is how often the true class is in the answer. It rises with β.
- **Precision** is $1/r$ for a right answer. It falls as answers grow.
- **F1** and **F2** weigh the two. With good probabilities F1 peaks near β = 1, and F2 near β = 2.
- The shading around a curve is one standard deviation over the folds.
"""


def _together(work: PageAnalysis) -> None:
    key = (work.post_key, work.decision, found := found_class(work))
    view = cached(("together", key), lambda: together_view(work.post, work.sets, found))
    say(cached(("several", key), lambda: say_several(work.post, work.sets)))

    def pick(part: Place | None) -> None:
        st.session_state.cell = key, part

    def click(at: Click) -> None:
        pick(view.part_at(*at["end"]))

    caption = f"{work.title}, {work.decision}"
    live("matrix", key, lambda: Scene([replace(view.chart, clicks=True)]), caption, on_click=click)
    st.caption(view.legend)
    picked, part = st.session_state.get("cell", (None, None))
    part = part if picked == key and part in view.parts else None
    words = {place: said for place, (said, _) in view.parts.items()}
    st.selectbox(
        "List the rows",
        words,
        None,
        format_func=words.__getitem__,
        placeholder="Click the chart above, or choose here",
        **showing("cell", part, pick),
    )
    if part:
        lines = np.flatnonzero(view.parts[part][1])
        say(f"{counted(len(lines), 'answer')}: {words[part]}.")
        show_rows(work, lines, "cell")


def _one_row(work: PageAnalysis) -> None:
    post, decision, lines = work.post, work.decision, work.lines[: work.post.n_rows]
    closest = cached(("closest", work.post_key), lambda: int(post.proba[: post.n_rows].max(axis=1).argmin()))
    number, repeat = desk().rows.get(work.source_key, (int(lines[closest]), 1))
    ends = int(lines[0]), int(lines[-1])
    number, repeat = min(max(number, ends[0]), ends[1]), min(repeat, post.repeats)

    def remember(part: int, value: int) -> None:
        own = list(desk().rows.get(work.source_key, (number, repeat)))
        own[part] = value
        desk().rows[work.source_key] = own[0], own[1]

    with st.container(horizontal=True):
        shown = showing(f"row-{hash(ends)}", number, partial(remember, 0))
        st.number_input(work.row_word, *ends, width=220, **shown)
        if post.repeats > 1:
            st.number_input(
                "Repeat", 1, post.repeats, width=140, **showing("repeat", repeat, partial(remember, 1))
            )
    row = int(np.searchsorted(lines, number))
    line = row + (repeat - 1) * post.n_rows
    if lines[row] != number:
        say(f"{work.row_word} {number} was not tested, so this is the next that was.")
    with st.container(), section():
        held_out_view(work, line)
    if not decision.rule.takes_beta:
        return
    caption = f"{work.title}, {decision}"
    still(
        "losses", (work.post_key, line, decision), lambda: [loss_chart(post.proba[line], decision)], caption
    )
    table(entry_table(post.proba[line], post.names, decision), scrolls=True)
    st.caption(
        "Each further class makes a hit likelier and worth less. The answer is the size with the least "
        "expected loss, or the smaller one in a tie. A floor under β can bring a class in earlier."
    )


def show(work: PageAnalysis) -> None:
    caveats(work)
    decision_chart(
        "explore",
        work,
        (work.post_key, found := found_class(work)),
        lambda: replace(
            explore_scene(work.post, work.decision, found, work.ladder), leads=introductions(work)
        ),
    )
    if bare():
        return
    offer(work)
    say(say_provenance(work), "small")
    with st.container():
        if len(work.names) > FEW_CLASSES:
            find_box(work, "Shows its recall above, and the classes that it is named with below.")
    names = ["Answered together", "One row, step by step", "Save and download", "How does it work?"]
    together, one_row, download, how = st.tabs(names, key="explore-tab", on_change="rerun")
    if together.open:
        with together:
            _together(work)
    if one_row.open:
        with one_row:
            _one_row(work)
    if download.open:
        with download:
            downloads(work)
    if how.open:
        how.markdown(HOW)
