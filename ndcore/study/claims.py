"""The paper's claims, each with a verdict computed from a study's results.

Each has a bar. It is partly supported if the results point its way without meeting that bar, or if they come
from fewer than half of the paper's own data sets.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ndcore.study.published import published_scores
from ndcore.study.results import BETAS, PAPER_LEARNERS, Results
from ndcore.study.significance import Duel, correlation
from ndcore.study.tables import compare, figure_2_correlations

Verdict = Literal["supported", "partly supported", "not supported", "not tested"]
_Finding = tuple[Verdict, str]
VERDICTS = (
    "A claim is supported if our run meets its bar, on at least half of the paper's own data sets. It "
    "is partly "
    "supported if the results only point its way, and not supported if they do not. Each p is from "
    "Wilcoxon's test."
)
_BRIER_BAR = "p < 0.01 on F1, and more wins than losses on the Brier score."
_UNTESTED: _Finding = "not tested", "The study lacks the data sets or learners for this."


@dataclass(frozen=True)
class Claim:
    """What the paper says, whether our run supports it, our figures, and the bar for "supported"."""

    statement: str
    verdict: Verdict
    evidence: str
    bar: str


def check_claims(results: Results) -> list[Claim]:
    scores = results.scores

    def claim(statement: str, kinds: tuple[str, ...], finding: _Finding, bar: str) -> Claim:
        return Claim(statement, *_on_whose_data(scores, kinds, *finding), bar)

    uci, microarrays, both = ("uci",), ("microarray",), ("uci", "microarray")
    return [
        claim(
            "Fβ beats the credal classifier on F1 in 12 of the 14 UCI sets.",
            uci,
            _beats(compare(scores, "uci", ("nb", "nd"), ("nb", "ncc")), wins=12),
            "12 wins, or p < 0.01.",
        ),
        *(
            claim(
                f"With {learner}, Fβ beats the λ rule on F1 in 13 of the 14 UCI sets.",
                uci,
                _beats(compare(scores, "uci", (learner, "nd"), (learner, "lambda")), wins=13),
                "13 wins, or p < 0.01.",
            )
            for learner in ("svm", "lr")
        ),
        claim(
            "Fβ's sets grow as the task gets harder (accuracy against size: r = −0.75), and the credal "
            "classifier's do not (r = 0.24).",
            uci,
            _growth(scores),
            "r below −0.5 for Fβ, and above it for the credal classifier.",
        ),
        claim(
            "On microarrays, naive Bayes is nearly deterministic (size 1.008), while the credal classifier "
            "names nearly every class (size 8.58).",
            microarrays,
            _extremes(scores),
            "A size below 1.1, against over 80% of the classes.",
        ),
        claim(
            "svm beats lr on the UCI sets, as its Brier score does.",
            uci,
            _follows_brier(scores, "uci", "svm", "lr"),
            _BRIER_BAR,
        ),
        claim(
            "lr beats svm on microarrays, as its Brier score does.",
            microarrays,
            _follows_brier(scores, "microarray", "lr", "svm"),
            _BRIER_BAR,
        ),
        claim(
            "Better probabilities give better sets: the Brier score's correlations with F1, recall and "
            "precision are all beyond ±0.89.",
            both,
            _correlated(results),
            "r below −0.89 in every panel.",
        ),
        claim(
            "The best β for F1 is near 1, and for F2 near 2.",
            both,
            _peaks(results),
            "Both mean curves peak within a quarter of those values.",
        ),
    ]


def _on_whose_data(scores: pd.DataFrame, kinds: tuple[str, ...], verdict: Verdict, evidence: str) -> _Finding:
    """A finding that rests on fewer than half of the paper's sets of these kinds supports it only in part."""
    theirs = set(published_scores().loc[lambda table: table["kind"].isin(kinds), "dataset"])
    shared = len(theirs & set(scores["dataset"]))
    if verdict == "not tested" or 2 * shared >= len(theirs):
        return verdict, evidence
    note = f"Our run has {shared or 'none'} of the paper's {len(theirs)} data sets."
    return "partly supported" if verdict == "supported" else verdict, f"{evidence} {note}"


