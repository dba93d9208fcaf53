"""Which β fits my needs, and how sure is that?"""

import streamlit as st

from ndcore.analysis.claims import limits_of_claim, say_claim, say_provenance
from ndcore.scenes.choose import changed_lines, choice_scene, say_choice, say_details, say_offer
from pages.ui.forms.need_form import need_form
from pages.ui.panels.answers import show_rows
from pages.ui.panels.decision import caveats, decision_chart
from pages.ui.panels.downloads import downloads
from pages.ui.panels.offer import offer
from pages.ui.panels.subgroups import holds_elsewhere, served_worse
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.lesson import bare, unanswered
from pages.ui.state.need import adopt_merge, follow_need, stated_need
from pages.ui.state.settings import settings
from pages.ui.text import say, section


def _in_force(work: PageAnalysis) -> None:
    """What the need comes to, and a way out if it cannot be met."""
    assert work.choice
    say(say_choice(work.choice, work.post), "lead")
    if details := say_details(work.choice, work.post):
        say(details, "info")
    if work.specification.guarantee:
        say(say_claim(work), "info")
    if work.obstacle:
        say(work.obstacle, "warning")
    if merged := work.obstacle and work.merging_rare_classes():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Merge the rare classes", on_click=adopt_merge, args=(merged,))
            new = ", ".join(f"“{name}”" for name in merged.names if name not in work.names)
            say(f"Their rows then count together, as {new}.")


def _on_offer(work: PageAnalysis, stated: PageAnalysis) -> None:
    assert stated.choice
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(f"Answers use {work.decision}, as you set it. {say_offer(stated.choice)}", "lead")
        st.button(
            "Use this β" if stated.decision.rule.takes_beta else "Use this",
            key="follow",
            type="primary",
            on_click=follow_need,
        )
    if stated.specification.guarantee:
        st.caption(
            "Your own β gives up the guarantee. The need's figures come from the quarter of the rows that it "
            "keeps aside."
        )


def show(work: PageAnalysis) -> None:
    s = settings()
    if not bare():
        need_form(work)
    caveats(work)
    stated = work if work.choice else work.revised(**stated_need(s, work.names))
    with st.container():
        if stated is not work and not unanswered():
            _on_offer(work, stated)
        elif not unanswered():
            _in_force(work)
    key = (work.post_key, stated.post_key, stated.specification.need, stated.decision, s.seed)
    decision_chart(
        "choice", work, key, lambda: choice_scene(work.post, work.decision, stated.choice, work.ladder)
    )
    if bare():
        return
    offer(work)
    say(
        f"The star is your need, and its bars and the ranges above are 95% intervals. {say_provenance(work)}",
        "small",
    )
    names = [
        "Who is served worse",
        "Rows whose answer changes",
        "Will it hold elsewhere?",
        "Save and download",
    ]
    classes, rows, claims, download = st.tabs(names, key="choose-tab", on_change="rerun")
    if classes.open:
        with classes:
            served_worse(work)
    if rows.open:
        with rows:
            sentence, lines = changed_lines(work)
            say(sentence)
            show_rows(work, lines, "changed")
    if claims.open:
        with claims:
            with st.container(), section():
                holds_elsewhere(work)
            st.markdown("**Estimate or promise?**")
            for limit in limits_of_claim(work):
                say(limit)
    if download.open:
        with download:
            downloads(work)
