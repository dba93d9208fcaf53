"""The learners by name. Listing them does not load scikit-learn; making one does."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ndcore.learners import costs, memory

if TYPE_CHECKING:
    from ndcore.learners.base import TableClassifier


@dataclass(frozen=True)
class Entry:
    """A learner's full name, a sentence about it, its ``module.Class`` here, and what a fit takes."""

    title: str
    description: str
    home: str
    cost: Callable[[int, int, int], float]
    memory: Callable[[int, int, int], float]

    @property
    def short_title(self) -> str:
        return self.title.partition(" (")[0]


LEARNERS = {
    "logistic": Entry(
        "Logistic regression",
        "Draws straight boundaries between all classes at once, and trains in a moment.",
        "logistic.Logistic",
        costs.logistic,
        memory.logistic,
    ),
    "svm": Entry(
        "Linear support vector machine (as in the paper)",
        "Draws a straight boundary for each pair of classes, then joins the pairs into probabilities.",
        "svm.LinearSVM",
        costs.svm,
        memory.svm,
    ),
    "lr": Entry(
        "Logistic regression, one against rest (as in the paper)",
        "Draws a straight boundary between each class and all the others.",
        "one_vs_rest.OneVsRestLogistic",
        costs.lr,
        memory.lr,
    ),
    "nb": Entry(
        "Naive Bayes, discretised (as in the paper)",
        "Cuts each column into ranges and treats the columns as independent clues, so it is often too sure.",
        "naive_bayes.NaiveBayes",
        costs.nb,
        memory.nb,
    ),
    "rbf": Entry(
        "Support vector machine, Gaussian kernel",
        "Draws smooth, curved boundaries, and picks how much they bend by itself.",
        "rbf.KernelSVM",
        costs.rbf,
        memory.rbf,
    ),
    "forest": Entry(
        "Forest of randomised trees",
        "Lets 200 random decision trees vote, so a class that none of them names gets probability 0.",
        "forest.Forest",
        costs.forest,
        memory.forest,
    ),
    "boosting": Entry(
        "Gradient-boosted trees",
        "Adds small decision trees one at a time, each correcting those before it.",
        "boosting.Boosting",
        costs.boosting,
        memory.boosting,
    ),
    "blend": Entry(
        "Blend of six models",
        "Weighs six kinds of model by how well each does on unseen rows: the slowest, and usually the best.",
        "blend.Blend",
        costs.blend,
        memory.blend,
    ),
}


def _entry(name: str) -> Entry:
    if name == "auto":
        raise ValueError("'auto' chooses a learner for a need, so only an analysis takes it. Name a learner.")
    if name not in LEARNERS:
        raise ValueError(f"There is no learner named {name!r}. Choose from: {', '.join(LEARNERS)}.")
    return LEARNERS[name]


def name_of(learner: Any) -> str | None:
    """The name of one of these learners, which may have settings of its own. Any other has None."""
    kind = type(learner)
    home = f"{kind.__module__.removeprefix('ndcore.learners.')}.{kind.__name__}"
    return (
        learner
        if isinstance(learner, str)
        else next((n for n, e in LEARNERS.items() if e.home == home), None)
    )


def make_learner(name: str = "logistic", **params: Any) -> "TableClassifier":
    """Make an untrained scikit-learn classifier that takes numbers, categories and missing values.

    Parameters
    ----------
    name : str
        "logistic", "svm", "lr", "nb", "rbf", "forest", "boosting" or "blend".
    **params
        The learner's settings, such as ``C`` or ``trees``. A ``random_state`` that is left unset takes the
        seed of a cross-validation, and is 0 when the learner is fitted alone.

    Returns
    -------
    TableClassifier
        The learner. Its ``fit`` gives a model with ``predict`` and ``predict_proba``.

    Examples
    --------
    >>> make_learner("logistic", C=10.0)
    Logistic(C=10.0)
    """
    module, _, kind = _entry(name).home.partition(".")
    return getattr(import_module(f"ndcore.learners.{module}"), kind)().set_params(**params)


def _estimate(
    name: str,
    formulas: Any,
    own: Callable[[int, int, int], float],
    n: int,
    d: int,
    k: int,
    columns: int | None,
) -> float:
    n, d, k = max(n, 1), max(d, 1), max(k, 2)
    columns = min(columns or d, d)
    if name == "logistic" and costs.is_mostly_zeros(n, columns, d):
        return formulas.preparing(n, columns) + formulas.sparse_logistic(n, columns, d, k)
    # Naive Bayes numbers a column's categories, where the others give each an indicator.
    return formulas.preparing(n, columns) + own(n, columns if name == "nb" else d, k)


def estimate_seconds(name: str, rows: int, features: int, classes: int, columns: int | None = None) -> float:
    """Roughly how long one fit takes on one core. The data and the machine can move it severalfold.

    ``features`` counts each category of a column, and ``columns`` the table's own, if they are fewer.

    >>> estimate_seconds("logistic", 800, 18, 4) < 1 < 5 < estimate_seconds("blend", 16_000, 16, 26)
    True
    """
    return _estimate(name, costs, _entry(name).cost, rows, features, classes, columns)


def estimate_bytes(name: str, rows: int, features: int, classes: int, columns: int | None = None) -> float:
    """Roughly the memory that one fit takes, with the arguments of ``estimate_seconds``."""
    return _estimate(name, memory, _entry(name).memory, rows, features, classes, columns)
