"""A visitor's need or β. Settings hold classes by position, for links, and an analysis holds them by name."""

from typing import Any

from ndcore.analysis.work import Analysis
from ndcore.choosing.needs import CostNeed, Need, RecallNeed, ScoreNeed, ShareNeed, SizeNeed, TwoCostNeed
from pages.ui.state.settings import Settings, change, settings


def _need(s: Settings, names: list[str]) -> Need:
    if s.need == "recall":
        protect = tuple(name for column, name in enumerate(names) if column in s.protect)
        return RecallNeed(round(s.recall / 100, 8), s.confidence / 100 or None, protect)
    if s.need == "budget":
        return SizeNeed(s.classes) if s.budget == "size" else ShareNeed(round(s.share / 100, 8))
    if s.need == "cost" and len(names) == 2:
        return TwoCostNeed(names[s.detect], s.wrong, s.alarm, s.pair)
    return CostNeed(s.wrong, s.pair) if s.need == "cost" else ScoreNeed(s.score)


def stated_need(s: Settings, names: list[str]) -> dict[str, Any]:
    """The need as it stands on the Choose page, as arguments of ``analyse``."""
    return {"need": _need(s, names), "guarantee": s.guarantee and s.need == "recall"}


def asked_decision(s: Settings, names: list[str], ordinal: bool) -> dict[str, Any]:
    """The same while the visitor follows that need, and else their own β and floors."""
    if s.follow or (s.guarantee and not s.sets_beta):
        return stated_need(s, names)
    fit = len(s.floors) == len(names) and not ordinal
    return {"beta": s.beta, "floors": dict(zip(names, s.floors, strict=True)) if fit else {}}


def follow_need(**values: Any) -> None:
    """Put the need in force, with these settings changed."""
    change(follow=True, beta=None, floors=(), **values)


def set_beta(beta: float, floors: tuple[float, ...] | None = None) -> None:
    """Put a β of the visitor's own in force. The floors stay as they are, unless they are given."""
    change(beta=beta, floors=settings().floors if floors is None else floors, follow=False)


def adopt_merge(merged: Analysis) -> None:
    """Take over the merged and protected classes of this analysis."""
    spec, originals = merged.specification, merged.source.names
    protect = spec.need.protect if isinstance(spec.need, RecallNeed) else ()
    follow_need(
        merge=tuple(tuple(map(originals.index, names)) for names in spec.merge),
        protect=tuple(merged.names.index(str(name)) for name in protect),
    )
