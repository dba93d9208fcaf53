"""The analysis that a visitor's settings ask for: of a bundled set, a toy or their upload."""

from collections.abc import Hashable
from dataclasses import replace

from ndcore.analysis.builtin import builtin_origin, load_builtin
from ndcore.analysis.source import Origin, Source
from ndcore.analysis.specification import Specification
from ndcore.analysis.upload import Upload
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.need import asked_decision
from pages.ui.state.saved import settings_of
from pages.ui.state.settings import UPLOAD, Settings


def _source(name: str, chosen: Settings, upload: Upload | None) -> tuple[Source, Origin, Hashable]:
    """The data, where it came from, and a key that stands for its content."""
    if upload and upload.saved and upload.saved.origin:
        return upload.saved.source, upload.saved.origin, upload.key
    if upload and upload.result:
        loader, file = "read_posteriors" if upload.probabilities else "read_dataset", upload.file
        facts = {"SHA-256": file.digest}
        return (
            upload.result,
            Origin(file.name, loader, file.name, upload.keywords, facts),
            upload.key,
        )
    origin = builtin_origin(name, chosen.size, chosen.noise, chosen.balance, chosen.seed)
    key = (name, *origin.options.values()) if origin.options else name
    return cached(key, lambda: load_builtin(origin)), origin, key


def _merges(names: list[str], chosen: Settings) -> tuple[tuple[str, ...], ...]:
    """The classes to merge, by name. A link's list that makes no sense is passed over."""
    merges, free = [], dict(enumerate(names))
    for columns in chosen.merge:
        if 2 <= len(members := sorted(free.keys() & columns)) < len(names):
            merges.append(tuple(free.pop(column) for column in members))
    return tuple(merges)


def find_analysis(name: str, chosen: Settings, upload: Upload | None = None) -> PageAnalysis:
    """The analysis of the data set called ``name``. Nothing is trained until a page asks for a result."""
    upload = upload if name == UPLOAD else None
    work = _as_set(name, chosen, upload)
    if upload is None or (saved := upload.saved) is None:
        return work
    # The controls cannot show all that a file can hold. What they have not changed stays as saved.
    untouched, spec = vars(_as_set(name, settings_of(saved), upload).specification), work.specification
    changes = {key: value for key, value in vars(spec).items() if value != untouched[key]}
    if changes.keys() & {"need", "beta", "floors", "ordinal", "rule"}:
        changes |= {key: getattr(spec, key) for key in ("need", "beta", "floors", "rule", "guarantee")}
    if (
        spec.held_out != (saved.specification.held_out or getattr(saved.source, "held_out", None))
        and upload.probabilities
    ):
        changes["held_out"] = spec.held_out
    spec = replace(saved.specification, **changes)
    return replace(work, specification=spec, note=saved.note, checked=saved.checked, stored=saved.stored)


def _as_set(name: str, chosen: Settings, upload: Upload | None) -> PageAnalysis:
    source, origin, key = _source(name, chosen, upload)
    spec = Specification(
        chosen.learner,
        folds=chosen.folds,
        repeats=chosen.repeats,
        seed=chosen.seed,
        grouped=chosen.grouped or source.groups is None,
        sample=chosen.sample if 0 < chosen.sample < len(source.y) else None,
        merge=_merges(source.names, chosen) if chosen.merge else (),
        max_size=chosen.max_size or None,
        held_out=upload.held_out if upload and upload.probabilities else None,
    )
    work = PageAnalysis(source, spec, origin, key, name=name, upload=upload)
    ordinal = chosen.intervals and work.data.ordered and len(work.names) > 2
    return work.revised(ordinal=ordinal, **asked_decision(chosen, work.names, ordinal))
