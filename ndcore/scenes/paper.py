"""A study's results as the Paper page shows them."""

import pandas as pd

from ndcore.plots.chart import Chart
from ndcore.plots.comparison import small_multiples
from ndcore.plots.paper import brier_panel
from ndcore.study import tables
from ndcore.study.markdown import SCORE_TITLES, format_score
from ndcore.study.published import published_scores
from ndcore.study.results import PAPER_LEARNERS, SCORES, Results

KINDS = {"uci": "UCI sets", "microarray": "Microarrays"}


def beside_published(results: Results, number: int) -> pd.DataFrame:
    """One of Tables 4 to 8 as text: ours, the paper's and the difference of each score."""
    table = tables.paper_table(results, number)
    columns = {"Data set": table["dataset"], "Rule": table["rule"].map(tables.RULE_TITLES)}
    for score in SCORES:
        title = SCORE_TITLES[score]
        columns[title] = [format_score(value, score) for value in table[score]]
        columns[f"{title}, paper"] = [format_score(value, score) for value in table[f"{score}_published"]]
        columns[f"{title} ±"] = [format_score(value, score, "+") for value in table[f"{score}_difference"]]
    return pd.DataFrame({**columns, "Note": table["note"]})


def table_notes(results: Results, number: int) -> list[str]:
    """Each note of a table once, with the data sets that it concerns."""
    table = tables.paper_table(results, number)
    noted = table[table["note"] != ""].groupby("note", sort=False)["dataset"].unique()
    return [f"{', '.join(datasets)}: {note}" for note, datasets in noted.items()]


def duel_table(results: Results) -> pd.DataFrame:
    def method(text: str) -> str:
        learner, rule = text.split()
        return f"{learner}, {tables.RULE_TITLES[rule]}"

    lines = [
        (
            *(
                KINDS[d.kind],
                method(d.first),
                method(d.second),
                f"{d.wins}–{d.ties}–{d.losses}",
                f"{d.p:.2g}",
            ),
            *(f"{d.wins_published}–{d.ties_published}–{d.losses_published}", f"{d.p_published:.2g}"),
        )
        for d in tables.duels(results).dropna(subset="lead").itertuples()
    ]
    return pd.DataFrame(
        lines, columns=["Data", "This", "Against", "Wins–ties–losses", "p", "In the paper", "p there"]
    )


def figure_2(results: Results, kind: str) -> list[Chart]:
    ours, theirs = (tables.figure_2_points(scores) for scores in (results.scores, published_scores()))
    panels = tables.figure_2_correlations(results)
    return [
        brier_panel(ours[ours["kind"] == kind], theirs[theirs["kind"] == kind], p.score, p.r, p.r_published)
        for p in panels[panels["kind"] == kind].itertuples()
    ]


def figure_3(results: Results, dataset: str) -> list[Chart]:
    return small_multiples(
        {f"{dataset}, {learner}": results.curve(dataset, learner) for learner in PAPER_LEARNERS}
    )


def blend_summary(results: Results) -> tuple[str, pd.DataFrame]:
    table = tables.against_best(results).query("kind == 'uci'")
    sentence = (
        f"On the {len(table)} UCI sets, the blend has a mean F1 of {format_score(table['f1'].mean())}, "
        f"against {format_score(table['best'].mean())} for the paper's best learner on each. Its loss, 1 − "
        f"F1, is {tables.loss_ratio(table):.2f} times lower as a geometric mean; a few sets drive that "
        "ratio."
    )
    lines = [
        (t.dataset, format_score(t.f1), format_score(t.best), t.best_learner, f"{t.ratio:.2f}")
        for t in table.itertuples()
    ]
    return sentence, pd.DataFrame(
        lines, columns=["Data set", "Blend F1", "Paper's best F1", "Its learner", "Loss ratio"]
    )


def say_agreement(stored: Results, fresh: Results) -> str:
    """How far a fresh run is from the stored one."""
    both = fresh.scores.merge(stored.scores, on=["dataset", "learner", "rule"])
    gap = (both["f1_x"] - both["f1_y"]).abs().max()
    return (
        f"Recomputed {', '.join(fresh.datasets)}: F1 differs from the stored run by at most {100 * gap:.2f} "
        "points."
    )