def _verdict(points_that_way: bool, meets_the_bar: bool) -> Verdict:
    return "not supported" if not points_that_way else "supported" if meets_the_bar else "partly supported"


def _beats(found: Duel, wins: float = np.inf) -> _Finding:
    if not found.sets:
        return _UNTESTED
    return (
        _verdict(found.wins > found.losses and found.lead > 0, found.significant or found.wins >= wins),
        f"It wins on {found.wins} of {found.sets} sets, by {100 * found.lead:.1f} points on average "
        f"(p = {found.p:.2g}).",
    )


def _follows_brier(scores: pd.DataFrame, kind: str, winner: str, loser: str) -> _Finding:
    f1, brier = (compare(scores, kind, (winner, "nd"), (loser, "nd"), score) for score in ("f1", "brier"))
    if not f1.sets:
        return _UNTESTED
    verdict, evidence = _beats(f1)
    if verdict == "supported" and brier.wins <= brier.losses:
        verdict = "partly supported"
    return verdict, f"{evidence} Its Brier score is the better on {brier.wins}."


def _naive_bayes(scores: pd.DataFrame, kind: str) -> pd.DataFrame:
    own = scores[(scores["kind"] == kind) & (scores["learner"] == "nb")]
    return own.pivot(index="dataset", columns="rule", values=["f1", "size", "classes"])


def _growth(scores: pd.DataFrame) -> _Finding:
    table = _naive_bayes(scores, "uci")
    if len(table) < 3:
        return _UNTESTED
    nd, credal = (correlation(table["f1", "deterministic"], table["size", rule]) for rule in ("nd", "ncc"))
    return (
        _verdict(nd < min(credal, 0), nd < -0.5 < credal),
        f"Over {len(table)} sets, r = {nd:.2f} for Fβ and {credal:.2f} for the credal classifier.",
    )


def _extremes(scores: pd.DataFrame) -> _Finding:
    table = _naive_bayes(scores, "microarray")
    if table.empty:
        return _UNTESTED
    nd, credal, classes = (table[key].mean() for key in (("size", "nd"), ("size", "ncc"), ("classes", "nd")))
    return (
        _verdict(nd < credal, nd < 1.1 and credal > 0.8 * classes),
        f"Over {len(table)} sets, the sizes are {nd:.3f} and {credal:.2f}, of {classes:.1f} classes.",
    )


def _correlated(results: Results) -> _Finding:
    panels = figure_2_correlations(results).dropna(subset="r")
    if panels.empty:
        return _UNTESTED
    weakest = panels["r"].max()
    return (
        _verdict(weakest < 0, weakest < -0.89),
        f"In {len(panels)} panels, r runs from {panels['r'].min():.2f} to {weakest:.2f}.",
    )


def _peaks(results: Results) -> _Finding:
    runs = [run for run in results.runs if run["learner"] in PAPER_LEARNERS]
    if not runs:
        return _UNTESTED
    peaks, losses = [], []
    for score, beta in (("f1", 1.0), ("f2", 2.0)):
        curves = np.array([run["curves"][score] for run in runs])
        peaks.append(float(BETAS[curves.mean(axis=0).argmax()]))
        losses.append(100 * np.mean(curves.max(axis=1) - curves[:, np.searchsorted(BETAS, beta)]))
    return (
        _verdict(peaks[0] < peaks[1], abs(peaks[0] - 1) <= 0.25 and abs(peaks[1] - 2) <= 0.5),
        f"The mean of {len(runs)} curves peaks at β = {peaks[0]:g} for F1 and {peaks[1]:g} for F2. Each "
        f"curve's own best β would gain {losses[0]:.1f} and {losses[1]:.1f} points on average.",
    )
