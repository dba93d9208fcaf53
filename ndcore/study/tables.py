"""A study's results beside the published ones: Tables 4 to 8, the tests, and Figure 2."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from ndcore.study.published import TABLES, published_scores
from ndcore.study.results import PAPER_LEARNERS, SCORES, Results
from ndcore.study.significance import Duel, correlation, duel

Method = tuple[str, str]
RULE_TITLES = {"deterministic": "Single answer", "ncc": "Credal", "lambda": "λ", "nd": "Fβ"}
FIGURE_3 = tuple((dataset, learner) for dataset in ("yeast", "vowel") for learner in PAPER_LEARNERS)
FIGURE_2_SCORES = ("f1", "recall", "precision")
_KEYS = ["dataset", "rule"]


def paper_table(results: Results, number: int) -> pd.DataFrame:
    """Table 4, 5, 6, 7 or 8, with one line for each data set and rule.

    Each score comes three times, as in ``f1`` (ours), ``f1_published`` and ``f1_difference``. What one side
    lacks is NaN, and ``note`` says why, or that a published cell cannot be right.
    """
    if number not in TABLES:
        raise ValueError(f"The paper's tables of results are 4 to 8, not {number!r}.")
    learner, kind, _ = TABLES[number]
    ours, theirs = (_of(scores, kind, learner) for scores in (results.scores, published_scores()))
    lines = pd.MultiIndex.from_product(
        [pd.concat([theirs, ours])["dataset"].unique(), theirs["rule"].unique()]
    )
    ours, theirs = (side.set_index(_KEYS).reindex(lines) for side in (ours, theirs))
    table = pd.DataFrame(index=lines.set_names(_KEYS))
    for score in SCORES:
        table[score], table[f"{score}_published"] = ours[score], theirs[score]
        table[f"{score}_difference"] = ours[score] - theirs[score]
    absent = np.where(table["f1"].isna(), "No data in this study.", "")
    table["note"] = (absent + " " + theirs["note"].fillna("Not in the paper.")).str.strip()
    return table.reset_index()


def _of(scores: pd.DataFrame, kind: str, learner: str) -> pd.DataFrame:
    return scores[(scores["kind"] == kind) & (scores["learner"] == learner)]


def gaps(results: Results) -> pd.DataFrame:
    """For each table and rule that has any: the sets compared, and the ``mean``, mean ``absolute`` and
    ``lowest`` difference of our F1 from the published one."""
    lines = pd.concat(paper_table(results, n).assign(table=n, learner=TABLES[n][0]) for n in TABLES)
    grouped = lines.dropna(subset="f1_difference").groupby(["table", "learner", "rule"], sort=False)
    differences = grouped["f1_difference"]
    return differences.agg(
        sets="size", mean="mean", absolute=lambda d: d.abs().mean(), lowest="min"
    ).reset_index()


def compare(scores: pd.DataFrame, kind: str, first: Method, second: Method, score: str = "f1") -> Duel:
    """Two pairs of learner and rule over the sets of one kind. For "brier", the lower value wins."""
    one, other = (
        _of(scores[scores["rule"] == rule], kind, learner).set_index("dataset")[score]
        for learner, rule in (first, second)
    )
    return duel(other - one if score == "brier" else one - other)


def duels(results: Results) -> pd.DataFrame:
    """Win counts and Wilcoxon tests on F1: Fβ against each rule of each table, and svm against lr.

    The columns that end in ``_published`` are the same test on the published, rounded values.
    """
    pairs = [
        (kind, (learner, "nd"), (learner, rule))
        for learner, kind, _ in TABLES.values()
        for rule in ("deterministic", "ncc" if learner == "nb" else "lambda")
    ]
    pairs += [(kind, ("svm", "nd"), ("lr", "nd")) for kind in ("uci", "microarray")]
    ours, theirs = results.scores, published_scores()
    lines = []
    for kind, first, second in pairs:
        line = {"kind": kind, "first": " ".join(first), "second": " ".join(second)}
        published = asdict(compare(theirs, kind, first, second))
        line |= asdict(compare(ours, kind, first, second))
        lines.append(line | {f"{name}_published": value for name, value in published.items()})
    return pd.DataFrame(lines)


def figure_2_points(scores: pd.DataFrame) -> pd.DataFrame:
    """Figure 2, from ``Results.scores`` or ``published_scores()``: the Fβ lines of Tables 4 to 8."""
    parts = [_of(scores[scores["rule"] == "nd"], kind, learner) for learner, kind, _ in TABLES.values()]
    return pd.concat(parts, ignore_index=True)[["kind", "dataset", "learner", "brier", *FIGURE_2_SCORES]]


def figure_2_correlations(results: Results) -> pd.DataFrame:
    """For each panel's ``kind`` and ``score``: its ``points``, and ``r`` with Brier, ours and published."""
    sides = figure_2_points(results.scores), figure_2_points(published_scores())
    lines = []
    for kind in ("uci", "microarray"):
        panels = [side[side["kind"] == kind] for side in sides]
        lines += [
            (kind, score, len(panels[0]), *(correlation(panel["brier"], panel[score]) for panel in panels))
            for score in FIGURE_2_SCORES
        ]
    return pd.DataFrame(lines, columns=["kind", "score", "points", "r", "r_published"])


def against_best(results: Results, learner: str = "blend") -> pd.DataFrame:
    """For each set that both have: our ``f1`` with ``learner``, the ``best`` published F1 at β = 1 and its
    ``best_learner``, and the ``ratio`` of that one's loss, 1 − F1, to ours."""
    theirs, ours = published_scores().query("rule == 'nd'"), results.scores
    best = theirs.loc[theirs.groupby("dataset")["f1"].idxmax(), ["dataset", "f1", "learner"]]
    ours = ours.loc[(ours["learner"] == learner) & (ours["rule"] == "nd"), ["dataset", "kind", "f1"]]
    table = ours.merge(best.rename(columns={"f1": "best", "learner": "best_learner"}))
    return table.assign(ratio=(1 - table["best"]) / (1 - table["f1"]))


def loss_ratio(table: pd.DataFrame) -> float:
    """The geometric mean of the ratios in lines of ``against_best``."""
    return float(np.exp(np.log(table["ratio"]).mean()))
