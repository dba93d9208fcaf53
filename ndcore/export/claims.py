"""What may and may not be claimed from a choice of β."""

from ndcore.export.recipe import Recipe
from ndcore.scoring.needs import Need, RecallNeed


def limits_of_claim(recipe: Recipe, held_out: str | None, need: Need | None, ordinal: bool) -> list[str]:
    """``held_out`` is "folds", "unseen" (by one model), "trained" or None if nobody has said."""
    limits = []
    if held_out in ("trained", None):
        known = "was" if held_out else "may have been"
        limits.append(
            f"Nothing is promised. The model {known} trained on these rows, and training scores can be far "
            "better than those on new rows."
        )
    elif not isinstance(need, RecallNeed):
        limits.append(
            "Every figure is an estimate from held-out rows. Only a wanted recall can become a promise."
        )
    elif ordinal:
        limits.append(
            "Every figure is an estimate. Intervals can lose a class as β grows, so they allow no promise."
        )
    elif held_out == "unseen" and recipe.grouped:
        limits.append("Every figure is an estimate: a promise needs independent rows, not rows in groups.")
    elif held_out == "unseen":
        limits.append(
            "The wanted recall is a promise for this model, which never saw these rows. The rest are "
            "estimates."
        )
    elif recipe.trains:
        limits.append(
            "These figures are estimates: they come from several models, one for each fold. The promise is "
            "made on the Predict page, whose model keeps rows aside to set its own β, if the table can "
            "spare them."
        )
    else:
        limits.append(
            "These figures are estimates: they come from several models, and a promise belongs to one."
        )
    if isinstance(need, RecallNeed):
        share = "on average over samples of data, so one sample often falls a little short"
        share = f"for {100 * need.confidence:g}% of samples of data" if need.confidence else share
        scope = (
            "each protected class, not for the others"
            if need.protect
            else "all cases together, not for each class"
        )
        limits.append(f"A promised recall holds {share}. It holds for {scope}, and never for a single case.")
    return [
        *limits,
        "All of it assumes that new rows come from the same source as these.",
        "β does not carry over to another learner or data set. Keep the need, and find β again.",
    ]
