"""The one way to start an analysis from Python."""

from collections.abc import Mapping, Sequence
from typing import Any

from ndcore.analysis.source import Source
from ndcore.analysis.specification import Specification
from ndcore.analysis.work import Analysis
from ndcore.choosing.needs import Need
from ndcore.data.folds import FOLDS, REPEATS
from ndcore.posteriors.table import HeldOut


def analyse(
    data: Source,
    learner: Any = "logistic",
    need: Need | None = None,
    *,
    beta: float | None = None,
    floors: Mapping[Any, float] | None = None,
    ordinal: bool = False,
    folds: Any = FOLDS,
    repeats: int = REPEATS,
    grouped: bool = True,
    seed: int = 0,
    rule: str = "fbeta",
    guarantee: bool = False,
    sample: int | None = None,
    merge: Sequence[Any] = (),
    held_out: HeldOut | None = None,
    max_size: int | None = None,
) -> Analysis:
    """Test a learner on a table, and find the decision that meets a need.

    Parameters
    ----------
    data : Dataset or Posteriors
        A table to learn from, or the held-out probabilities of a model.
    learner : str or classifier
        A learner's name, or a scikit-learn classifier with ``predict_proba``. One that is trained already
        is not trained again: it is tested on all the rows. "auto" takes "blend" if that does clearly better
        for the need than "logistic".
    need : optional
        What the answers must achieve, such as ``RecallNeed(0.95)``.
    beta, floors : float and dict, optional
        In place of a need: β, which is 1 by default, and a least β for some classes, by name.
    ordinal : bool
        Whether the answers are intervals of ordered classes.
    folds, repeats : int
        The cross-validation. Copies of a row stay in one fold. ``folds`` may also be a scikit-learn
        splitter, which gets the rows in their given order, with the groups, and decides alone.
    grouped : bool
        Whether the data's groups, if it has any, stay in one fold too.
    seed : int
        Decides the sample, the folds and the learner's random choices.
    rule : str
        The rule that turns probabilities into sets. Any other than "fbeta" takes a need.
    guarantee : bool
        Whether to keep a quarter of the rows from training, so that a wanted recall is a promise.
    sample : int, optional
        Use only about this many of a table's rows.
    merge : list, optional
        Classes to make one class of, or several such lists.
    held_out : {"folds", "unseen", "trained"}, optional
        For given probabilities or a trained model, how the rows were kept from it, as in ``Posteriors``.
    max_size : int, optional
        The most classes that any answer may name, whatever the need or β.

    Returns
    -------
    Analysis
        It has the held-out probabilities and the decision, and answers new cases with ``predict``.

    Examples
    --------
    >>> import ndcore as nd
    >>> iris = nd.load_dataset("iris")
    >>> analyse(iris, need=nd.RecallNeed(0.95)).predict(iris.X.head(1))["answer"].tolist()
    ['Iris-setosa']
    """
    asked = {name: value for name, value in locals().items() if name != "data"}
    if not isinstance(data, Source):
        raise ValueError(
            "Give a Dataset or Posteriors, as from Dataset(X, y), read_dataset or Posteriors.from_arrays."
        )
    work = Analysis(data, Specification()).revised(**asked)
    _ = work.decision, work.post  # Bad input is refused here, and not at first use.
    return work
