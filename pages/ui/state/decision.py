"""The β in force, with its floors, and the need that it may follow from."""

from dataclasses import replace

import numpy as np

from ndcore.plots.stops import SLIDER
from ndcore.scoring.choice import Choice
from ndcore.scoring.needs import CostNeed, Need, RecallNeed, ScoreNeed, ShareNeed, SizeNeed, TwoCostNeed
from ndcore.sets.beta import format_beta
from ndcore.sets.decision import Decision
from pages.ui.jobs.waiting import background
from pages.ui.state.cache import cached
from pages.ui.state.settings import change, settings
from pages.ui.state.source import Source
from pages.ui.state.training import HeldOut, held_out


def uses_intervals(source: Source) -> bool:
    return settings().intervals and source.content.ordered and len(source.names) > 2


def stated_need(source: Source) -> Need:
    """The need as it stands on the Choose page."""
    s, names = settings(), source.names
    if s.need == "recall":
        protect = tuple(name for column, name in enumerate(names) if column in s.protect)
        return RecallNeed(round(s.recall / 100, 8), s.confidence / 100 or None, protect)
    if s.need == "budget":
        return SizeNeed(s.classes) if s.budget == "size" else ShareNeed(round(s.share / 100, 8))
    if s.need == "cost" and len(names) == 2:
        return TwoCostNeed(names[s.detect], s.wrong, s.alarm, s.pair)
    return CostNeed(s.wrong, s.pair) if s.need == "cost" else ScoreNeed(s.score)


def decision_in_force(source: Source) -> Decision:
    """While the visitor follows a need, β moves with the learner and the data to keep meeting it."""
    s, ordinal = settings(), uses_intervals(source)
    if s.follow:
        need, held = stated_need(source), held_out(source)
        decision = cached(("decision", held.key, need, ordinal), lambda: need.solve(held.post, ordinal))
        change(beta=decision.beta, floors=decision.floors or ())
        return decision
    floors = s.floors if len(s.floors) == len(source.names) and not ordinal else None
    return Decision(s.beta, floors, ordinal)


def checked_choice(source: Source, held: HeldOut) -> Choice:
    """The stated need's β, with its range and what to expect from it."""
    arguments = (stated_need(source), uses_intervals(source), settings().seed)
    call = ("ndcore.scoring.choice:choose", (held.post, *arguments))
    choice: Choice = background("choice", ("choice", held.key, *arguments), "Choosing β", call, patience=2)
    return choice


def for_slider(decision: Decision) -> Decision:
    """What a scene with a slider depends on: every β on the slider gives the same scene."""
    return replace(decision, beta=1.0 if np.isin(decision.beta, SLIDER) else decision.beta, band=None)


def slider_note(source: Source, decision: Decision, scored: bool = True) -> str:
    """What else shapes the answers, to show beside the slider."""
    notes = []
    if decision.ordinal:
        notes.append("Answers are intervals of neighbouring classes.")
    if decision.floors:
        floors = [
            f"{name} {format_beta(b)}" for name, b in zip(source.names, decision.floors, strict=True) if b
        ]
        notes.append(f"Floors under β: {', '.join(floors[:12])}{', …' if floors[12:] else '.'}")
    if decision.band:
        notes.append("No β expresses your costs: predictions and downloads use their two edges instead.")
    elif settings().follow:
        notes.append(f"Until you move it, β follows your need: “{stated_need(source)}”")
        if scored and settings().need != "cost":
            notes.append(
                "It was tuned on these rows, so the figures beside it are training scores for that choice."
            )
    return " ".join(notes)
