"""What a study found, and its form as JSON."""

import json
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

FORMAT = 1
PAPER_LEARNERS = ("nb", "svm", "lr")
SCORES = ("f1", "precision", "recall", "size", "brier")
CURVES = ("f1", "f2", "precision", "recall")
BETAS = np.arange(41) / 10


@dataclass(frozen=True, eq=False)
class Results:
    """One run for each data set and learner, averaged over its folds, and how they were made.

    A run holds its ``dataset``, ``kind`` ("uci", "microarray" or "other"), ``rows``, ``features``,
    ``classes`` and ``learner``, a fold's ``seconds``, ``scores`` by rule, and ``curves`` over ``BETAS``.
    """

    runs: tuple[dict[str, Any], ...]
    settings: dict[str, int]
    versions: dict[str, str]
    command: str = ""

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(run["dataset"] for run in self.runs))

    @property
    def scores(self) -> pd.DataFrame:
        """One line for each data set, learner and rule. Scores are fractions."""
        about = ["dataset", "kind", "rows", "features", "classes", "learner", "seconds"]
        lines = [
            [*(run[key] for key in about), rule, *values]
            for run in self.runs
            for rule, values in run["scores"].items()
        ]
        table = pd.DataFrame(lines, columns=[*about, "rule", *SCORES])
        # The credal classifier gives no probabilities of its own.
        return table.assign(brier=table["brier"].mask(table["rule"] == "ncc"))

    def curve(self, dataset: str, learner: str) -> pd.DataFrame:
        """A panel of the paper's Figure 3: beta, f1, f2, precision and recall."""
        for run in self.runs:
            if (run["dataset"], run["learner"]) == (dataset, learner):
                return pd.DataFrame({"beta": BETAS, **run["curves"]})
        raise ValueError(f"The study has no run of {learner!r} on {dataset!r}.")

    def updated(self, newer: "Results") -> "Results":
        """These results, with the runs of ``newer`` in place of their own or added to them."""
        runs = {(run["dataset"], run["learner"]): run for run in (*self.runs, *newer.runs)}
        return replace(self, runs=tuple(runs.values()))

    def to_json(self) -> str:
        """Text with one run a line."""
        head = {"format": FORMAT} | {key: getattr(self, key) for key in ("command", "versions", "settings")}
        runs = ",\n".join(json.dumps(run, separators=(",", ":")) for run in self.runs)
        return f'{json.dumps(head)[:-1]}, "runs": [\n{runs}\n]}}\n'

    @classmethod
    def from_json(cls, text: str) -> "Results":
        saved = json.loads(text)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise ValueError(f"These are not results in format {FORMAT}. Run `ndcore study --output` again.")
        return cls(tuple(saved["runs"]), saved["settings"], saved["versions"], saved["command"])


@cache
def stored_results() -> Results:
    """The results that ship in the package. Their ``command`` and ``versions`` say how they were made."""
    return Results.from_json((files("ndcore.study") / "stored.json").read_text(encoding="utf-8"))
