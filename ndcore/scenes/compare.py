"""Comparisons of learners and rules, in words and tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ndcore.analysis.work import Analysis
from ndcore.arrays import Bools
from ndcore.plots.chart import Chart
from ndcore.plots.comparison import reliability_chart, rule_chart, small_multiples
from ndcore.plots.stops import stops_of
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.scene import SCORES, Scene, Slider, score_readouts
from ndcore.scoring.percent import percent
from ndcore.scoring.scores import score_sets
from ndcore.scoring.sweep import sweep, tally
from ndcore.sets.decision import Decision
from ndcore.sets.intervals import IntervalLadder
from ndcore.sets.rules import RULES
from ndcore.study.calibration import reliability
from ndcore.study.contest import Contest
from ndcore.study.learners import best_of, learner_table
from ndcore.study.rules import CREDAL_TITLE

_RULE_SCORES = ("recall", "size", "f1", "precision", "single", "empty")
_RARE_SCORES = ("u65", "u80")


def _shown(table: pd.DataFrame, names: tuple[str, ...]) -> dict[str, list[str]]:
    return {SCORES[n][0]: [f"{v:.2f}" if n == "size" else percent(v) for v in table[n]] for n in names}


def say_best(posts: Mapping[str, Posteriors]) -> str:
    """Which is best on F1 at β = 1, and whether its lead is beyond the noise."""
    if len(posts) < 2:
        return "Add another to compare it with."
    lead = best_of(posts)
    if not lead.comparable:
        return "These were not tested on the same rows, so there is no verdict: the rows may explain any gap."
    verdict = (
        "beyond the noise" if lead.clear else f"within the noise: {' or '.join(lead.close)} may be as good"
    )
    return (
        f"{lead.best} has the best F1 at β = 1, {100 * lead.margin:.1f} points above {lead.runner_up} "
        f"({100 * max(lead.low, -1):+.1f} to {100 * min(lead.high, 1):+.1f}), and its lead is {verdict}."
    )


def learner_charts(posts: Mapping[str, Posteriors]) -> list[Chart]:
    """Each model's score curves, and last how well the probabilities of all come true."""
    curves = small_multiples({name: sweep(post.proba, post.y) for name, post in posts.items()})
    return [*curves, reliability_chart({name: reliability(post) for name, post in posts.items()})]


def learner_summary(
    works: Mapping[str, Analysis], before: Mapping[str, Analysis] | None = None
) -> pd.DataFrame:
    """What each model gives with the visitor's need or β, and how good it is whatever they are.

    With the analyses from ``before`` a recalibration, also its effect.
    """
    table = learner_table({name: work.post for name, work in works.items()})
    columns = {
        "Model": list(works),
        "Decision": [str(work.decision) for work in works.values()],
        **_shown(pd.DataFrame([work.scores for work in works.values()]), ("recall", "size")),
        "F1 at β = 1": [percent(value) for value in table["f1"]],
        "Brier score": [f"{value:.3f}" for value in table["brier"]],
    }
    if before:
        effect = table - learner_table({name: before[name].post for name in works})
        columns["F1 gained"] = [f"{100 * value:+z.1f} points" for value in effect["f1"]]
        columns["Brier change"] = [f"{value:+z.3f}" for value in effect["brier"]]
    if table["seconds"].any():
        columns["Time a fold"] = [f"{value:.2f} s" for value in table["seconds"]]
    return pd.DataFrame(columns)


BY_FOLDS = "For the figures, each fold is answered with the setting that the other folds give."


def _say_aim(contest: Contest, value: float) -> str:
    return f"{value:,.2f}" if contest.need.lower_is_better else percent(value)


def say_contest(contest: Contest) -> str:
    """Which rule serves the need best, and whether its lead is beyond the noise."""
    if (lead := contest.lead) is None:
        able = list(contest.table["title"][contest.table["meets"]])
        return f"Only {able[0]} can meet this need." if able else "None of these rules can meet this need."
    title, aim = contest.table["title"], contest.table["aim"]
    close = " or ".join(title[list(lead.close)])
    verdict = "beyond the noise" if lead.clear else f"within the noise: {close} may be as good"
    return (
        f"For this need {title[lead.best]} does best: its {contest.need.aim} is "
        f"{_say_aim(contest, aim[lead.best])}, against "
        f"{_say_aim(contest, aim[lead.runner_up])} for {title[lead.runner_up]}. Its lead is {verdict}."
    )


def with_credal(table: pd.DataFrame, post: Posteriors, sets: Bools | None) -> pd.DataFrame:
    """A contest's table, with a line for the credal classifier if there are its ``sets``."""
    if sets is None:
        return table
    line = {"title": f"{CREDAL_TITLE} (another model)", "setting": "It cannot be set to a need"}
    return pd.concat([table, pd.DataFrame([line | score_sets(sets, post.y)], ["credal"])])


def rule_summary(contest: Contest, table: pd.DataFrame, rare: bool = False) -> pd.DataFrame:
    """The lines of ``table`` as text. ``rare`` adds the scores that few visitors need."""
    columns = {"Rule": list(table["title"]), "Setting": list(table["setting"])}
    if not contest.table["meets"].drop("deterministic", errors="ignore").all():
        columns["Meets the need"] = ["Yes" if meets is True else "No" for meets in table["meets"].tolist()]
    if not contest.need.tuned:
        columns["Cost per case"] = [
            "–" if np.isnan(cost) else _say_aim(contest, cost) for cost in table["aim"]
        ]
    return pd.DataFrame(columns | _shown(table, _RULE_SCORES + _RARE_SCORES * rare))


def rule_scene(
    post: Posteriors,
    decision: Decision,
    curves: Mapping[str, pd.DataFrame],
    table: pd.DataFrame,
    ladder: IntervalLadder | None = None,
) -> Scene:
    """The rules' ``curves``, with a mark for each line of ``table`` and one for the decision in force."""
    stops = stops_of(decision)
    scores = tally(post.proba, post.y, decision.rule, stops, decision.floors, ladder).scores()
    chart = rule_chart(scores, curves, table, [*RULES, "credal"])
    rivals = {
        table["title"][rule]: curve for rule, curve in curves.items() if len(curve) > 1 and rule != "fbeta"
    }
    sentences = []
    for recall, size in zip(scores["recall"], scores["size"], strict=True):
        reached = (f"{name} {percent(np.interp(size, c['size'], c['recall']))}" for name, c in rivals.items())
        others = f" With as many: {', '.join(reached)}." if rivals else ""
        sentences.append(
            f"With {size:.2f} classes per answer, your decision holds the true class {percent(recall)} "
            "of the "
            f"time.{others}"
        )
    return Scene([chart], Slider.over(stops), sentences, score_readouts(scores))
