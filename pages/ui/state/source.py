"""The data that the pages are about: a bundled set, a toy or an upload, as the settings shape it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ndcore.arrays import Ints
from ndcore.data.catalog import CATALOG, load_dataset
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.reshaping import merge_classes, sample_rows
from ndcore.data.toys import TOYS, make_toy
from ndcore.export.recipe import Recipe
from ndcore.posteriors.merging import merge_posteriors
from ndcore.posteriors.reading import FilePosteriors
from pages.ui.state.cache import cached
from pages.ui.state.settings import UPLOAD, Settings
from pages.ui.state.upload import Upload


@dataclass(frozen=True)
class Source:
    """``content`` is a table to learn from, or probabilities as they were given.

    ``key`` stands for that content. ``original_names`` are the classes before any merge.
    """

    name: str
    title: str
    key: Hashable
    content: Dataset | FilePosteriors
    recipe: Recipe
    names: list[str]
    original_names: list[str]
    upload: Upload | None = None

    @property
    def lines(self) -> Ints:
        """The number that the visitor knows each row by: its line in their file, or its place from 1."""
        return np.arange(1, len(self.content.y) + 1) if self.content.lines is None else self.content.lines

    @property
    def row_word(self) -> str:
        return "Line in the file" if self.upload else "Row"

    @property
    def held_out(self) -> str | None:
        """How the probabilities' rows were kept from the model: a key of HELD_OUT."""
        return self.upload.held_out if self.upload and self.upload.probabilities else "folds"

    @property
    def toy(self) -> dict[str, Any] | None:
        """A toy's knobs, while its truth is known."""
        return dict(self.recipe.options) if self.name in TOYS and not self.recipe.merge else None

    def table(self, purpose: str) -> Dataset:
        """The table, which ``purpose`` cannot do without."""
        if not isinstance(self.content, Dataset):
            raise ValueError(
                f"{purpose} needs the columns that a model learns from, and your file holds only "
                "probabilities. Upload the table itself on the Data page, or choose another data set in "
                "the sidebar."
            )
        return self.content


def _names(content: Dataset | FilePosteriors) -> list[str]:
    return list(map(str, encode_labels(content.y)[0] if isinstance(content, Dataset) else content.classes))


def _original(name: str, chosen: Settings, upload: Upload | None) -> Source:
    content: Dataset | FilePosteriors
    if upload and upload.result and name == UPLOAD:
        loader = "read_posteriors" if upload.probabilities else "read_dataset"
        recipe = Recipe(loader, upload.file.name, tuple(upload.options.keywords().items()))
        key, title, content = upload.key, upload.file.name, upload.result
    elif name in TOYS:
        toy = TOYS[name]
        noise = toy.noise if chosen.noise is None else min(chosen.noise, toy.max_noise)
        knobs = {"size": chosen.size, "noise": noise, "balance": chosen.balance, "seed": chosen.seed}
        recipe = Recipe("make_toy", name, tuple(knobs.items()))
        key, title, upload = (name, *knobs.values()), toy.title, None
        content = cached(key, lambda: make_toy(name, chosen.size, noise, chosen.balance, chosen.seed))
    else:
        key, title, upload, recipe = (name,), CATALOG[name].title, None, Recipe("load_dataset", name)
        content = cached(key, lambda: load_dataset(name))
    names = cached(("names", key), lambda: _names(content))
    return Source(name, title, key, content, recipe, names, names, upload)


def find_source(name: str, chosen: Settings, upload: Upload | None = None) -> Source:
    """The data set called ``name``, with the settings' sample, merged classes and groups."""
    source = _original(name, chosen, upload)
    content, key = source.content, source.key
    merge = tuple(label for column, label in enumerate(source.names) if column in chosen.merge)
    merge = merge if 2 <= len(merge) < len(source.names) else ()
    if isinstance(content, FilePosteriors):
        given, key, recipe = (
            content,
            (key, merge),
            replace(source.recipe, merge=merge, grouped=content.groups is not None),
        )
        content = cached(key, lambda: merge_posteriors(given, merge)) if merge else given
    else:
        table, sample = content, chosen.sample if chosen.sample < len(content.y) else 0
        grouped = table.groups is not None and (chosen.grouped or name == UPLOAD)
        key = (key, sample and (sample, chosen.seed), merge, grouped)
        learning = (chosen.learner, chosen.folds, chosen.repeats, chosen.seed)
        recipe = Recipe(
            source.recipe.loader,
            source.recipe.source,
            source.recipe.options,
            sample,
            merge,
            grouped,
            *learning,
        )
        content = (
            cached((key, "sample"), lambda: sample_rows(table, sample, chosen.seed)) if sample else table
        )
        content = merge_classes(content, merge) if merge else content
        content = content if grouped else replace(content, groups=None)
    names = cached(("names", key), lambda: _names(content)) if merge else source.names
    return replace(source, key=key, content=content, recipe=recipe, names=names)
