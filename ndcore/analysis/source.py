"""What an analysis starts from: a table to learn from or a model's probabilities, and where it came from."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ndcore.data.dataset import Dataset, Outline
from ndcore.data.reading.dataset import build_dataset
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.outputs import holds_probabilities
from ndcore.data.reading.report import Report
from ndcore.data.reading.table import Table
from ndcore.data.reshaping import merge_classes, sample_rows
from ndcore.posteriors.merging import merge_posteriors
from ndcore.posteriors.reading import FilePosteriors, build_posteriors
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.with_model import ModelPosteriors

Source: TypeAlias = Dataset | Posteriors


@dataclass(frozen=True)
class Origin:
    """The public function, ``loader``, that gives the source again from ``name`` and ``options``.

    ``title`` and the labelled ``facts`` are what a report says of it.
    """

    title: str
    loader: str
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)


def outline_of(source: Source) -> Dataset | None:
    """The columns that a model answers from, with their rows if those are at hand; None without a model."""
    if isinstance(source, ModelPosteriors):
        return source.outline
    return source if isinstance(source, Dataset) else None


def rows_of(source: Source) -> Dataset | None:
    """The table that a model learns from or is tested on, if its rows are at hand."""
    return None if isinstance(table := outline_of(source), Outline) else table


def report_of(source: Source) -> Report | None:
    """How the source's file was read, if it came from one."""
    return getattr(outline_of(source) or source, "report", None)


def target_name(source: Source) -> Hashable | None:
    """The name of the column of true classes, if they came from one."""
    report = report_of(source)
    return report.named("target")[0] if report else getattr((outline_of(source) or source).y, "name", None)


def group_name(source: Source) -> Hashable | None:
    """The name of the column of groups, if they came from one."""
    if report := report_of(source):
        return next(iter(report.named("group")), None)
    return getattr((outline_of(source) or source).groups, "name", None)


def build_source(table: Table, options: ReadOptions) -> Dataset | FilePosteriors:
    """A file as whichever kind it is."""
    return (build_posteriors if holds_probabilities(table, options) else build_dataset)(table, options)


def prepare(
    source: Source, sample: int | None, seed: int, merge: tuple[tuple[str, ...], ...], grouped: bool
) -> Source:
    """The source with its groups switched on or off, sampled, and with its classes merged, in that order."""
    data = source if grouped else replace(source, groups=None)
    if isinstance(data, Dataset) and sample:
        data = sample_rows(data, sample, seed)
    if not merge:
        return data
    return merge_classes(data, *merge) if isinstance(data, Dataset) else merge_posteriors(data, *merge)
