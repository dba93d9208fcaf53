"""The specification, the decision and the choice as tagged entries."""

import math
from dataclasses import asdict, fields, replace
from typing import Any, get_args

import numpy as np

from ndcore.analysis.saving.archive import Entry, Writer, plain_number
from ndcore.analysis.specification import Specification
from ndcore.choosing.choice import Choice
from ndcore.choosing.cost_needs import CostNeed, MissCostNeed, TwoCostNeed
from ndcore.choosing.needs import Need, RecallNeed, ScoreNeed, ShareNeed, SizeNeed
from ndcore.choosing.search import SEARCHED
from ndcore.choosing.uncertainty import Estimate
from ndcore.data.splitters import SavedSplitter, is_splitter
from ndcore.learners.registry import LEARNERS, make_learner, name_of
from ndcore.posteriors.table import HeldOut
from ndcore.scoring.scores import score_sets
from ndcore.sets.base import Rule
from ndcore.sets.costs import Costs
from ndcore.sets.decision import Decision
from ndcore.sets.intervals import Intervals
from ndcore.sets.rules import RULES

_NEEDS: dict[str, Any] = {
    "recall": RecallNeed,
    "size": SizeNeed,
    "share": ShareNeed,
    "costs": CostNeed,
    "two costs": TwoCostNeed,
    "miss costs": MissCostNeed,
    "score": ScoreNeed,
}


def _write_need(need: Need) -> dict[str, Any]:
    tags = {kind: tag for tag, kind in _NEEDS.items()}
    if type(need) not in tags:
        raise ValueError(f"A need of your own, {type(need).__name__}, cannot be saved. Give its β instead.")
    written: dict[str, Any] = {"kind": tags[type(need)]}
    for name, value in vars(need).items():
        if name in ("positive", "score"):
            written[name] = str(value)
        elif name in ("classes", "costs"):
            written[name] = [{"class": label, "value": number} for label, number in value]
        else:
            written[name] = value if name == "protect" or value is None else plain_number(value)
    return written


def _read_need(entry: Entry) -> Need:
    kind, values = entry.kind(_NEEDS), dict[str, Any]()
    for name in (field.name for field in fields(kind)):
        if name == "protect":
            values[name] = entry.listed(name, str)
        elif name in ("classes", "costs"):
            pairs = entry.entries(name) if entry.has(name) else []  # Format 1 has no targets by class.
            values[name] = {pair.text("class"): pair.number("value", 0) for pair in pairs}
        elif name == "score":
            values[name] = entry.one_of(name, SEARCHED)
        elif name == "positive":
            values[name] = entry.text(name)
        elif name != "confidence" or entry.has(name):
            values[name] = entry.number(name, 0)
    return kind(**values)


def write_specification(spec: Specification, splits: int) -> dict[str, Any]:
    settings = None if isinstance(spec.learner, str) else spec.learner.get_params()
    settings = settings and {k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items()}
    return {
        "learner": {"kind": name_of(spec.learner), "settings": settings},
        "need": spec.need and _write_need(spec.need),
        "beta": None if spec.beta is None else plain_number(spec.beta),
        "floors": [{"class": name, "beta": plain_number(beta)} for name, beta in spec.floors],
        "merge": [{"classes": names} for names in spec.merge],
        "sample": int(spec.sample) if spec.sample else None,
        **{name: bool(getattr(spec, name)) for name in ("ordinal", "guarantee", "grouped")},
        **{name: int(getattr(spec, name)) for name in ("repeats", "seed")},
        "folds": max(splits, 2) if is_splitter(spec.folds) else int(spec.folds),
        "splitter": repr(spec.folds)[:300] if is_splitter(spec.folds) else None,
        "max_size": spec.max_size and int(spec.max_size),
        "rule": spec.rule,
        "held_out": spec.held_out,
    }


def _max_size(entry: Entry) -> int | None:
    return entry.whole("max_size", 1, 2**31) if entry.has("max_size") else None


