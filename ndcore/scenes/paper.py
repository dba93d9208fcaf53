"""A study's results as the Paper page shows them."""

import pandas as pd

from ndcore.plots.chart import Chart
from ndcore.plots.comparison import small_multiples
from ndcore.plots.paper import brier_panel
from ndcore.study import tables
from ndcore.study.markdown import FRACTIONS, SCORE_TITLES, best_table, format_score, table_notes
from ndcore.study.published import published_scores
from ndcore.study.results import PAPER_LEARNERS, SCORES, Results


def beside_published(results: Results, number: int) -> tuple[pd.DataFrame, dict[str, str], list[str]]:
    """One of Tables 4 to 8 (ours, the paper's and the difference), its formats and its notes."""
    table, formats = tables.paper_table(results, number), {}
    columns = {"Data set": table["dataset"], "Rule": table["rule"].map(tables.RULE_TITLES)}
    for score in SCORES:
        scale, digits = (1, 3) if score in FRACTIONS else (100, 1)
        for heading, part, sign in (("", "", ""), (", paper", "_published", ""), (" ±", "_difference", "+")):
            columns[SCORE_TITLES[score] + heading] = (scale * table[score + part]).round(digits) + 0.0
            formats[SCORE_TITLES[score] + heading] = f"%{sign}.{digits}f"
    return pd.DataFrame({**columns, "Note": table["note"]}), formats, table_notes(table)


def figure_2(results: Results, kind: str) -> list[Chart]:
    ours, theirs = (tables.figure_2_points(scores) for scores in (results.scores, published_scores()))
    panels = tables.figure_2_correlations(results)
    return [
        brier_panel(ours[ours["kind"] == kind], theirs[theirs["kind"] == kind], p.score, p.r, p.r_published)
        for p in panels[panels["kind"] == kind].itertuples()
    ]


def figure_3(results: Results, dataset: str) -> list[Chart]:
    return small_multiples({f"{dataset}, {name}": results.curve(dataset, name) for name in PAPER_LEARNERS})


def blend_summary(results: Results) -> tuple[str, pd.DataFrame]:
    table = tables.against_best(results).query("kind == 'uci'")
    sentence = (
        f"On the {len(table)} UCI sets, the blend has a mean F1 of {format_score(table['f1'].mean())}, "
        f"against {format_score(table['best'].mean())} for the paper's best learner on each. Its loss, 1 − "
        f"F1, is {tables.loss_ratio(table):.2f} times lower as a geometric mean; a few sets drive that ratio."
    )
    return sentence, best_table(table).rename(columns={"Our F1": "Blend F1"})


def say_agreement(stored: Results, fresh: Results) -> str:
    """How far a fresh run is from the stored one."""
    both = fresh.scores.merge(stored.scores, on=["dataset", "learner", "rule"])
    gap, names = 100 * (both["f1_x"] - both["f1_y"]).abs().max(), ", ".join(fresh.datasets)
    return f"Recomputed {names}: F1 differs from the stored run by at most {gap:.2f} points."
