"""A visitor's need or β. Settings hold classes by position, for links, and an analysis holds them by name."""

from typing import Any

from ndcore.analysis.work import Analysis
from ndcore.choosing.cost_needs import CostNeed, MissCostNeed, TwoCostNeed
from ndcore.choosing.needs import Need, RecallNeed, ScoreNeed, ShareNeed, SizeNeed
from pages.ui.state.settings import Settings, change, settings


def by_class(columns: tuple[int, ...], values: tuple[float, ...], usual: float, k: int) -> dict[int, float]:
    """The value of each of these classes. One that a link leaves without gets the ``usual``."""
    return {column: (*values, *[usual] * len(columns))[i] for i, column in enumerate(columns) if column < k}


def _need(s: Settings, names: list[str]) -> Need:
    if s.need == "recall":
        own = {
            names[c]: round(q / 100, 8)
            for c, q in by_class(s.protect, s.targets, s.recall, len(names)).items()
        }
        protected: dict[str, Any] = (
            {"classes": own} if s.targets else {"protect": tuple(n for n in names if n in own)}
        )
        return RecallNeed(round(s.recall / 100, 8), s.confidence / 100 or None, **protected)
    if s.need == "cost" and len(names) > 2 and (costs := by_class(s.priced, s.misses, s.wrong, len(names))):
        return MissCostNeed({name: costs.get(column, s.wrong) for column, name in enumerate(names)}, s.pair)
    if s.need == "budget":
        return SizeNeed(s.classes) if s.budget == "size" else ShareNeed(round(s.share / 100, 8))
    if s.need == "cost" and len(names) == 2:
        return TwoCostNeed(names[s.detect], s.wrong, s.alarm, s.pair)
    return CostNeed(s.wrong, s.pair) if s.need == "cost" else ScoreNeed(s.score)


def takes_any_rule(s: Settings) -> bool:
    """Costs and intervals each have a rule of their own."""
    return s.need != "cost" and not s.intervals


def stated_need(s: Settings, names: list[str]) -> dict[str, Any]:
    """The need as it stands on the Choose page, as arguments of ``analyse``."""
    rule = s.rule if takes_any_rule(s) else "fbeta"
    return {"need": _need(s, names), "guarantee": s.guarantee and s.need == "recall", "rule": rule}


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
    need = spec.need if isinstance(spec.need, RecallNeed) else RecallNeed()
    follow_need(
        merge=tuple(tuple(map(originals.index, names)) for names in spec.merge),
        protect=tuple(map(merged.names.index, need.targets)),
        targets=tuple(round(100 * q, 8) for q in need.targets.values()) if need.classes else (),
    )
