"""The first part of an analysis: its source, and the data that is made of it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ndcore.analysis.source import Origin, Source, outline_of, prepare
from ndcore.analysis.specification import Specification
from ndcore.analysis.steps import Step, Stored
from ndcore.arrays import Ints
from ndcore.data.dataset import Dataset
from ndcore.data.reshaping import sampled_rows
from ndcore.posteriors.cross_validation import Progress
from ndcore.posteriors.with_model import Grouping, ModelPosteriors

if TYPE_CHECKING:
    from ndcore.analysis.checking.batch import Batch


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """``Analysis`` describes the fields."""

    source: Source
    specification: Specification
    origin: Origin | None = None
    source_key: Hashable = None
    progress: Progress | None = None
    note: str = field(default="", kw_only=True)
    checked: "tuple[Batch, ...]" = field(default=(), kw_only=True)
    stored: Stored | None = field(default=None, kw_only=True)
    part: str = field(default="", kw_only=True)
    _results: dict[Hashable, Any] = field(default_factory=dict, kw_only=True)

    def run(self, step: Step) -> Any:
        """The result of a step. The dashboard has its own way to run steps, and nothing else of its own."""
        if (key := (step.name, step.key)) not in self._results:
            options = {"progress": self.progress} if step.fits > 1 else {}
            self._results[key] = step.function(*step.arguments, **options)
        return self._results[key]

    def _stored_for(self, *arguments: str) -> Stored | None:
        """The saved results, if the source and these arguments are as they were. None means all of them."""
        if (stored := self.stored) is None or stored.source is not self.source:
            return None
        ours, theirs = vars(self.specification), vars(stored.specification)
        return stored if all(ours[name] == theirs[name] for name in arguments or ours) else None

    @property
    def _stored_data(self) -> Stored | None:
        return self._stored_for("merge", "grouped", "sample", *["seed"] * bool(self.specification.sample))

    @property
    def stored_training(self) -> Stored | None:
        """The saved results, if their model and held-out probabilities are the ones that are asked for."""
        tests = "need" if self.specification.guarantee else "folds"
        return self._stored_data and self._stored_for("learner", "seed", "guarantee", "repeats", tests)

    @property
    def title(self) -> str:
        return (
            self.origin.title
            if self.origin
            else getattr(outline_of(self.source) or self.source, "name", "your probabilities")
        )

    @property
    def toy(self) -> Origin | None:
        """A toy's name and knobs, while its truth is known."""
        is_toy = self.origin and self.origin.loader == "make_toy" and not self.stored
        return self.origin if is_toy and not self.specification.merge and not self.sampled else None

    @cached_property
    def data_key(self) -> Hashable:
        spec = self.specification
        return self.source_key, spec.sample and (spec.sample, spec.seed), spec.merge, spec.grouped

    @cached_property
    def data(self) -> Source:
        """The source as it is used: sampled, with its classes merged, and with or without its groups."""
        spec = self.specification
        if (stored := self._stored_data) and stored.data:
            return stored.data
        if spec.grouped and not spec.sample and not spec.merge:
            return self.source
        shaping = (self.source, spec.sample, spec.seed, spec.merge, spec.grouped)
        return self.run(Step("data", self.data_key, prepare, shaping))

    @cached_property
    def names(self) -> list[str]:
        """The classes as text, in the order of the columns of ``post``."""
        return self.run(Step("names", self.data_key, getattr, (self.data, "names")))

    @property
    def trains(self) -> bool:
        """Whether there is a table to learn from, and not only a model's probabilities."""
        return isinstance(self.source, Dataset)

    @property
    def has_model(self) -> bool:
        """Whether a model answers from a case's columns. One that was saved without its table still does."""
        return outline_of(self.source) is not None

    @property
    def table_left_out(self) -> bool:
        """Whether it has a model, but was saved without the table that the model learned from."""
        return isinstance(self.source, ModelPosteriors) and self.source.left_out

    @property
    def tested_here(self) -> bool:
        """Whether ndcore trained the model, and so knows which rows it never saw."""
        return self.trains or self.table_left_out

    @property
    def table(self) -> Dataset:
        if self.table_left_out:
            raise ValueError("This needs the table, which was left out when the analysis was saved.")
        if not isinstance(self.data, Dataset):
            raise ValueError(
                "This needs the columns that a model learns from, and there are only probabilities."
            )
        return self.data

    @property
    def only_text(self) -> bool:
        """Whether the model answers from nothing but free text."""
        table = outline_of(self.source)
        return table is not None and table.only_text

    @property
    def sampled(self) -> bool:
        return getattr(self.source, "sampled", len(self.data.y) < len(self.source.y))

    @property
    def sample_rows(self) -> Ints:
        """The positions in the source of the rows of a sample."""
        spec, stored = self.specification, self._stored_data
        source = prepare(self.source, None, spec.seed, (), spec.grouped)
        rows = (
            stored.rows
            if stored
            else isinstance(source, Dataset) and sampled_rows(source, spec.sample or len(source.y), spec.seed)
        )
        return rows if isinstance(rows, np.ndarray) else np.arange(len(source.y))

    @property
    def grouping(self) -> Grouping:
        """Whether the data has groups, and whether they are used."""
        if isinstance(self.source, ModelPosteriors) and self.source.left_out:
            return self.source.grouping
        return "none" if self.source.groups is None else "off" if self.data.groups is None else "used"
