"""What an analysis starts from, as entries: a table, probabilities, or a model with its table's outline."""

from dataclasses import asdict
from typing import Any, get_args

import numpy as np
import pandas as pd

from ndcore.analysis.saving.archive import Entry, Writer
from ndcore.analysis.saving.tables import read_frame, write_frame
from ndcore.data.dataset import Dataset, Outline
from ndcore.data.order import as_frame, numeric_columns
from ndcore.data.profile import CUTS, Profile
from ndcore.data.reading.grid import Dialect
from ndcore.data.reading.limits import MAX_CLASSES
from ndcore.data.reading.options import SCALES, Kind, Role
from ndcore.data.reading.report import ColumnReport, Report
from ndcore.posteriors.checks import row_sums
from ndcore.posteriors.reading import PosteriorReport
from ndcore.posteriors.table import HeldOut, Posteriors


def write_report(report: Report | None, writer: Writer) -> dict[str, Any] | None:
    if report is None:
        return None
    of_outputs = {name: value for name, value in vars(report).items() if name in _OF_OUTPUTS}
    return {
        "dialect": asdict(report.dialect),
        "columns": [{**asdict(column), "missing": int(column.missing)} for column in report.columns],
        "class_counts": {str(name): int(count) for name, count in report.class_counts.items()},
        "rows_left_out": [
            {"reason": why, "lines": writer.array(lines)} for why, lines in report.rows_left_out.items()
        ],
        "bad_cells": write_frame(report.bad_cells, writer),
        "notes": report.notes,
        **of_outputs,
    }


_OF_OUTPUTS = ("match", "matched_by", "scale", "accuracy", "guess", "guesses")


def read_report(entry: Entry) -> Report:
    how = entry.entry("dialect")
    dialect = Dialect(
        how.text("format"),
        how.text_or_none("separator"),
        how.one_of("decimal", (None, ".", ",")),
        how.text_or_none("encoding"),
        how.whole("header") if how.has("header") else None,
        how.text_or_none("sheet"),
        tuple(how.listed("sheets", str)),
    )
    columns = tuple(
        ColumnReport(
            c.text("name"),
            c.one_of("kind", get_args(Kind)),
            c.one_of("role", get_args(Role)),
            c.whole("missing"),
            c.text("reason"),
            c.text("unit"),
        )
        for c in entry.entries("columns")
    )
    left_out = {each.text("reason"): each.ints("lines", None) for each in entry.entries("rows_left_out")}
    bad_cells = read_frame(entry.entry("bad_cells"))
    entry.require(list(bad_cells) == ["line", "column", "value"], "bad_cells")
    report = Report(
        dialect,
        columns,
        entry.mapping("class_counts", int),
        left_out,
        bad_cells,
        tuple(entry.listed("notes", str)),
    )
    entry.require(len(report.named("target")) == 1, "columns")
    return report


def read_output_report(entry: Entry, names: list[str]) -> PosteriorReport:
    match, guess, guesses = (
        entry.mapping("match", str),
        entry.text_or_none("guess"),
        entry.mapping("guesses", str),
    )
    covered = set(match.values()) <= set(names) and len(set(match.values())) == len(match)
    lone = len(match) == 1 and len(names) == 2
    entry.require(lone if guess else covered and (lone or len(match) == len(names)), "match")
    entry.require(set(guesses.values()) <= set(names), "guesses")
    about = (entry.text("matched_by"), entry.one_of("scale", SCALES), entry.number("accuracy", 0, 1))
    return PosteriorReport(
        **vars(read_report(entry)),
        match=match,
        matched_by=about[0],
        scale=about[1],
        accuracy=about[2],
        guess=guess,
        guesses=guesses,
    )


def write_dataset(data: Dataset, writer: Writer) -> dict[str, Any]:
    def column(values: Any) -> dict[str, Any]:
        series = pd.Series(values)
        return write_frame(series.to_frame("" if series.name is None else series.name), writer)

    return {
        "name": data.name,
        "X": write_frame(as_frame(data.X), writer),
        "y": column(data.y),
        "groups": None if data.groups is None else column(data.groups),
        "lines": None if data.lines is None else writer.array(data.lines),
        "carried": None if data.carried is None else write_frame(data.carried, writer),
        "report": write_report(data.report, writer),
    }


