"""Where an analysis's figures come from, and what may be claimed from them, in words."""

from ndcore.analysis.work import Analysis
from ndcore.choosing.needs import RecallNeed
from ndcore.choosing.recall import rows_needed
from ndcore.learners.registry import LEARNERS


def say_model(work: Analysis) -> str:
    learner = work.specification.learner
    if not work.trains:
        return "Your own model"
    return LEARNERS[learner].title if isinstance(learner, str) else type(learner).__name__


def say_method(work: Analysis) -> str:
    """How the rows were kept from the model."""
    post = work.post
    if not work.trains:
        return "probabilities from your own model"
    together = "with whole groups" if work.data.groups is not None else "with copies of a row together"
    together = "" if post.groups is None else f", {together}"
    if post.held_out == "unseen":
        return f"a quarter of the data kept from training{together}"
    times = {1: "", 2: " done twice"}.get(post.repeats, f" done {post.repeats} times")
    return f"{post.folds}-fold cross-validation{times}{together}"


def say_provenance(work: Analysis) -> str:
    """Where the scores come from, in one line."""
    post = work.post
    rows = f"{post.n_rows:,} rows{' of a sample' * work.sampled}"
    tested = f", which makes {len(post.y):,} tests" * (post.repeats > 1)
    if not work.trains:
        return f"Scores come from your own model's probabilities: {rows}{tested}."
    return f"Scores come from rows that the model did not see: {rows}, {say_method(work)}{tested}."


def caveats(work: Analysis, where: str) -> list[str]:
    """Whatever makes the scores less than they seem. ``where`` is the place to say that rows were unseen."""
    post, said = work.post, []
    if post.held_out == "trained":
        said.append(
            "These are training scores: your model was trained on these rows, and will do worse on new ones."
        )
    elif post.held_out is None:
        said.append(f"These may be training scores. If your model never saw these rows, say so {where}.")
    if post.untrained:
        said.append(
            f"Some training parts had no row of: {', '.join(post.untrained[:10])}. Such a class gets "
            "probability 0 there, and is missed."
        )
    return said


def _say_promise(work: Analysis, need: RecallNeed) -> str:
    promise = (
        f"For new rows from the same source, {need.wanted} recall is a promise{need.scope}. It was set on "
        f"{work.post.n_rows:,} rows that this model never trained on."
    )
    if work.data.groups is None:
        return promise + " Copies of a row count as one case." * (work.post.groups is not None)
    return (
        f"{promise} With groups, the promise is for a random row of a random new group. The recall over all "
        "rows, in which large groups weigh more, is met on these rows too, but is an estimate."
    )


def _why_no_promise(work: Analysis, need: RecallNeed) -> str:
    post, guarantee = work.post, work.specification.guarantee
    units = "rows" if work.data.groups is None else "groups"
    least = f"{rows_needed(need.recall, need.confidence):g} {units}" + " of each protected class" * bool(
        need.protect
    )
    if work.trains and guarantee:
        return (
            f"The table is too small for a guarantee, which needs {least} in the quarter that it keeps aside"
        )
    if post.held_out == "folds":
        return "The decision comes from cross-validation"
    if post.groups is not None and not guarantee:
        return "The rows of one group are not independent"
    return f"A promise needs {least}"


def say_claim(work: Analysis) -> str:
    """Whether the recall is a promise or an estimate, and why."""
    need = work.specification.need
    if not isinstance(need, RecallNeed):
        claim = "Any recall shown is an estimate and no promise."
    elif work.post.held_out in ("trained", None):
        known = "was" if work.post.held_out else "may have been"
        claim = f"Nothing is promised: the model {known} trained on these rows."
    elif work.obstacle:
        claim = f"{need.wanted} recall is reached only by naming a class in every answer."
    elif work.promised:
        claim = _say_promise(work, need)
    else:
        reason = _why_no_promise(work, need)
        claim = f"{reason}, so {need.wanted} recall{need.cases} is an estimate and no promise."
    if work.source.groups is not None and work.data.groups is None:
        claim += " The groups are switched off, so this holds only for groups that are already in the data."
    return claim


def say_in_use(work: Analysis) -> str:
    """The decision that answers new cases, and what may be claimed for it."""
    return f"Answers use {work.decision}. {say_claim(work)}"


def limits_of_claim(work: Analysis) -> list[str]:
    need, limits = work.specification.need, [say_claim(work)]
    if isinstance(need, RecallNeed):
        share = "on average over samples of data, so one sample often falls a little short"
        share = f"for {100 * need.confidence:g}% of samples of data" if need.confidence else share
        scope = "each protected class alone" if need.protect else "all cases together, not for each class"
        limits.append(f"A wanted recall holds {share}. It holds for {scope}, and never for a single case.")
    if need and need.tuned:
        limits.append("The figures use the rows that chose the decision. Their intervals allow for that.")
    return [
        *limits,
        "All of it assumes that new rows come from the same source as these.",
        "β does not carry over to another learner or data set. Keep the need, and find β again.",
    ]