def read_specification(entry: Entry) -> Specification:
    learner = entry.entry("learner")
    name = learner.kind({name: name for name in LEARNERS})
    settings = learner.mapping("settings", str, int, float, type(None)) if learner.has("settings") else None
    folds = entry.whole("folds", 2)
    return Specification(
        learner=name if settings is None else make_learner(name, **settings),
        need=_read_need(entry.entry("need")) if entry.has("need") else None,
        beta=entry.number("beta", 0) if entry.has("beta") else None,
        floors=tuple((floor.text("class"), floor.number("beta", 0)) for floor in entry.entries("floors")),
        ordinal=entry.flag("ordinal"),
        rule=entry.text("rule"),
        guarantee=entry.flag("guarantee"),
        folds=SavedSplitter(entry.text("splitter"), folds) if entry.has("splitter") else folds,
        max_size=_max_size(entry),
        repeats=entry.whole("repeats", 1),
        seed=entry.whole("seed"),
        grouped=entry.flag("grouped"),
        sample=entry.whole("sample", 1) if entry.has("sample") else None,
        merge=tuple(tuple(merge.listed("classes", str)) for merge in entry.entries("merge")),
        held_out=entry.one_of("held_out", (None, *get_args(HeldOut))),
    )


def write_decision(decision: Decision) -> dict[str, Any]:
    return {
        "rule": {"kind": decision.rule.name, **asdict(decision.rule)},
        "value": plain_number(decision.value),
        "floors": decision.floors and [{"beta": plain_number(floor)} for floor in decision.floors],
    }


def _read_rule(entry: Entry, k: int) -> Rule:
    rule = entry.kind({**RULES, Intervals.name: Intervals(), Costs.name: Costs(()), "band": None})
    if rule is None:  # Format 1 held the costs of two classes as the edges of their band.
        low = entry.number("low", 0, 1)
        rule = Costs.of_band(low, entry.number("high", low, 1))
    elif isinstance(rule, Costs):
        rule = Costs(tuple(map(float, entry.listed("thresholds", float, int))))
    else:
        kinds = {name: type(usual) for name, usual in vars(rule).items() if name != "max_size"}
        read: dict[type, Any] = {int: entry.whole, float: lambda name: entry.number(name, 0, 1e6)}
        rule = replace(rule, **{name: read[kind](name) for name, kind in kinds.items()})
    if isinstance(rule, Costs):
        entry.require(len(rule.thresholds) == k and all(0 <= t < math.inf for t in rule.thresholds), "rule")
    return replace(rule, max_size=_max_size(entry))


def read_decision(entry: Entry, names: list[str]) -> Decision:
    floors = [floor.number("beta", 0) for floor in entry.entries("floors")] if entry.has("floors") else None
    entry.require(floors is None or len(floors) == len(names), "floors")
    rule = _read_rule(entry.entry("rule"), len(names))
    return Decision(floors=floors, rule=rule, value=entry.number("value"), classes=names)


def write_choice(choice: Choice, writer: Writer) -> dict[str, Any]:
    return {
        **{
            name: writer.array(getattr(choice, name))
            for name in ("low", "high", "class_hits", "class_several")
        },
        **{name: asdict(getattr(choice, name)) for name in ("recall", "size")},
        **{name: {k: float(v) for k, v in getattr(choice, name).items()} for name in ("scores", "deviation")},
        "obstacle": choice.obstacle,
    }


def read_choice(entry: Entry, need: Need, decision: Decision, k: int) -> Choice:
    low, high = (entry.floats(name, k, finite=False) for name in ("low", "high"))
    entry.require((low <= high).all(), "low")
    recall, size = (
        Estimate(*(entry.entry(name).number(end, 0, k) for end in ("value", "low", "high")))
        for name in ("recall", "size")
    )
    known = score_sets([[True, False]], [0])
    scores, deviation = (
        {s: entry.entry(name).number(s, 0, k) for s in known} for name in ("scores", "deviation")
    )
    hits, several = (entry.ints(name, k) for name in ("class_hits", "class_several"))
    return Choice(
        need,
        decision,
        low,
        high,
        recall,
        size,
        scores,
        deviation,
        hits,
        several,
        entry.text_or_none("obstacle"),
    )