def read_dataset(entry: Entry) -> Dataset:
    def column(field: str) -> pd.Series:
        frame = read_frame(entry.entry(field), len(X))
        entry.require(frame.shape[1] == 1 and frame.notna().all(axis=None), field)
        return frame.iloc[:, 0].rename(None if frame.columns[0] == "" else frame.columns[0])

    X = read_frame(entry.entry("X"))
    entry.require(X.shape[1] and X.columns.is_unique, "X")
    report = read_report(entry.entry("report")) if entry.has("report") else None
    entry.require(report is None or set(X.columns) <= {column.name for column in report.columns}, "report")
    return Dataset(
        X,
        column("y"),
        column("groups") if entry.has("groups") else None,
        entry.text("name"),
        entry.ints("lines", len(X)) if entry.has("lines") else None,
        report,
        read_frame(entry.entry("carried"), len(X)) if entry.has("carried") else None,
    )


def write_outline(outline: Dataset, writer: Writer) -> dict[str, Any]:
    profile = outline.profile
    return {
        **write_dataset(outline, writer),
        **{name: writer.array(getattr(profile, name)) for name in ("low", "high", "cuts")},
        "categories": profile.categories,
        "counts": writer.array(np.concatenate(profile.counts)),
    }


def read_outline(entry: Entry) -> Outline:
    data = read_dataset(entry)
    numeric, categories = numeric_columns(data.X), entry.listed("categories", list, type(None))
    entry.require(len(categories) == len(numeric) and data.X.empty, "categories")
    entry.require(all(type(each) is str for known in categories for each in known or ()), "categories")
    low, high = (entry.floats(name, int(numeric.sum()), finite=False) for name in ("low", "high"))
    sizes = [
        CUTS + 2 if number else len(known or ()) + 2
        for number, known in zip(numeric, categories, strict=True)
    ]
    counts = np.split(entry.ints("counts", sum(sizes), below=2**31), np.cumsum(sizes)[:-1])
    profile = Profile(
        numeric, low, high, entry.floats("cuts", len(low), CUTS, finite=False), categories, counts
    )
    return Outline(**vars(data), kept=profile)


def write_posteriors(post: Posteriors, writer: Writer) -> dict[str, Any]:
    return {
        "classes": np.asarray(post.classes).tolist(),
        **{
            name: writer.array(np.asarray(getattr(post, name)))
            for name in ("proba", "y", "row", "fold", "repeat")
        },
        "groups": None if post.groups is None else write_frame(pd.DataFrame({"group": post.groups}), writer),
        "discriminant": None if post.discriminant is None else writer.array(post.discriminant),
        "untrained": post.untrained,
        "seconds": float(post.seconds),
        "ordered": bool(post.ordered),
        "held_out": post.held_out,
    }


def read_posteriors(entry: Entry, rows: int = 2**31) -> Posteriors:
    """``rows`` is how many the table has that they came from."""
    classes = entry.listed("classes", str, int, float, bool)
    entry.require(2 <= len(classes) == len(set(map(str, classes))) <= MAX_CLASSES, "classes")
    proba = entry.floats("proba", None, len(classes))
    row_sums(proba)
    y, row = entry.ints("y", len(proba), below=len(classes)), entry.ints("row", len(proba), below=rows)
    fold, repeat = (entry.ints(name, len(proba), below=max(len(proba), 100)) for name in ("fold", "repeat"))
    entry.require(len(proba) and len(set(np.bincount(repeat)) - {0}) == 1, "repeat")
    groups = read_frame(entry.entry("groups"), len(proba)) if entry.has("groups") else None
    entry.require(groups is None or (groups.shape[1] == 1 and groups.notna().all(axis=None)), "groups")
    return Posteriors(
        proba=proba,
        y=y,
        classes=np.array(classes, dtype=object if isinstance(classes[0], str) else None),
        row=row,
        fold=fold,
        repeat=repeat,
        groups=None if groups is None else groups.iloc[:, 0].to_numpy(),
        discriminant=entry.floats("discriminant", len(proba), finite=False)
        if entry.has("discriminant")
        else None,
        untrained=tuple(entry.listed("untrained", str)),
        seconds=entry.number("seconds", 0),
        ordered=entry.flag("ordered"),
        held_out=entry.one_of("held_out", (None, *get_args(HeldOut))),
    )
