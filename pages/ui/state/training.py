"""Held-out probabilities for a page: cached, trained in the background, and never started unasked if slow."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from ndcore.data.dataset import Dataset
from ndcore.learners.registry import LEARNERS, estimate_seconds
from ndcore.posteriors.table import Posteriors
from pages.ui.jobs.pool import CORES, Call
from pages.ui.jobs.waiting import Unready, background, release, started
from pages.ui.state.settings import change
from pages.ui.state.source import Source
from pages.ui.text import say

SLOW_SECONDS = 90
SAMPLE_SECONDS = 10


@dataclass(frozen=True)
class HeldOut:
    """``key`` stands for the probabilities, for caching what is computed from them."""

    key: Hashable
    post: Posteriors


def training_job(source: Source, learner: str) -> tuple[Hashable, Call]:
    data, recipe = source.table("Training"), source.recipe
    call = (learner, data.X, data.y, recipe.folds, recipe.repeats, data.groups, recipe.seed)
    key = ("posteriors", source.key, learner, recipe.folds, recipe.repeats, recipe.seed)
    return key, ("ndcore.posteriors.cross_validation:cross_val_posteriors", call)


def training_seconds(source: Source, learner: str, rows: int | None = None) -> float:
    """Roughly how long cross-validation takes on this machine."""
    data, recipe = source.table("Training"), source.recipe
    fits = recipe.folds * recipe.repeats
    rows = (rows or len(data.y)) * (recipe.folds - 1) // recipe.folds
    return estimate_seconds(learner, rows, data.X.shape[1], len(source.names)) * fits / min(CORES, fits)


def ask_if_slow(source: Source, learner: str, slot: str, key: Hashable, seconds: float) -> None:
    """Before a job that takes minutes, say so and offer a quicker way."""
    approved = st.session_state.setdefault("approved", set())
    if seconds < SLOW_SECONDS or key in approved or started(slot, key):
        return
    release(slot)
    rows = len(source.content.y)
    took = f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.0f} hours"
    say(f"{LEARNERS[learner].title} would take roughly {took} on these {rows:,} rows.", "warning")
    quickest = min(("logistic", "nb"), key=lambda name: max(training_seconds(source, name), SLOW_SECONDS))
    sizes = [size for size in (1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000) if size < rows]
    with st.container(horizontal=True):
        if quickest != learner and slot != f"compare-{learner}":
            label = f"Use {LEARNERS[quickest].title.split(',')[0]} instead"
            st.button(label, f"quicker-{slot}", on_click=change, kwargs={"learner": quickest})
        if sizes:
            fitting = [size for size in sizes if training_seconds(source, learner, size) < SAMPLE_SECONDS]
            size = max(fitting, default=sizes[0])
            st.button(
                f"Use a sample of {size:,} rows", f"sample-{slot}", on_click=change, kwargs={"sample": size}
            )
        st.button("Train anyway", f"anyway-{slot}", on_click=approved.add, args=(key,))
    raise Unready


def held_out(
    source: Source, learner: str | None = None, slot: str = "posteriors", patience: float = 1
) -> HeldOut:
    """The source's own probabilities, or those of ``learner`` (by default the chosen one) on its table."""
    if not isinstance(source.content, Dataset):
        return HeldOut(source.key, source.content)
    learner = learner or source.recipe.learner
    key, call = training_job(source, learner)
    ask_if_slow(source, learner, slot, key, training_seconds(source, learner))
    return HeldOut(key, background(slot, key, f"Training: {LEARNERS[learner].title}", call, patience))


def caveats(source: Source, post: Posteriors) -> None:
    """Say whatever makes the scores on this page less than they seem."""
    if source.held_out == "trained":
        say(
            "These are training scores: your model was trained on these rows, and will do worse on new ones.",
            "warning",
        )
    elif source.held_out is None:
        say(
            "These may be training scores. On the Data page, say whether your model was trained on these "
            "rows.",
            "warning",
        )
    if post.untrained:
        say(
            f"Some folds had no training row of: {', '.join(post.untrained[:10])}. Such a class gets "
            "probability 0 there, and is missed.",
            "warning",
        )


def provenance(source: Source, post: Posteriors) -> str:
    """Where the scores come from, in one line."""
    recipe = source.recipe
    rows = f"{'a sample of ' * bool(recipe.sample)}{post.n_rows:,} rows"
    tested = f", which makes {len(post.y):,} tests" * (post.repeats > 1)
    unseen = (
        "Scores come from rows that the model did not see" if recipe.trains else "Scores come from your file"
    )
    return f"{unseen}: {rows}, {recipe.method}{tested}."
