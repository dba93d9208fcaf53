"""The decision in force on a page: its live chart, and what must be said beside it."""

from collections.abc import Callable, Hashable

import streamlit as st

from ndcore.analysis import claims
from ndcore.analysis.work import Analysis
from ndcore.data.reading.errors import counted
from ndcore.plots.stops import slider_key
from ndcore.scenes.scene import Scene
from ndcore.sets.beta import format_beta
from pages.ui.charts.live import Click, Sliding, live
from pages.ui.jobs.waiting import Unready
from pages.ui.state.need import set_beta
from pages.ui.state.settings import settings
from pages.ui.text import say


def _note(work: Analysis, scored: bool) -> str:
    """What else shapes the answers, to show beside the slider."""
    decision, need, notes = work.decision, work.specification.need, []
    if decision.ordinal:
        notes.append("Answers are intervals of neighbouring classes.")
    if floors := [
        f"{format_beta(b)} for {n}" for n, b in zip(work.names, decision.floors or (), strict=False) if b
    ]:
        notes.append(f"Floors under β: {', '.join(floors[:12])}{', …' if floors[12:] else '.'}")
    if (most := decision.rule.max_size) and decision.rule.takes_beta:
        notes.append(f"No answer has more than {counted(most, 'class')}.")
    if not decision.rule.takes_beta:
        notes.append(f"Answers use {decision}, which follows from your need and is not a β: “{need}”")
    elif need:
        notes.append(f"Until you move it, β follows your need: “{need}”")
    if work.specification.guarantee and work.trains and work.promised:
        notes.append("Moving it gives up the guarantee, and goes back to the model of all rows.")
    if scored and need and need.tuned:
        notes.append("The scores use the rows that chose the setting.")
    return " ".join(notes)


def _slider_button() -> None:
    st.button("Bring the β slider back", on_click=set_beta, args=(1.0, ()))


def require_edges(work: Analysis, picture: str) -> None:
    """Stop a page whose picture holds only for a β or for costs."""
    if not work.decision.has_edges:
        say(
            f"Your answers come from {work.decision.rule.title}, and {picture} is drawn only for a β or "
            "for costs.",
            "info",
        )
        _slider_button()
        raise Unready


def decision_chart(
    name: str,
    work: Analysis,
    key: Hashable,
    build: Callable[[], Scene],
    scored: bool = True,
    on_click: Callable[[Click], None] | None = None,
    beside: bool = False,
) -> None:
    """Draw a scene of the decision in force. ``key`` says what else it depends on.

    ``scored`` says that its figures come from the analysis's own held-out rows. A scene ``beside`` a page's
    main one leaves the notes and buttons to that.
    """
    decision = work.decision
    floors = decision.floors or ()
    if not decision.rule.takes_beta and not beside:
        _slider_button()
    scene_key, note = (key, slider_key(decision)), "" if beside else _note(work, scored)
    sliding = Sliding("beta", decision.beta, lambda beta: set_beta(beta, floors))
    caption = work.title if decision.rule.takes_beta else f"{work.title}, {decision}"
    live(name, scene_key, build, caption, note, sliding, on_click)
    if any(floors) and not beside and not settings().present:
        st.button("Remove the floors under β", on_click=set_beta, args=(decision.beta, ()))


def caveats(work: Analysis) -> None:
    for caveat in claims.caveats(work, "on the Data page"):
        say(caveat, "warning")
