"""Several models side by side, from Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ndcore.analysis.claims import IN_PYTHON, caveats
from ndcore.analysis.work import Analysis
from ndcore.export.figures import as_figure
from ndcore.posteriors.table import Posteriors
from ndcore.scenes.compare import learner_charts, learner_summary, say_best
from ndcore.study.learners import Lead, best_of, learner_table


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """``table`` has each model's decision and its scores. ``lead`` says which is best, and if ``clear``."""

    analyses: Mapping[str, Analysis]
    table: pd.DataFrame
    lead: Lead

    @property
    def _posts(self) -> dict[str, Posteriors]:
        return {name: work.post for name, work in self.analyses.items()}

    def figures(self) -> dict[str, Any]:
        """Plotly figures: each model's score curves by its name, and "reliability" for all."""
        charts = zip([*self.analyses, "reliability"], learner_charts(self._posts), strict=True)
        return {name: as_figure(chart) for name, chart in charts}

    def __repr__(self) -> str:
        doubts = [
            f"{name}: {said}" for name, work in self.analyses.items() for said in caveats(work, IN_PYTHON)
        ]
        return "\n".join(
            [say_best(self._posts), learner_summary(self.analyses).to_string(index=False), *doubts]
        )


def compare(analyses: Mapping[str, Analysis]) -> Comparison:
    """Set several models of the same rows side by side, as the Compare page does.

    Parameters
    ----------
    analyses : dict
        Two or more analyses, by name.

    Returns
    -------
    Comparison
        Its ``table`` has the scores of each one's own decision, its accuracy and its Brier score. Its
        ``lead`` is on F1 at β = 1.

    Examples
    --------
    >>> import ndcore as nd
    >>> work = nd.analyse(nd.load_dataset("vehicle"))
    >>> compare({"logistic": work, "nb": work.revised(learner="nb")}).lead.best
    'logistic'
    """
    if not isinstance(analyses, Mapping) or not all(isinstance(each, Analysis) for each in analyses.values()):
        raise ValueError("Give analyses by name, as in compare({'mine': work, 'forest': other}).")
    works = {str(name): work for name, work in analyses.items()}
    posts = {name: work.post for name, work in works.items()}
    lead = best_of(posts)
    lines = {name: {"decision": str(work.decision), **work.scores} for name, work in works.items()}
    table = pd.DataFrame.from_dict(lines, orient="index").join(learner_table(posts)[["accuracy", "brier"]])
    return Comparison(works, table, lead)
