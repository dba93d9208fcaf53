"""With two classes, when does the model say "both"?"""

import streamlit as st

from ndcore.analysis.claims import say_provenance
from ndcore.analysis.pairs import pair_posteriors
from ndcore.scenes.bands import band_scene, say_band
from pages.ui.forms.pair import chosen_pair, pair_controls, truth_switch
from pages.ui.panels.decision import caveats, decision_chart, require_edges
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.lesson import bare
from pages.ui.state.settings import settings
from pages.ui.text import say

WHY = r"""
Let $p$ be the probability of one class. Naming that class alone is wrong with probability $1 - p$, and naming
the other alone with probability $p$. Answering "both" is never wrong, but it always loses $d = 1/(2+\beta^2)$
of the score. The model takes the least of the three losses, so it says "both" when

$$
\frac{1}{2+\beta^2} < p < \frac{1+\beta^2}{2+\beta^2},
$$

which is 1/3 to 2/3 at β = 1. This is Chow's reject rule, in which an error costs 1 and "not sure" costs $d$.
If you know your costs, the Choose β page turns them into β.
"""


def show(work: PageAnalysis) -> None:
    pair, truth, own = chosen_pair(work), settings().truth, len(work.names) == 2
    with st.container():
        if not bare():
            say(say_band(pair.names))
            with st.container(horizontal=True, vertical_alignment="bottom"):
                pair_controls(work, pair)
                truth_switch(work)
    require_edges(work, "the band")
    tested, post = pair_posteriors(work, pair)
    caveats(tested)
    key, against = (tested.post_key, pair, truth), f"{pair.names[1]} against {pair.names[0]}"
    decision_chart("bands", work, key, lambda: band_scene(work, pair, truth), scored=own)
    if not bare():
        alone = f"These figures are for {against} alone, on {post.n_rows:,} rows that were held out."
        say(say_provenance(work) if own else alone, "small")
        st.subheader("Where do the edges come from?", anchor=False)
        st.markdown(WHY)
