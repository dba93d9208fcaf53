"""With two classes, when does the model say "both"?"""

from dataclasses import replace

import streamlit as st

from ndcore.data.dataset import Dataset
from ndcore.data.toys import true_eta
from ndcore.data.views import two_classes
from ndcore.posteriors.two_classes import two_class_posteriors
from ndcore.scenes.bands import band_scene
from ndcore.scenes.scene import Scene
from pages.ui.charts.live import live
from pages.ui.forms.pair import Pair, chosen_pair, pair_controls, toy_shortcuts, truth_switch
from pages.ui.state.cache import cached
from pages.ui.state.decision import decision_in_force, for_slider
from pages.ui.state.settings import settings
from pages.ui.state.source import Source
from pages.ui.state.training import HeldOut, caveats, held_out, provenance
from pages.ui.text import say

WHY = r"""
Let η be the probability of +. Answering − alone is wrong with probability η, and + alone with probability 1 −
η. Answering "both" is never wrong, but it always loses $d = 1/(2+\beta^2)$ of the score. The model takes the
least of the three losses, so it says "both" when

$$
\frac{1}{2+\beta^2} < \eta < \frac{1+\beta^2}{2+\beta^2},
$$

which is 1/3 to 2/3 at β = 1. This is Chow's reject rule, in which an error costs 1 and "not sure" costs $d$.
If you know your costs, the Choose β page turns them into β.
"""


def _held_out_pair(source: Source, pair: Pair) -> HeldOut:
    content, key = source.content, (source.key, pair)
    if (pair.minus, pair.plus, len(source.names)) == (0, 1, 2):
        return held_out(source)
    if not isinstance(content, Dataset):
        return HeldOut(key, cached(key, lambda: two_class_posteriors(content, pair.plus, pair.minus)))
    table = cached(key, lambda: two_classes(content, pair.names[1], pair.minus_name))
    return held_out(replace(source, key=key, content=table, names=list(pair.names)), slot="pair")


def show(source: Source) -> None:
    pair = chosen_pair(source)
    if not settings().present:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            toy_shortcuts(source)
            pair_controls(source, pair)
            truth_switch(source)
    decision, held = for_slider(decision_in_force(source)), _held_out_pair(source, pair)
    caveats(source, held.post)
    note = "This page shows one β for both classes, without your floors." if decision.floors else ""
    toy = source.toy if settings().truth else None

    def scene() -> Scene:
        truth = None
        if toy:
            X = two_classes(source.table("The truth"), pair.names[1], pair.minus_name).X
            truth = true_eta(source.name, X, toy["noise"], toy["balance"], pair.minus, pair.plus)
        return band_scene(held.post, decision.beta, pair.colours, truth)

    live("bands", (held.key, decision.beta, bool(toy)), scene, note)
    if not settings().present:
        say(provenance(source, held.post), "small")
        st.subheader("Where do the edges come from?", anchor=False)
        st.markdown(WHY)
