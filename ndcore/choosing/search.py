"""The 2009 paper's search for the value with the best score."""

from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.posteriors.checks import as_table, check_truth
from ndcore.scoring.sweep import tally
from ndcore.sets.base import Rule
from ndcore.sets.fbeta import beta_rule

SEARCHED = ("f1", "f2", "u65", "u80")


def value_for_score(proba: Floats, y: Ints, score: str, rule: Rule, values: Floats | None = None) -> float:
    """The best of these ``values``, or of the rule's whole range."""
    if score not in SEARCHED:
        raise ValueError(
            f"There is no score named {score!r} to search by. Choose from: {', '.join(SEARCHED)}."
        )
    values = rule.searched(proba, y) if values is None else values
    return float(values[tally(proba, y, rule, values).scores()[score].round(12).argmax()])


def beta_for_score(proba: ArrayLike, y: ArrayLike, score: str = "f1", ordinal: bool = False) -> float:
    """Find the β with the best score on these rows. Judge it on others, as ``choose`` does.

    Parameters
    ----------
    proba, y : array
        The probabilities, and each row's true class as ``score_sets`` takes it.
    score : {"f1", "f2", "u65", "u80"}
        The score to search by.
    ordinal : bool
        Whether each set must be an interval of consecutive columns.

    Returns
    -------
    float
        The least such β from 0 to 10.

    Examples
    --------
    >>> beta_for_score([[0.6, 0.4], [0.6, 0.4]], [0, 1])
    0.75
    """
    return value_for_score(as_table(proba), check_truth(y, proba), score, beta_rule(ordinal))
