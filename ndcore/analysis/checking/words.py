"""A check in plain words."""

from typing import TYPE_CHECKING

import pandas as pd

from ndcore.choosing.monitoring import Recall
from ndcore.data.reading.errors import counted, listing
from ndcore.scoring.percent import percent

if TYPE_CHECKING:
    from ndcore.analysis.checking.check import Check

VERDICTS = {"holds": "Holds", "below": "Below the target", "too few": "Too few to tell"}
LIMITS = (
    "The test may be repeated as often as you like: if recall is on target, it ever raises the alarm at most "
    "5% of the time. That takes an unchanged decision, and rows that were not picked by their answers."
)


def say_verdict(check: "Check") -> str:
    """The verdict, in one sentence."""
    if not check.rows:
        return "None of these rows is new, so there is nothing to check yet."
    if not check.labelled:
        return "These rows have no true classes yet, so their recall cannot be checked."
    below = list(check.table.index[check.table["verdict"] == "below"])
    if below:
        overall = ", and for all cases together" * (check.overall.verdict == "below")
        return f"Recall is below the target for {listing(below, 5)}{overall}."
    if check.verdict == "below":
        return "Recall is below the target."
    return (
        "Recall holds."
        if check.verdict == "holds"
        else "There are too few rows to tell whether recall holds."
    )


def _say_recall(found: Recall, check: "Check") -> str:
    cases, target = counted(found.cases, "group" if check.grouped else "case"), found.target or 0
    basis = "" if target in check.wanted else ", the least that the held-out rows led us to expect"
    said = f"{percent(found.recall)} of {cases} ({percent(found.low)} to {percent(found.high)})"
    said += f", against a target of {percent(target)}{basis}."
    if found.verdict == "too few" and found.high < target:
        return f"{said} That looks short, but a test that is repeated needs more rows to raise the alarm."
    return said + " So small a shortfall can be chance." * (
        found.verdict == "holds" and found.recall < target
    )


def say_recalls(check: "Check") -> list[str]:
    """The recall of each protected class, and that of all cases."""
    if not check.labelled:
        return []
    said = [
        f"{name!r} is found in {_say_recall(Recall(**row), check)}"
        if row["cases"]
        else f"No case is {name!r} yet."
        for name, row in check.table[check.table["verdict"].notna()].iterrows()
    ]
    start = "Over all classes, the" if said else "The"
    return [*said, f"{start} true class is in the answer for {_say_recall(check.overall, check)}"]


def say_drift(check: "Check") -> list[str]:
    """Whether the answers' sizes and the columns are as they were."""
    if not check.rows:
        return []
    before, now = (float(check.sizes.index @ check.sizes[when]) for when in ("before", "now"))
    change = "That is beyond chance." if check.sizes_moved else "Their sizes show no clear change."
    name, rows = check.newest
    where = f"In {name}, the last file, answers" if len(check.batches) > 1 else "Answers"
    sizes = f"{where} name {now:.2f} classes on average, and named {before:.2f} on the held-out rows."
    if len(check.moved):
        return [
            sizes,
            change,
            f"{counted(len(check.moved), 'column')} moved: {listing(check.moved.index, 5)}.",
        ]
    few = " So few rows could show only a large change." * (rows < 50)
    return [sizes, change, f"No column has clearly moved in these {counted(rows, 'row')}.{few}"]


def recall_table(table: pd.DataFrame, heading: str, grouped: bool) -> pd.DataFrame:
    """Recalls by class or by period, as text."""
    columns = {
        heading: list(table.index),
        "Groups" if grouped else "Cases": [f"{cases:,}" for cases in table["cases"]],
        "Recall": list(map(percent, table["recall"])),
        "95% interval": [
            f"{percent(row.low)} to {percent(row.high)}" * (row.cases > 0) for row in table.itertuples()
        ],
    }
    if table["verdict"].notna().any():
        name = "Verdict" if "target" in table else "Verdict on all cases so far"
        columns[name] = [VERDICTS.get(verdict, "") for verdict in table["verdict"]]
    return pd.DataFrame(columns)


def check_tables(check: "Check") -> dict[str, pd.DataFrame]:
    """Each table that the check has, as text under its title."""
    tables = {}
    if check.labelled:
        tables["By class"] = recall_table(check.table, "Class", check.grouped)
    if len(check.periods):
        tables["Over time"] = recall_table(check.periods, "Period", check.grouped)
    if len(check.moved):
        moved = check.moved.head(30)
        tables["Columns that moved"] = pd.DataFrame(
            {"Column": moved.index, "Change": moved["change"].tolist()}
        )
    return tables


def describe_check(check: "Check") -> str:
    """All of it, as plain text."""
    said = [say_verdict(check), *say_recalls(check), *say_drift(check), *check.notes]
    tables = [table.to_string(index=False) for table in check_tables(check).values()]
    return "\n\n".join(["\n".join(said), *tables])
