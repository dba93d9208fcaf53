"""Which β answers new rows, and whether its recall is a promise."""

from typing import Any

from ndcore.posteriors.table import Posteriors
from ndcore.scenes.choose import say_decision
from ndcore.scoring.needs import RecallNeed
from ndcore.sets.decision import Decision


def say_promise(need: RecallNeed) -> str:
    scope = f" for each of {', '.join(map(str, need.protect))}" if need.protect else ""
    sure = f"with {100 * need.confidence:g}% confidence" if need.confidence else "on average"
    return f"For new rows from the same source, {100 * need.recall:g}% recall is a promise{scope}, {sure}."


def say_calibration(model: Any, need: RecallNeed, chosen: Decision | None = None) -> str:
    """The claim of a fitted ``CalibratedSetClassifier``. ``chosen`` is what cross-validation gave."""
    names = [str(label) for label in model.classes_]
    used = f"Answers use {say_decision(model.decision_, names)}"
    if not model.promised_:
        return (
            f"{used}, from cross-validation. The table is too small to keep enough rows from training, so "
            f"{100 * need.recall:g}% recall is an estimate and no promise."
        )
    claim = (
        f"{used}, set on {model.n_calibration_:,} rows that this model never trained on. {say_promise(need)}"
    )
    if chosen and chosen != model.decision_:
        claim += (
            f" Choose β showed {say_decision(chosen, names)}: that came from other models, one for each "
            "fold, and every fitted model needs its own β."
        )
    return claim


def say_estimate(decision: Decision, names: list[str]) -> str:
    return (
        f"Answers use {say_decision(decision, names)}. Any recall shown for it is an estimate and no promise."
    )


def say_given(decision: Decision, post: Posteriors, need: RecallNeed | None, unseen: bool, where: str) -> str:
    """The claim for probabilities from a file. ``where`` is the place to confirm that they are ``unseen``."""
    # Rows of one group are not independent, which a promise needs.
    if need is None or decision.ordinal or post.groups is not None:
        return say_estimate(decision, post.names)
    doubt = f"Nothing is promised until {where} confirms that one model gave these rows and never saw them."
    return f"Answers use {say_decision(decision, post.names)}. {say_promise(need) if unseen else doubt}"
