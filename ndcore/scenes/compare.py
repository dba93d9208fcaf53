"""Comparisons of learners and rules, in words and tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ndcore.plots.comparison import rule_chart
from ndcore.plots.stops import stops_with
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import SCORES, Scene, Slider, percent, score_readouts
from ndcore.scoring.sweep import tally
from ndcore.sets.rules import RULES
from ndcore.study.learners import best_of, learner_table

_RULE_SCORES = ("f1", "precision", "recall", "size", "u65", "u80", "single", "empty")


def _shown(table: pd.DataFrame, names: tuple[str, ...]) -> dict[str, list[str]]:
    return {SCORES[n][0]: [f"{v:.2f}" if n == "size" else percent(v) for v in table[n]] for n in names}


def say_best(posts: Mapping[str, Posteriors]) -> str:
    """Which is best on F1 at β = 1, and whether its lead is beyond the noise."""
    if len(posts) < 2:
        return "Add another to compare it with."
    lead = best_of(posts)
    verdict = (
        "beyond the noise" if lead.clear else f"within the noise: {' or '.join(lead.close)} may be as good"
    )
    return (
        f"{lead.best} has the best F1 at β = 1, {100 * lead.margin:.1f} points above {lead.runner_up} "
        f"({100 * lead.low:+.1f} to {100 * lead.high:+.1f}), and its lead is {verdict}."
    )


def learner_summary(
    posts: Mapping[str, Posteriors], before: Mapping[str, Posteriors] | None = None
) -> pd.DataFrame:
    """Scores at β = 1. With the tables from ``before`` a recalibration, also its effect."""
    table = learner_table(posts)
    columns = {"Model": list(table.index), **_shown(table, ("f1", "recall", "size"))}
    columns["Brier score"] = [f"{value:.3f}" for value in table["brier"]]
    if before:
        effect = table - learner_table(before)
        columns["F1 gained"] = [f"{100 * value:+z.1f} points" for value in effect["f1"]]
        columns["Brier change"] = [f"{value:+z.3f}" for value in effect["brier"]]
    if table["seconds"].any():
        columns["Time a fold"] = [f"{value:.2f} s" for value in table["seconds"]]
    return pd.DataFrame(columns)


def rule_summary(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"Rule": list(table["title"]), "Setting": list(table["setting"]), **_shown(table, _RULE_SCORES)}
    )


def rule_scene(
    post: Posteriors, beta: float, curves: Mapping[str, pd.DataFrame], table: pd.DataFrame
) -> Scene:
    stops = stops_with(beta)
    scores = tally(post.proba, post.y, stops).scores()
    chart = rule_chart(scores, curves, table, [*RULES, "credal"])
    rivals = {RULES[rule].title: curve for rule, curve in curves.items() if len(curve) > 1}
    sentences = []
    for recall, size in zip(scores["recall"], scores["size"], strict=True):
        reached = (f"{name} {percent(np.interp(size, c['size'], c['recall']))}" for name, c in rivals.items())
        others = f" With as many: {', '.join(reached)}." if rivals else ""
        sentences.append(
            f"With {size:.2f} classes an answer, Fβ holds the true class {percent(recall)} of the "
            f"time.{others}"
        )
    return Scene([chart], Slider.over(stops), sentences, score_readouts(scores))
