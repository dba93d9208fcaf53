"""Tables 4 to 8 of del Coz, Díez and Bahamonde, Learning Nondeterministic Classifiers, JMLR 10 (2009)."""

from importlib.resources import files

import pandas as pd

# Each table's learner and kind of data, and its caption.
TABLES = {
    4: ("nb", "uci", "Naive Bayes and the naive credal classifier on the UCI sets"),
    5: ("svm", "uci", "Linear support vector machine on the UCI sets"),
    6: ("lr", "uci", "Logistic regression on the UCI sets"),
    7: ("svm", "microarray", "Linear support vector machine on microarrays"),
    8: ("lr", "microarray", "Logistic regression on microarrays"),
}
_ROUNDING = 0.002


def published_scores() -> pd.DataFrame:
    """One line for each data set, learner and rule, with scores as fractions and a note on any misprint."""
    with (files("ndcore.study") / "published.csv").open("rb") as file:
        table = pd.read_csv(file)
    table[["f1", "precision", "recall"]] /= 100
    # A set of r classes loses 1 − 1/r ≤ (r − 1)/2 of precision against recall.
    least = table["recall"] - (table["size"] - 1) / 2
    notes = least.map(
        "The published precision cannot be right: its recall and size imply at least {:.1%}.".format
    )
    return table.assign(
        kind=table["table"].map(lambda number: TABLES[number][1]),
        note=notes.where(table["precision"] < least - _ROUNDING, ""),
    )


def dataset_kind(name: str, rows: int, features: int) -> str:
    """ "uci" or "microarray" for the paper's sets, by name. Any other wide table counts as a microarray."""
    kinds = published_scores().groupby("dataset")["kind"].first()
    return str(kinds.get(name, "microarray" if features > rows else "other"))
