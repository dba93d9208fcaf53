"""A whole analysis as the bytes of one file, and back."""

import os
import zipfile
import zlib
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, get_args

import numpy as np
import pyarrow as pa

import ndcore
from ndcore.analysis.checking.batch import FACTS, Batch
from ndcore.analysis.saving import decisions, sources
from ndcore.analysis.saving.archive import Damage, Entry, Refusal, Writer, is_saved, open_index
from ndcore.analysis.saving.models import read_model, write_model
from ndcore.analysis.saving.tables import read_frame, write_frame
from ndcore.analysis.source import Origin, Source, outline_of, prepare
from ndcore.analysis.specification import Specification
from ndcore.analysis.steps import Stored
from ndcore.analysis.work import Analysis
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.order import as_frame
from ndcore.data.reading.limits import MAX_UNPACKED_BYTES
from ndcore.data.reshaping import take_dataset_rows
from ndcore.data.writing import write_atomically
from ndcore.posteriors.reading import FilePosteriors
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.with_model import Grouping, ModelPosteriors

_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    OSError,
    OverflowError,
    SyntaxError,
    TokenError,
)


def to_bytes(work: Analysis, note: str, checked: Sequence[Batch]) -> bytes:
    writer, origin = Writer(), work.origin
    specification = decisions.write_specification(work.specification, work.post.folds)
    return writer.archive(
        {
            "ndcore": ndcore.__version__,
            "saved": date.today().isoformat(),
            "title": work.title,
            "facts": {k: v for k, v in origin.facts.items() if k != "Saved"} if origin else {},
            "note": note,
            "specification": specification,
            "decision": decisions.write_decision(work.decision),
            "choice": work.choice and decisions.write_choice(work.choice, writer),
            "source": _write_source(work, writer),
            "checked": [_write_batch(batch, writer) for batch in checked],
        }
    )


def write_file(path: Path, content: bytes) -> None:
    """Replace nothing but another saved analysis."""
    if path.is_file() and path.suffix != ".ndcore" and path.stat().st_size:
        with path.open("rb") as file:
            if not is_saved(file.read(64)):
                raise ValueError(f"{path} is another kind of file. Choose a name that ends in .ndcore.")
    write_atomically(path.resolve(), content)


def _write_source(work: Analysis, writer: Writer) -> dict[str, Any]:
    source = work.source
    if isinstance(source, Dataset):
        return {
            "kind": "table",
            "table": sources.write_dataset(source, writer),
            "sample": writer.array(work.sample_rows) if work.sampled else None,
            "posteriors": sources.write_posteriors(work.post, writer),
            "model": write_model(work.model, writer),
        }
    written: dict[str, Any] = {
        "kind": "probabilities",
        "posteriors": sources.write_posteriors(source, writer),
    }
    if isinstance(source, ModelPosteriors):
        written |= {"kind": "model", "grouping": source.grouping, "sampled": source.sampled}
        written |= {
            "outline": sources.write_outline(source.outline, writer),
            "model": write_model(source.model, writer),
        }
    elif isinstance(source, FilePosteriors):
        written |= {"kind": "file of probabilities", "name": source.name, "lines": writer.array(source.lines)}
        written |= {
            "report": sources.write_report(source.report, writer),
            "carried": write_frame(source.carried, writer),
        }
    return written


def _write_batch(batch: Batch, writer: Writer) -> dict[str, Any]:
    tables = {"X": write_frame(batch.X, writer), "facts": write_frame(batch.facts, writer)}
    return {"name": batch.name, **tables, "id_column": batch.id_column, "notes": batch.notes}


def load(file: str | os.PathLike[str] | bytes | IO[bytes], name: str | None = None) -> Analysis:
    """Open an analysis that ``Analysis.save`` or the dashboard saved. Nothing is trained, and no code is run.

    Parameters
    ----------
    file : path, bytes or binary file
        The ``.ndcore`` file.
    name : str, optional
        The file's name, where ``file`` has none.

    Returns
    -------
    Analysis
        It gives the answers that it gave when it was saved. A damaged or newer file raises ``ValueError``.

    Examples
    --------
    >>> import io, ndcore as nd
    >>> nd.analyse(nd.load_dataset("iris"), beta=2).save(file := io.BytesIO(), note="For the workshop")
    >>> work = load(file)
    >>> print(work.decision, work.note)
    β = 2 For the workshop
    """
    if isinstance(file, str | os.PathLike):
        try:
            with (path := Path(file).expanduser()).open("rb") as opened:
                return load(opened, name or path.name)
        except OSError as error:
            raise ValueError(f"Cannot open {str(file)!r}: {error.strerror}. Check the path.") from None
    raw = file if isinstance(file, bytes) else _read(file)
    if not is_saved(raw):
        raise ValueError("The file is not a saved analysis. Choose a .ndcore file, as Save makes it.")
    try:
        return _read_analysis(open_index(raw), name or "analysis.ndcore")
    except Refusal:
        raise
    except (ValueError, pa.ArrowException, *_UNREADABLE) as error:
        why = str(error) if isinstance(error, Damage) else "a part of it cannot be read"
        raise ValueError(f"This saved analysis is damaged: {why}. Use another copy of it.") from None


