"""With two classes, when does the model say "both"?"""

from collections.abc import Hashable

import streamlit as st

from ndcore.analysis.claims import say_provenance
from ndcore.data.toys import true_eta
from ndcore.data.views import two_classes
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.two_classes import two_class_posteriors
from ndcore.scenes.bands import band_scene
from ndcore.scenes.scene import Scene
from pages.ui.forms.pair import Pair, chosen_pair, pair_controls, toy_shortcuts, truth_switch
from pages.ui.panels.decision import caveats, decision_chart
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.settings import settings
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


def _pair_posteriors(work: PageAnalysis, pair: Pair) -> tuple[Hashable, Posteriors]:
    """The analysis's own probabilities of the two classes, or those of a model trained on them alone."""
    if len(work.names) == 2 or not work.trains:
        key = (work.post_key, pair)
        caveats(work)
        return key, cached(key, lambda: two_class_posteriors(work.post, pair.plus, pair.minus))
    table = cached((work.data_key, pair), lambda: two_classes(work.table, pair.names[1], pair.minus_name))
    alone = work.about(table, (work.data_key, pair), "pair-", beta=None, floors=(), sample=None, merge=())
    caveats(alone)
    return alone.post_key, alone.post


def show(work: PageAnalysis) -> None:
    pair = chosen_pair(work)
    if not settings().present:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            toy_shortcuts(work)
            pair_controls(work, pair)
            truth_switch(work)
    key, post = _pair_posteriors(work, pair)
    toy, own = work.toy if settings().truth else None, len(work.names) == 2

    def scene() -> Scene:
        truth = None
        if toy:
            X = two_classes(work.table, pair.names[1], pair.minus_name).X
            truth = true_eta(work.name, X, toy["noise"], toy["balance"], pair.minus, pair.plus)
        return band_scene(post, work.decision.for_pair(pair.minus, pair.plus), pair.colours, truth)

    decision_chart("bands", work, (key, bool(toy)), scene, scored=own)
    if not settings().present:
        alone = f"These figures are for {pair.names[1]} against {pair.names[0]} alone"
        say(say_provenance(work) if own else f"{alone}, on {post.n_rows:,} rows that were held out.", "small")
        st.subheader("Where do the edges come from?", anchor=False)
        st.markdown(WHY)
