"""The four ways to state a need. Changing anything here makes β follow it."""

from functools import partial

import streamlit as st

from ndcore.choosing.search import SEARCHED
from ndcore.scenes.scene import SCORES
from pages.ui.forms.rare import offered
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.settings import bound, settings

WAYS = {"recall": "Rarely miss", "budget": "Limit the work", "cost": "Weigh the costs", "score": "Best score"}
BUDGETS = {"size": "Classes a case, on average", "share": "Share of cases with several classes"}
stated = partial(bound, follow=True, beta=None, floors=())
GUARANTEE = (
    "Keep a quarter of the rows from training, and set β on them. The recall is then a promise and not an "
    "estimate, but answers are usually longer."
)


def _recall(names: dict[int, str]) -> None:
    s = settings()
    st.number_input(
        "The true class is in the answer (%)",
        1.0,
        100.0,
        step=1.0,
        format="%g",
        width=240,
        **stated("recall"),
    )
    st.selectbox(
        "How sure",
        sorted({0, 80, 90, 95, 99, s.confidence}),
        format_func=lambda level: f"With {level}% confidence" if level else "On average",
        help="On average, some samples of data fall a little short. With a confidence, only the rest may.",
        width=210,
        **stated("confidence"),
    )
    st.multiselect(
        "For",
        names,
        format_func=names.__getitem__,
        placeholder="All cases together, or pick classes to protect",
        help="A protected class reaches the recall on its own rows, through a β of its own.",
        **stated("protect", [column for column in s.protect if column in names]),
    )


def _budget() -> None:
    st.selectbox("Limit", BUDGETS, format_func=BUDGETS.__getitem__, width=300, **stated("budget"))
    if settings().budget == "size":
        st.number_input("At most", 1.0, 1000.0, step=0.1, format="%g", width=170, **stated("classes"))
    else:
        st.number_input("At most (%)", 0.0, 100.0, step=5.0, format="%g", width=170, **stated("share"))


def _costs(names: dict[int, str]) -> None:
    cost = partial(st.number_input, max_value=1e12, step=10.0, format="%g")
    if len(names) == 2:
        st.selectbox("The class to detect", names, format_func=names.__getitem__, **stated("detect"))
        cost("A miss costs", 1e-6, **stated("wrong"))
        cost("A false alarm costs", 1e-6, **stated("alarm"))
        cost("Referring as “both” costs", 0.0, **stated("pair"))
    else:
        cost("A wrong answer costs", 1e-6, width=220, **stated("wrong"))
        cost("A two-class answer with the truth in it costs", 0.0, width=320, **stated("pair"))


def need_form(work: PageAnalysis) -> None:
    s, names = settings(), dict(enumerate(work.names))
    st.segmented_control(
        "Your need",
        WAYS,
        format_func=WAYS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **stated("need"),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if s.need == "recall":
            _recall(names)
            if work.trains or (not work.has_model and work.data.groups is not None):
                st.toggle("Guarantee it", help=GUARANTEE if work.trains else None, **stated("guarantee"))
        elif s.need == "budget":
            _budget()
        elif s.need == "cost":
            _costs(names)
        else:
            st.selectbox(
                "Score",
                offered(SEARCHED, [s.score]),
                format_func=lambda name: SCORES[name][0],
                width=120,
                **stated("score"),
            )
            st.caption(SCORES[s.score][1])