def _read(file: IO[bytes]) -> bytes:
    size = file.seek(0, os.SEEK_END)
    if size > MAX_UNPACKED_BYTES * 1.01:
        raise ValueError("The file is larger than the limit of 1 GB for a saved analysis.")
    file.seek(0)
    return file.read()


def _read_analysis(index: Entry, name: str) -> Analysis:
    spec, entry = decisions.read_specification(index.entry("specification")), index.entry("source")
    readers = {
        "table": _table,
        "model": _model,
        "probabilities": _probabilities,
        "file of probabilities": _file,
    }
    source, trained = entry.kind(readers)(entry, spec)
    names = (trained["data"] if trained else prepare(source, None, 0, spec.merge, True)).names
    decision = decisions.read_decision(index.entry("decision"), names)
    choice = (
        decisions.read_choice(index.entry("choice"), spec.need, decision, len(names)) if spec.need else None
    )
    named = [*(spec.need.named if spec.need else ()), *dict(spec.floors)]
    index.require(set(named) <= set(names), "specification")
    facts = {
        **index.mapping("facts", str),
        "Saved": f"{index.text('saved')}, by ndcore {index.text('ndcore')}",
    }
    return Analysis(
        source,
        spec,
        Origin(index.text("title"), "load", name, facts=facts),
        note=index.text("note"),
        checked=tuple(_read_batch(batch, source) for batch in index.entries("checked")),
        stored=Stored(source, spec, decision, choice, **trained),
    )


def _read_model(entry: Entry, spec: Specification, post: Posteriors, data: Dataset) -> Any:
    return read_model(entry.entry("model"), spec, post.classes, list(map(str, data.X.columns)))


def _table(entry: Entry, spec: Specification) -> tuple[Source, dict[str, Any]]:
    source = sources.read_dataset(entry.entry("table"))
    rows = entry.ints("sample", None, below=len(source.y)) if entry.has("sample") else None
    entry.require(rows is None or (len(rows) and (np.diff(rows) > 0).all()), "sample")
    data = prepare(
        source if rows is None else take_dataset_rows(source, rows), None, 0, spec.merge, spec.grouped
    )
    post, (classes, codes) = (
        sources.read_posteriors(entry.entry("posteriors"), len(data.y)),
        encode_labels(data.y),
    )
    entry.require(
        post.classes.tolist() == classes.tolist() and (codes[post.row] == post.y).all(), "posteriors"
    )
    assert isinstance(data, Dataset)
    return source, {"data": data, "rows": rows, "post": post, "model": _read_model(entry, spec, post, data)}


def _model(entry: Entry, spec: Specification) -> tuple[Source, dict[str, Any]]:
    post, outline = (
        sources.read_posteriors(entry.entry("posteriors")),
        sources.read_outline(entry.entry("outline")),
    )
    about = {"grouping": entry.one_of("grouping", get_args(Grouping)), "sampled": entry.flag("sampled")}
    return ModelPosteriors(
        **vars(post), model=_read_model(entry, spec, post, outline), outline=outline, **about
    ), {}


def _probabilities(entry: Entry, spec: Specification) -> tuple[Source, dict[str, Any]]:
    return sources.read_posteriors(entry.entry("posteriors")), {}


def _file(entry: Entry, spec: Specification) -> tuple[Source, dict[str, Any]]:
    carried = read_frame(entry.entry("carried"))
    post = sources.read_posteriors(entry.entry("posteriors"), len(carried))
    report = sources.read_output_report(entry.entry("report"), post.names)
    lines = entry.ints("lines", len(post.y))
    return FilePosteriors(
        **vars(post), name=entry.text("name"), lines=lines, report=report, carried=carried
    ), {}


def _read_batch(entry: Entry, source: Source) -> Batch:
    X, outline = read_frame(entry.entry("X")), outline_of(source)
    facts = read_frame(entry.entry("facts"), len(X))
    entry.require(list(X.columns) == (list(as_frame(outline.X).columns) if outline else source.names), "X")
    entry.require(tuple(facts.columns) == FACTS, "facts")
    notes = tuple(entry.listed("notes", str))
    return Batch(entry.text("name"), X, facts.astype("str"), entry.text_or_none("id_column"), notes)
