"""Rules side by side, each set to the same need, and whether the best one's lead is noise."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from ndcore.choosing.choice import resampled_lines
from ndcore.choosing.needs import Need
from ndcore.choosing.obstacles import find_obstacle
from ndcore.choosing.promise import decide, tune
from ndcore.choosing.uncertainty import effective_count, student
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.scores import score_sets
from ndcore.sets.base import Rule
from ndcore.sets.decision import Decision
from ndcore.sets.top import Deterministic
from ndcore.study.learners import Lead

_RESAMPLES = 60


@dataclass(frozen=True, eq=False, repr=False)
class Contest:
    """``table`` has each rule's title, setting and scores, whether it ``meets`` the need, and its ``aim``.

    ``decisions`` has what each would be if it were chosen. There is no ``lead`` unless two rules meet the
    need.
    """

    need: Need
    table: pd.DataFrame
    decisions: dict[str, Decision]
    lead: Lead | None

    def __repr__(self) -> str:
        table = self.table[["setting", "recall", "size", "f1", "meets"]].to_string(
            float_format="{:.3f}".format
        )
        lead = self.lead
        best = [f"The best is {lead.best}, {'beyond' if lead.clear else 'within'} the noise."] if lead else []
        return "\n".join([str(self.need), table, *best])


def _set_to(post: Posteriors, need: Need, rule: Rule, seed: int) -> Decision:
    """The rule's decision for the need. Costs give no value to a rule without β, so it gets its cheapest."""
    if isinstance(rule, Deterministic):
        return Decision(rule=rule, value=0.0, classes=post.names)
    if need.tuned or rule.takes_beta:
        return decide(post, need, rule, seed=seed)
    rule = tune(post, need, rule, seed)[0]
    value = min(
        rule.values(post.proba, 25), key=lambda v: need.measure(post, rule.sets(post.proba, v)).mean()
    )
    return Decision(rule=rule, value=value, classes=post.names)


def _lead(post: Posteriors, need: Need, decisions: dict[str, Decision], aims: pd.Series, seed: int) -> Lead:
    """The noise is that of resampling the rows, with each rule's value set again on each resample."""
    samples = pd.DataFrame(
        {
            name: need.measure(
                sample, (need.solve(sample, own.rule) if need.tuned else own).sets(sample.proba)
            ).mean()
            for name, own in decisions.items()
        }
        for sample in map(post.take, islice(resampled_lines(post, seed), _RESAMPLES))
    )
    best, *others = aims.sort_values(ascending=need.lower_is_better, kind="stable").index
    gaps = (aims - aims[best]).abs()
    reaches = samples.sub(samples[best], axis=0).std() * student(
        min(effective_count(post.units), len(samples))
    )
    close = tuple(name for name in others if gaps[name] <= reaches[name] + 1e-12)
    gap, reach = gaps[others[0]], reaches[others[0]]
    return Lead(best, others[0], gap, gap - reach, gap + reach, close, paired=True)


def hold_contest(post: Posteriors, need: Need, rules: Iterable[Rule], seed: int = 0) -> Contest:
    """Each fold is answered with the decision of the other folds.

    The single answer stands by for reference.
    """
    lines, decisions, meeting = {}, {}, {}
    for rule in rules:
        name = "fbeta" if rule.takes_beta else rule.name
        decision = decisions[name] = _set_to(post, need, rule, seed)
        sets = np.empty(post.proba.shape, dtype=bool)
        for rest, own in post.other_folds():
            sets[own] = _set_to(post.take(rest), need, rule, seed).sets(post.proba[own])
        words = {"title": decision.rule.title, "setting": str(decision).removesuffix(f" ({rule.title})")}
        lines[name] = {**words, **score_sets(sets, post.y), "aim": need.measure(post, sets).mean()}
        lines[name]["meets"] = not isinstance(rule, Deterministic) and not find_obstacle(post, need, decision)
        if lines[name]["meets"]:
            meeting[name] = decision
    table = pd.DataFrame.from_dict(lines, orient="index")
    lead = _lead(post, need, meeting, table["aim"][list(meeting)], seed) if len(meeting) > 1 else None
    return Contest(need, table, decisions, lead)
