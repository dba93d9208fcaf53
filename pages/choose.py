"""Which β fits my needs, and how sure is that?"""

import streamlit as st

from ndcore.export.claims import limits_of_claim
from ndcore.scenes.choose import choice_scene, class_table, say_choice, say_details
from ndcore.scoring.choice import Choice, changed_lines, merge_advice
from ndcore.scoring.needs import RecallNeed
from pages.ui.charts.live import live
from pages.ui.forms.need_form import need_form
from pages.ui.panels.answers import show_rows
from pages.ui.panels.downloads import downloads
from pages.ui.state.cache import cached
from pages.ui.state.decision import checked_choice, decision_in_force, for_slider, slider_note
from pages.ui.state.settings import change, settings
from pages.ui.state.source import Source
from pages.ui.state.training import HeldOut, caveats, held_out, provenance
from pages.ui.text import say, table


def _offer_merge(source: Source, held: HeldOut, need: RecallNeed) -> None:
    joined = merge_advice(held.post, need)
    if not joined or source.recipe.merge:
        return
    # The merged class takes the place of its first member.
    kept = [column for column in range(len(source.names)) if column not in joined[1:]]
    protect = {
        kept.index(joined[0] if c in joined else c) for c in settings().protect if c < len(source.names)
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Merge the rare classes",
            on_click=change,
            kwargs={"merge": tuple(joined), "protect": tuple(protect), "follow": True},
        )
        say(f"This makes one class of {', '.join(source.names[c] for c in joined)}.")


def _changed_rows(source: Source, held: HeldOut, choice: Choice) -> None:
    post = held.post
    sets = choice.decision.sets(post.proba)
    lines, rescued = changed_lines(post, sets)
    say(
        f"{len(lines):,} of {len(post.y):,} answers differ from the single answer. In {rescued:,} of them, "
        "listed first, the change brings in the true class."
    )
    if len(lines):
        show_rows(source, post, sets, lines)


def show(source: Source) -> None:
    s = settings()
    if not s.present:
        need_form(source)
    held = held_out(source)
    caveats(source, held.post)
    choice, decision = checked_choice(source, held), decision_in_force(source)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(say_choice(choice, held.post), "lead")
        label = "This β is in use" if s.follow else "Use this β"
        st.button(
            label, key="follow", type="primary", disabled=s.follow, on_click=change, kwargs={"follow": True}
        )
    with st.container():
        if details := say_details(choice, held.post):
            say(details, "info")
        if choice.obstacle and isinstance(choice.need, RecallNeed):
            say(choice.obstacle, "warning")
            _offer_merge(source, held, choice.need)
    swept = for_slider(decision)
    key = (held.key, swept, choice.need)
    live("choice", key, lambda: choice_scene(held.post, swept, choice), slider_note(source, decision))
    if s.present:
        return
    say(
        "The sentence and the star are estimates with 95% intervals, each fold checked with a β chosen on "
        f"the others. {provenance(source, held.post)}",
        "small",
    )
    names = ["Worst-served classes", "Rows whose answer changes", "Estimate or promise?", "Download"]
    classes, rows, claims, download = st.tabs(names, key="choose-tab", on_change="rerun")
    if classes.open:
        with classes:
            table(cached(("classes", key), lambda: class_table(choice, held.post)), scrolls=True)
    if rows.open:
        with rows:
            _changed_rows(source, held, choice)
    if claims.open:
        with claims:
            for limit in limits_of_claim(source.recipe, source.held_out, choice.need, decision.ordinal):
                say(limit)
    if download.open:
        with download:
            downloads(source, held, decision)
