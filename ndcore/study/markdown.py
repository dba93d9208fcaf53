"""A study's results as Markdown, laid out to be read in a terminal too."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from ndcore.study import tables
from ndcore.study.claims import check_claims
from ndcore.study.published import TABLES
from ndcore.study.results import CURVES, SCORES, Results

_Section = tuple[str, str]
SCORE_TITLES = {
    "f1": "F1",
    "f2": "F2",
    "precision": "Precision",
    "recall": "Recall",
    "size": "Size",
    "brier": "Brier",
}


def as_markdown(results: Results) -> str:
    """Every table that the results have data for, then the tests, the figures' numbers and the claims."""
    made = ", ".join(f"{package} {version}" for package, version in results.versions.items())
    sections = [*_paper_tables(results), *_other_runs(results), *_summaries(results), *_figures(results)]
    claims = (f"- **{c.verdict.capitalize()}.** {c.statement} {c.evidence}" for c in check_claims(results))
    sections.append(("The paper's claims", "\n".join(claims)))
    command = f"`{results.command}`, " if results.command else ""
    body = "\n\n".join(f"## {title}\n\n{text}" for title, text in sections if text)
    return f"# Study\n\nMade with {command}{made}.\n\n{body}"


def _grid(header: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    cells = [[str(cell).replace("|", "\\|") for cell in line] for line in (header, *lines)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    text = "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in cells)
    return text if len(cells) > 2 else ""


def format_score(value: float, score: str = "f1", sign: str = "") -> str:
    if pd.isna(value):
        return "–"
    return f"{value:{sign}z.3f}" if score in ("size", "brier", "r") else f"{100 * value:{sign}z.1f}"


def _beside(line: pd.Series, score: str) -> str:
    ours, published = format_score(line[score], score), format_score(line[f"{score}_published"], score)
    difference = line[f"{score}_difference"]
    return f"{ours} ({published}" + (
        ")" if pd.isna(difference) else f", {format_score(difference, score, '+')})"
    )


def _paper_tables(results: Results) -> Iterator[_Section]:
    for number, (_, _, caption) in TABLES.items():
        table = tables.paper_table(results, number)
        run, absent = table[table["f1"].notna()], table.loc[table["f1"].isna(), "dataset"].unique()
        if run.empty:
            continue
        grid = _grid(
            ["Data set", "Rule", *(SCORE_TITLES[score] for score in SCORES)],
            (
                [line["dataset"], line["rule"], *(_beside(line, s) for s in SCORES)]
                for _, line in run.iterrows()
            ),
        )
        noted = run[run["note"] != ""].drop_duplicates(["dataset", "note"])
        notes = [f"- {line.dataset}: {line.note}" for line in noted.itertuples()]
        notes += [f"- Published, but no data in this study: {', '.join(absent)}."] if len(absent) else []
        key = "Each cell is ours (published, difference). nd is Fβ at β = 1, and ncc the credal classifier."
        yield f"Table {number}. {caption}", "\n\n".join([key, grid, "\n".join(notes)]).strip()


def _other_runs(results: Results) -> Iterator[_Section]:
    tabled = {(learner, kind) for learner, kind, _ in TABLES.values()}
    yield (
        "Runs outside the paper's tables",
        _grid(
            ["Data set", "Learner", "Rule", *(SCORE_TITLES[score] for score in SCORES)],
            (
                [line["dataset"], line["learner"], line["rule"], *(format_score(line[s], s) for s in SCORES)]
                for _, line in results.scores.iterrows()
                if (line["learner"], line["kind"]) not in tabled
            ),
        ),
    )
    for learner in dict.fromkeys(
        run["learner"] for run in results.runs if run["learner"] not in dict(tabled)
    ):
        table = tables.against_best(results, learner)
        lines = [
            [t.dataset, format_score(t.f1), f"{format_score(t.best)} ({t.best_learner})", f"{t.ratio:.2f}"]
            for t in table.itertuples()
        ]
        lines += [
            [
                f"Mean, {kind}",
                format_score(part["f1"].mean()),
                format_score(part["best"].mean()),
                f"{tables.loss_ratio(part):.2f} (geometric)",
            ]
            for kind, part in table.groupby("kind", sort=False)
        ]
        yield (
            f"{learner} against the paper's best",
            _grid(["Data set", "F1", "Best published", "Loss ratio"], lines),
        )


def _summaries(results: Results) -> Iterator[_Section]:
    yield (
        "Our F1 less the published one",
        _grid(
            ["Table", "Learner", "Rule", "Sets", "Mean", "Mean absolute", "Lowest"],
            (
                [
                    g.table,
                    g.learner,
                    g.rule,
                    g.sets,
                    format_score(g.mean, sign="+"),
                    f"{100 * g.absolute:.2f}",
                    format_score(g.lowest, sign="+"),
                ]
                for g in tables.gaps(results).itertuples()
            ),
        ),
    )
    yield (
        "Wins–ties–losses on F1, and Wilcoxon's test",
        _grid(
            ["Sets", "First", "Second", "Ours", "p", "Published", "p"],
            (
                [
                    *(d.kind, d.first, d.second, f"{d.wins}–{d.ties}–{d.losses}", f"{d.p:.2g}"),
                    *(f"{d.wins_published}–{d.ties_published}–{d.losses_published}", f"{d.p_published:.2g}"),
                ]
                for d in tables.duels(results).dropna(subset="lead").itertuples()
            ),
        ),
    )


def _figures(results: Results) -> Iterator[_Section]:
    panels = tables.figure_2_correlations(results).dropna(subset="r")
    yield (
        "Figure 2. Correlations with the Brier score",
        _grid(
            ["Sets", "Score", "Points", "Ours", "Published"],
            (
                [
                    p.kind,
                    SCORE_TITLES[p.score],
                    p.points,
                    format_score(p.r, "r"),
                    format_score(p.r_published, "r"),
                ]
                for p in panels.itertuples()
            ),
        ),
    )
    present = {(run["dataset"], run["learner"]) for run in results.runs}
    curves = {panel: results.curve(*panel).set_index("beta") for panel in tables.FIGURE_3 if panel in present}
    betas = (0, 0.5, 1, 1.5, 2, 3, 4)
    yield (
        "Figure 3. Scores against β",
        _grid(
            ["Data set", "Learner", "Score", *(f"β = {beta}" for beta in betas)],
            (
                [*panel, SCORE_TITLES[score], *(format_score(curve.loc[beta, score]) for beta in betas)]
                for panel, curve in curves.items()
                for score in CURVES
            ),
        ),
    )
