"""The four ways to state a need. Changing anything here makes β follow it."""

from functools import partial
from typing import Any

import streamlit as st

from ndcore.choosing.search import SEARCHED
from ndcore.data.reading.errors import counted
from ndcore.scenes.scene import SCORES
from ndcore.sets.rules import RULES
from pages.ui.forms.rare import offered
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.need import by_class, follow_need, takes_any_rule
from pages.ui.state.settings import bound, settings, showing
from pages.ui.text import plain_label, say

WAYS = {"recall": "Rarely miss", "budget": "Limit the work", "cost": "Weigh the costs", "score": "Best score"}
BUDGETS = {"size": "Classes a case, on average", "share": "Share of cases with several classes"}
stated = partial(bound, follow=True, beta=None, floors=())
_TARGETS, _PRICES = ("protect", "targets"), ("priced", "misses")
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
    _pick_classes(
        "For",
        names,
        _TARGETS,
        s.recall,
        placeholder="All cases together, or pick classes to protect",
        help="A protected class gets a target of its own, and reaches it on its own rows.",
    )


def _pick_classes(
    label: str, names: dict[int, str], into: tuple[str, str], usual: float, **words: Any
) -> None:
    """Choose the classes that get a value of their own. ``into`` names the settings for both."""
    own = _own_values(into, usual, len(names))

    def store(columns: list[int]) -> None:
        _store_values(into, {column: own.get(column, usual) for column in columns})

    st.multiselect(label, names, format_func=names.__getitem__, **words, **showing(into[0], list(own), store))


def _own_values(into: tuple[str, str], usual: float, k: int) -> dict[int, float]:
    return by_class(getattr(settings(), into[0]), getattr(settings(), into[1]), usual, k)


def _store_values(into: tuple[str, str], own: dict[int, float]) -> None:
    follow_need(**{into[0]: tuple(own), into[1]: tuple(own.values())})


def _class_values(
    label: str, names: dict[int, str], into: tuple[str, str], usual: float, **limits: Any
) -> None:
    """A field for each class that was picked. ``label`` has braces for its name."""
    own = _own_values(into, usual, len(names))

    def store(column: int, value: float) -> None:
        _store_values(into, own | {column: value})

    for column, value in own.items():
        with st.container(gap="xxsmall", width=200):
            say(label.format(names[column]), "small")
            shown = showing(f"{into[1]}-{column}", value, partial(store, column))
            st.number_input(
                plain_label(label.format(names[column])),
                format="%g",
                label_visibility="collapsed",
                **limits,
                **shown,
            )


def rule_box(work: PageAnalysis) -> None:
    """Choose the rule that meets the need."""
    s = settings()
    if takes_any_rule(s):
        rules = [name for name in offered(RULES, [s.rule]) if name != "deterministic" or name == s.rule]
        shown = stated("rule", work.specification.rule)
        meaning = "Fβ is the only rule with a slider. Compare shows which serves your need best."
        st.selectbox(
            "Answer with the rule",
            rules,
            format_func=lambda name: RULES[name].title,
            help=meaning,
            width=280,
            **shown,
        )


def _limits(work: PageAnalysis) -> None:
    sizes = sorted({*range(min(len(work.names), 21)), settings().max_size})
    st.selectbox(
        "Never more than",
        sizes,
        format_func=lambda size: counted(size, "class") if size else "No limit",
        help="The most classes in any one answer, whatever the need or β.",
        width=280,
        **bound("max_size"),
    )
    rule_box(work)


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
        priced = any(column in names for column in settings().priced)
        cost("Any other miss costs" if priced else "A wrong answer costs", 1e-6, width=200, **stated("wrong"))
        pair = "Each extra class costs" if priced else "A two-class answer with the truth in it costs"
        cost(pair, 0.0, width=300, **stated("pair"))
        _pick_classes(
            "A cost of its own for", names, _PRICES, settings().wrong, placeholder="No class, or pick some"
        )


def need_form(work: PageAnalysis) -> None:
    s, names = settings(), dict(enumerate(work.names))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Your need",
            WAYS,
            format_func=WAYS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **stated("need"),
        )
        with st.popover("Longest answer and rule", type="tertiary"):
            _limits(work)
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
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if s.need == "recall":
            _class_values(
                "Target for {} (%)", names, _TARGETS, s.recall, min_value=1.0, max_value=100.0, step=1.0
            )
        elif s.need == "cost" and len(names) > 2:
            _class_values(
                "Missing {} costs", names, _PRICES, s.wrong, min_value=1e-6, max_value=1e12, step=10.0
            )
