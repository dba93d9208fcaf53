"""The specification, the decision and the choice as tagged entries."""

from dataclasses import asdict, fields
from typing import Any, get_args

import numpy as np

from ndcore.analysis.saving.archive import Entry, Writer, plain_number
from ndcore.analysis.specification import Specification
from ndcore.choosing.choice import Choice
from ndcore.choosing.needs import CostNeed, Need, RecallNeed, ScoreNeed, ShareNeed, SizeNeed, TwoCostNeed
from ndcore.choosing.search import SEARCHED
from ndcore.choosing.uncertainty import Estimate
from ndcore.learners.registry import LEARNERS, make_learner, name_of
from ndcore.posteriors.table import HeldOut
from ndcore.scoring.scores import score_sets
from ndcore.sets.band import Band
from ndcore.sets.decision import Decision
from ndcore.sets.intervals import Intervals
from ndcore.sets.rules import RULES

_NEEDS: dict[str, Any] = {
    "recall": RecallNeed,
    "size": SizeNeed,
    "share": ShareNeed,
    "costs": CostNeed,
    "two costs": TwoCostNeed,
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
        else:
            written[name] = value if name == "protect" or value is None else plain_number(value)
    return written


def _read_need(entry: Entry) -> Need:
    kind, values = entry.kind(_NEEDS), dict[str, Any]()
    for name in (field.name for field in fields(kind)):
        if name == "protect":
            values[name] = entry.listed(name, str)
        elif name == "score":
            values[name] = entry.one_of(name, SEARCHED)
        elif name == "positive":
            values[name] = entry.text(name)
        elif name != "confidence" or entry.has(name):
            values[name] = entry.number(name, 0)
    return kind(**values)


def write_specification(spec: Specification) -> dict[str, Any]:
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
        **{name: int(getattr(spec, name)) for name in ("folds", "repeats", "seed")},
        "rule": spec.rule,
        "held_out": spec.held_out,
    }


def read_specification(entry: Entry) -> Specification:
    learner = entry.entry("learner")
    name = learner.kind({name: name for name in LEARNERS})
    settings = learner.mapping("settings", str, int, float, type(None)) if learner.has("settings") else None
    return Specification(
        learner=name if settings is None else make_learner(name, **settings),
        need=_read_need(entry.entry("need")) if entry.has("need") else None,
        beta=entry.number("beta", 0) if entry.has("beta") else None,
        floors=tuple((floor.text("class"), floor.number("beta", 0)) for floor in entry.entries("floors")),
        ordinal=entry.flag("ordinal"),
        rule=entry.text("rule"),
        guarantee=entry.flag("guarantee"),
        folds=entry.whole("folds", 2),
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


def read_decision(entry: Entry, names: list[str]) -> Decision:
    rule, value = entry.entry("rule"), entry.number("value")
    floors = [floor.number("beta", 0) for floor in entry.entries("floors")] if entry.has("floors") else None
    entry.require(floors is None or len(floors) == len(names), "floors")
    if found := rule.kind({**RULES, Intervals.name: Intervals(), Band.name: None}):
        return Decision(floors=floors, rule=found, value=value, classes=names)
    entry.require(len(names) == 2, "rule")
    return Decision(value, band=(rule.number("low", 0, 1), rule.number("high", 0, 1)), classes=names)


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
