"""Who is served worse, in sentences and tables of text."""

import pandas as pd

from ndcore.analysis.subgroups.recall import FIGURES, table_of
from ndcore.analysis.work import Analysis
from ndcore.scoring.percent import percent

ELSEWHERE = (
    "Each line comes from doing all the work again without those rows: the training, and the choice of the "
    "decision. A date or a number is tested on its last part, by a model of what came before. The usual "
    "estimate there comes from models that saw others like them."
)


def say_weak_spots(work: Analysis, spots: pd.DataFrame) -> list[str]:
    if not table_of(work).shape[1]:
        why = (
            "The table was left out of the saved file"
            if work.table_left_out
            else "The rows have no other columns"
        )
        return [f"{why}, so no weak spots can be looked for."]
    if spots.empty:
        return [
            "No weak spot: no column, or pair of columns, marks rows whose recall is lower beyond chance."
        ]
    return [
        f"Where {spot.where}, the true class is in {percent(spot.recall)} of the answers ({spot.rows:,} "
        "rows), "
        f"against {percent(spot.elsewhere)} {'outside all weak spots' if len(spots) > 1 else 'elsewhere'}."
        for spot in spots.itertuples()
    ]


def figures_as_text(table: pd.DataFrame) -> pd.DataFrame:
    """A table of ``Analysis.by`` or ``Analysis.elsewhere``, with its values first."""
    figures = table[list(FIGURES)].reset_index(drop=True)
    text = {
        "Rows": [f"{rows:,}" for rows in figures["rows"]],
        "Recall (95% interval)": [
            f"{percent(t.recall)} ({percent(t.low)} to {percent(t.high)})" for t in figures.itertuples()
        ],
        "Classes per answer": [
            f"{t.size:.2f} ({t.size_low:.2f} to {t.size_high:.2f})" for t in figures.itertuples()
        ],
    }
    if "usual" in table:
        text["Usual estimate there"] = list(map(percent, table["usual"]))
    index = table.index
    values = [
        pd.Series(index.get_level_values(i).map(str), name=str(name)) for i, name in enumerate(index.names)
    ]
    return pd.concat([*values, pd.DataFrame(text)], axis=1)


def say_elsewhere(work: Analysis, table: pd.DataFrame) -> str:
    recall = float((table["recall"] * table["rows"]).sum() / table["rows"].sum())
    usual, worst = work.scores["recall"], table["recall"].idxmin()
    said = (
        f"On rows from a {table.index.name} that it never saw"
        if len(table) > 1
        else f"Where {table.index.name} is {worst}"
    )
    said += f", the true class is in {percent(recall)} of the answers, "
    said += f"where the usual estimate overall is {percent(usual)}."
    if len(table) > 1:
        said += f" The lowest is {worst}, with {percent(table['recall'].min())}."
    if below := [str(name) for name in table.index[table["high"] < usual]]:
        where = f" for {', '.join(below[:6])}{', …' * (len(below) > 6)}" * (len(table) > 1)
        return f"{said} The usual estimate is above the 95% interval{where}, so do not count on it there."
    return f"{said} {'Each' if len(table) > 1 else 'Its'} 95% interval reaches the usual estimate."
