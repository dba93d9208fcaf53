"""A study's results as tables of text, and all of them as Markdown that reads well in a terminal too."""

from collections.abc import Iterator

import pandas as pd

from ndcore.study import tables
from ndcore.study.claims import VERDICTS, check_claims
from ndcore.study.published import TABLES
from ndcore.study.results import CURVES, PAPER_LEARNERS, SCORES, Results

KINDS = {"uci": "UCI sets", "microarray": "Microarrays"}
SCORE_TITLES = {score: score.capitalize() for score in (*SCORES, *CURVES)}
# These are shown as they are, and other scores as percentages.
FRACTIONS = ("size", "brier", "r")
_KEY = "Each cell is ours (published, difference). nd is Fβ at β = 1, and ncc the credal classifier."


def format_score(value: float, score: str = "f1", sign: str = "") -> str:
    if pd.isna(value):
        return "–"
    return f"{value:{sign}z.3f}" if score in FRACTIONS else f"{100 * value:{sign}z.1f}"


def score_texts(table: pd.DataFrame, score: str) -> tuple[pd.Series, pd.Series, pd.Series]:
    """One score of a ``paper_table`` as text: ours, the published one and the difference."""
    ours, published = (table[name].map(format_score, score=score) for name in (score, f"{score}_published"))
    return ours, published, table[f"{score}_difference"].map(format_score, score=score, sign="+")


def table_notes(table: pd.DataFrame) -> list[str]:
    """Each note of a ``paper_table`` once, with the data sets that it concerns."""
    noted = table[table["note"] != ""].groupby("note", sort=False)["dataset"].unique()
    return [f"{', '.join(datasets)}: {note}" for note, datasets in noted.items()]


def duel_table(results: Results) -> pd.DataFrame:
    def method(text: str) -> str:
        learner, rule = text.split()
        return f"{learner}, {tables.RULE_TITLES[rule]}"

    duels = tables.duels(results).dropna(subset="lead")
    text = {"Data": duels["kind"].map(KINDS)}
    text |= {"This": duels["first"].map(method), "Against": duels["second"].map(method)}
    for side, count, p in (("", "Wins–ties–losses", "p"), ("_published", "In the paper", "p there")):
        wins, ties, losses = (duels[name + side].astype(str) for name in ("wins", "ties", "losses"))
        text |= {count: wins + "–" + ties + "–" + losses, p: duels["p" + side].map("{:.2g}".format)}
    return pd.DataFrame(text)


def best_table(table: pd.DataFrame) -> pd.DataFrame:
    """Lines of ``against_best`` as text."""
    lines = [
        (t.dataset, format_score(t.f1), format_score(t.best), t.best_learner, f"{t.ratio:.2f}")
        for t in table.itertuples()
    ]
    return pd.DataFrame(lines, columns=["Data set", "Our F1", "Paper's best F1", "Its learner", "Loss ratio"])


def as_markdown(results: Results) -> str:
    """Every table that the results have data for, then the tests, the figures' numbers and the claims."""
    made = ", ".join(f"{package} {version}" for package, version in results.versions.items())
    claims = (
        f"- **{c.verdict.capitalize()}.** {c.statement} {c.evidence} Bar: {c.bar}"
        for c in check_claims(results)
    )
    sections = {
        **dict(_paper_tables(results)),
        **dict(_other_runs(results)),
        "Our F1 less the published one": _gaps(results),
        "Wins–ties–losses on F1, and Wilcoxon's test": _grid(duel_table(results)),
        "Figure 2. Correlations with the Brier score": _figure_2(results),
        "Figure 3. Scores against β": _figure_3(results),
        "The paper's claims": "\n".join([VERDICTS, "", *claims]),
    }
    command = f"`{results.command}`, " if results.command else ""
    body = "\n\n".join(f"## {title}\n\n{text}" for title, text in sections.items() if text)
    return f"# Study\n\nMade with {command}{made}.\n\n{body}"


def _grid(table: pd.DataFrame, *header: str) -> str:
    """A Markdown table, under ``header`` or its columns' names, or "" if it has no lines."""
    cells = [
        [str(cell).replace("|", "\\|") for cell in line] for line in (header or table, *table.to_numpy())
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    text = "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in cells)
    return text if len(table) else ""


def _paper_tables(results: Results) -> Iterator[tuple[str, str]]:
    for number, (_, _, caption) in TABLES.items():
        table = tables.paper_table(results, number)
        run = table[table["f1"].notna()]
        if run.empty:
            continue
        text = pd.DataFrame({"Data set": run["dataset"], "Rule": run["rule"]})
        for score in SCORES:
            ours, published, difference = score_texts(run, score)
            gap = (", " + difference).where(difference != "–", "")
            text[SCORE_TITLES[score]] = ours + " (" + published + gap + ")"
        notes = "\n".join(f"- {note}" for note in table_notes(table))
        yield f"Table {number}. {caption}", f"{_KEY}\n\n{_grid(text)}\n\n{notes}".strip()


def _other_runs(results: Results) -> Iterator[tuple[str, str]]:
    tabled, scores = {(learner, kind) for learner, kind, _ in TABLES.values()}, results.scores
    others = scores[~scores.set_index(["learner", "kind"]).index.isin(tabled)]
    text = {"Data set": others["dataset"], "Learner": others["learner"], "Rule": others["rule"]}
    text |= {SCORE_TITLES[score]: others[score].map(format_score, score=score) for score in SCORES}
    yield "Runs outside the paper's tables", _grid(pd.DataFrame(text))
    for learner in others.loc[~others["learner"].isin(PAPER_LEARNERS), "learner"].unique():
        table = tables.against_best(results, learner)
        lines = best_table(table)
        for kind, part in table.groupby("kind", sort=False):
            means, ratio = part[["f1", "best"]].mean().map(format_score), tables.loss_ratio(part)
            lines.loc[len(lines)] = [f"Mean, {kind}", *means, "", f"{ratio:.2f} (geometric)"]
        yield f"{learner} against the paper's best", _grid(lines)


def _gaps(results: Results) -> str:
    gaps = tables.gaps(results)
    gaps[["mean", "lowest"]] = gaps[["mean", "lowest"]].map(format_score, sign="+")
    gaps["absolute"] = (100 * gaps["absolute"]).map("{:.2f}".format)
    return _grid(gaps, "Table", "Learner", "Rule", "Sets", "Mean", "Mean absolute", "Lowest")


def _figure_2(results: Results) -> str:
    panels = tables.figure_2_correlations(results).dropna(subset="r")
    panels[["r", "r_published"]] = panels[["r", "r_published"]].map(format_score, score="r")
    panels["score"] = panels["score"].map(SCORE_TITLES)
    return _grid(panels, "Sets", "Score", "Points", "Ours", "Published")


def _figure_3(results: Results) -> str:
    present, betas = {(run["dataset"], run["learner"]) for run in results.runs}, [0, 0.5, 1, 1.5, 2, 3, 4]
    curves = {panel: results.curve(*panel).set_index("beta") for panel in tables.FIGURE_3 if panel in present}
    lines = [
        (*panel, SCORE_TITLES[score], *curve.loc[betas, score].map(format_score))
        for panel, curve in curves.items()
        for score in CURVES
    ]
    return _grid(pd.DataFrame(lines), "Data set", "Learner", "Score", *(f"β = {beta}" for beta in betas))
