"""Where an analysis's figures come from, and what may be claimed from them, in words."""

import numpy as np

from ndcore.analysis.account import say_reading
from ndcore.analysis.work import Analysis
from ndcore.choosing.needs import RecallNeed
from ndcore.choosing.recall import rows_needed
from ndcore.data.reading.errors import counted
from ndcore.data.splitters import is_splitter
from ndcore.learners.registry import LEARNERS

IN_PYTHON = "with held_out='unseen'"


def say_model(work: Analysis) -> str:
    learner = work.specification.learner
    if not work.tested_here:
        return "Your own model"
    return LEARNERS[learner].title if isinstance(learner, str) else type(learner).__name__


def say_method(work: Analysis) -> str:
    """How the rows were kept from the model."""
    post = work.post
    if not work.tested_here:
        return "probabilities from your own model"
    together = "with whole groups" if work.grouping == "used" else "with copies of a row together"
    together = "" if post.groups is None else f", {together}"
    if post.held_out == "unseen":
        return f"a quarter of the data kept from training{together}"
    if is_splitter(splitter := work.specification.folds):
        return f"the splits of {repr(splitter).partition('(')[0]}"
    times = {1: "", 2: " done twice"}.get(post.repeats, f" done {post.repeats} times")
    return f"{post.folds}-fold cross-validation{times}{together}"


def say_provenance(work: Analysis) -> str:
    """Where the scores come from, in one line."""
    post = work.post
    rows = f"{post.n_rows:,} rows{' of a sample' * work.sampled}"
    tested = f", which makes {len(post.y):,} tests" * (post.repeats > 1)
    if not work.tested_here:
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
        f"For new rows from the same source, {need.wanted} is a promise, {need.surely}. It was set on "
        f"{work.post.n_rows:,} rows that this model never trained on."
    )
    if work.grouping != "used":
        return promise + " Copies of a row count as one case." * (work.post.groups is not None)
    return (
        f"{promise} With groups, the promise is for a random row of a random new group. The recall over all "
        "rows, in which large groups weigh more, is met on these rows too, but is an estimate."
    )


def _why_no_promise(work: Analysis, need: RecallNeed) -> str:
    post, guarantee = work.post, work.specification.guarantee
    units = "rows" if work.grouping != "used" else "groups"
    most = max(need.targets.values(), default=need.recall)
    least = f"{'up to ' * bool(need.classes)}{rows_needed(most, need.confidence):g} {units}"
    least += " of each protected class" * bool(need.targets)
    if work.table_left_out and guarantee and post.held_out == "folds":
        return "A guarantee takes training again, and the table was left out of the saved file"
    if work.tested_here and guarantee and post.held_out == "folds":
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
        claim = f"{need.wanted} is reached only by naming a class in every answer."
        claim = (
            f"{need.wanted} is out of reach with answers this short."
            if work.decision.rule.max_size
            else claim
        )
    elif work.promised:
        claim = _say_promise(work, need)
    else:
        reason = _why_no_promise(work, need)
        claim = f"{reason}, so {need.wanted} is an estimate and no promise."
    if work.grouping == "off":
        claim += " The groups are switched off, so this holds only for groups that are already in the data."
    return claim


def say_outcome(work: Analysis) -> str:
    """What the decision does with cases, going by the held-out rows."""
    post, sets = work.post, work.sets
    sizes = sets.sum(axis=1)
    kinds = {"one class": sizes == 1, "two": sizes == 2, "three or more": sizes > 2, "none": sizes == 0}
    shares = np.array([rows.mean() for rows in kinds.values()])
    whole = np.floor(100 * shares + 1e-9)
    whole[np.argsort(whole - 100 * shares, kind="stable")[: int(100 - whole.sum())]] += 1  # They sum to 100.
    parts = [
        f"{_in_hundred(count / 100 if share in (0, 1) else np.clip(count / 100, 0.001, 0.999))} get {words}"
        for words, share, count in zip(kinds, shares, whole, strict=True)
        if share
    ]
    parts[0] += " classes" * (not (sizes == 1).any())
    said = f"Of 100 cases, {', '.join(parts[:-1])}{' and ' * (len(parts) > 1)}{parts[-1]}."
    said += f" The true class is in the answer for {_in_hundred(work.scores['recall'])}"
    said += (
        "." if (sizes == 1).all() else f", where a single answer is right for {_in_hundred(post.accuracy)}."
    )
    for column in list(work.decision.raised)[:3]:
        if sets[:, column].all():
            said += f" “{post.names[column]}” is named in every answer."
        elif sets[:, column].any():
            least = post.proba[sets[:, column], column].min()
            chance = f"{least:.1%}" if least >= 0.001 else "less than 0.1%"
            said += f" To be missed less, “{post.names[column]}” is named even at a probability of {chance}."
    return said


def _in_hundred(share: float) -> str:
    """A whole number, which is 0 or 100 only if that is exact."""
    return "under 1" if 0 < share < 0.005 else "over 99" if 0.995 <= share < 1 else f"{100 * share:.0f}"


def say_in_use(work: Analysis) -> str:
    """The decision that answers new cases, and what may be claimed for it."""
    # A β of the user's own needs no test, which takes ten times the training that answers do.
    outcome = f"{say_outcome(work)} " if work.specification.need or work.stored else ""
    return f"{outcome}Answers use {work.decision}. {say_claim(work)}"


def say_heading(work: Analysis) -> str:
    size = f"{counted(work.post.n_rows, 'tested row')} in {len(work.names):,} classes"
    return f"Analysis of {work.title}: {size}. {say_model(work)}."


def summary(work: Analysis) -> list[str]:
    """The analysis in a few lines."""
    decision = f"{work.specification.need or ''} Answers use {work.decision}.".strip()
    said = [say_heading(work), decision, say_outcome(work), say_claim(work), work.obstacle]
    return [*filter(None, said), *caveats(work, IN_PYTHON)]


def say_saved(work: Analysis) -> list[str]:
    """What an analysis that has just been opened holds."""
    when = work.origin.facts.get("Saved", "") if work.origin else ""
    said = [
        f"The analysis of {work.title}, saved on {when}. Its model: {say_model(work)}.",
        *say_reading(work.source),
    ]
    said += [str(work.specification.need)] * bool(work.specification.need) + [say_in_use(work)]
    said += [f"Checked on: {', '.join(batch.name for batch in work.checked)}."] * bool(work.checked)
    return said + [f"Its note: {work.note}"] * bool(work.note)


def limits_of_claim(work: Analysis) -> list[str]:
    need, limits = work.specification.need, [say_claim(work)]
    if isinstance(need, RecallNeed):
        share = "on average over samples of data, so one sample often falls a little short"
        share = f"for {100 * need.confidence:g}% of samples of data" if need.confidence else share
        scope = "each protected class alone" if need.targets else "all cases together, not for each class"
        scope += " and for all cases together" * bool(need.classes)
        limits.append(f"A wanted recall holds {share}. It holds for {scope}, and never for a single case.")
    if need and need.tuned:
        limits.append("The figures use the rows that chose the decision. Their intervals allow for that.")
    return [
        *limits,
        "All of it assumes that new rows come from the same source as these.",
        "β does not carry over to another learner or data set. Keep the need, and find β again.",
    ]
