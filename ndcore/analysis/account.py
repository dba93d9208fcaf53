"""What was read, in sentences: the kind of file, the target and its classes, the rows and the columns."""

import numpy as np

from ndcore.analysis.source import Source, group_name, outline_of, report_of, target_name
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.order import as_frame
from ndcore.data.reading.errors import counted, listing
from ndcore.posteriors.with_model import ModelPosteriors


def say_contents(source: Source, most: int = 12) -> list[str]:
    """The main facts about a table or a file of probabilities. Lists stop after ``most`` names."""
    outline, names = outline_of(source), source.names
    report = report_of(source)
    kind = "a table to learn from" if outline else "a model's probabilities, so nothing is trained"
    kind += ", which was left out of the saved file" * (
        isinstance(source, ModelPosteriors) and source.left_out
    )
    if isinstance(source, ModelPosteriors) and not source.left_out:
        kind = "a table to test your trained model on"
    form = ""
    if report:
        sheet = f", sheet {listing([report.dialect.sheet])}" if report.dialect.sheet else ""
        form = f" ({report.dialect.format}{sheet})"
    codes = encode_labels(source.y)[1] if isinstance(source, Dataset) else source.y[: source.n_rows]
    counts = zip(names[:most], np.bincount(codes, minlength=len(names)), strict=False)
    classes = ", ".join(f"{listing([name])} ({count:,})" for name, count in counts)
    classes += f" and {len(names) - most:,} more" * (len(names) > most)
    target = target_name(source)
    column = "" if target is None else f" is the column {listing([target])}, which"
    ordered = "ordered " * source.ordered
    said = [
        f"Read {counted(len(codes), 'row')}{form}: {kind}.",
        f"The true class{column} has {len(names):,} {ordered}classes: {classes}.",
    ]
    if outline:
        features = as_frame(outline.X).columns
        said.append(f"The model learns from {counted(len(features), 'column')}: {listing(features, most)}.")
    if source.groups is not None and getattr(source, "grouping", "used") == "used":
        group = group_name(source)
        by = "" if group is None else f", by {listing([group])}"
        said.append(f"The rows form {counted(len(set(source.groups)), 'group')}{by}.")
    return said


def say_reading(source: Source, most: int = 12) -> list[str]:
    """The main facts, and then all that the reader left out or took note of."""
    report = report_of(source)
    return [*say_contents(source, most), *(report.messages(most) if report else ())]
