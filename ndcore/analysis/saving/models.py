"""A trained learner as tagged entries: its encoder's steps and its model.

A tag and its fields never change their meaning. A model that predicts in another way gets a new tag.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np

from ndcore.analysis.saving.archive import Damage, Entry, Writer, plain_number
from ndcore.analysis.saving.saved_model import SavedModel
from ndcore.analysis.specification import Specification
from ndcore.arrays import Ints, Labels
from ndcore.data.columns import Columns, number_columns
from ndcore.data.encoder import Encoder
from ndcore.learners.discretise import Bins
from ndcore.learners.linear import Linear
from ndcore.learners.log_loss import Softmax

_TAGS = {
    "Columns": "columns",
    "Encoder": "standardise",
    "TextEncoder": "text",
    "Vocabulary": "vocabulary",
    "Linear": "linear",
    "Network": "network",
    "Clouds": "clouds",
    "Trees": "trees",
    "BoostedTrees": "boosted trees",
    "Planes": "planes",
    "KernelMachine": "kernel machine",
    "Softmax": "softmax",
    "OneVsRest": "one against rest",
    "Coupling": "coupling",
    "Votes": "votes",
    "Counts": "counts",
}


def _part(name: str) -> Any:
    """A class of the learners, loaded only once a file needs it. The default learner needs none of these."""
    return resolve_name(f"ndcore.learners.{name}")


def write_model(model: Any, writer: Writer) -> dict[str, Any]:
    parts = {"encoder": _write(model.encoder_, writer), "model": _write(model.model_, writer)}
    return {"classes": model.classes_.tolist(), **parts}


def _write(part: Any, writer: Writer) -> Any:
    if isinstance(part, np.ndarray):
        return writer.array(part)
    if isinstance(part, list) and part and is_dataclass(part[0]):
        return [_write(each, writer) for each in part]
    if (kind := type(part).__name__) == "Pool":
        members = [
            {
                "name": name,
                "weight": part.weights[name],
                "floor": part.floors[name],
                "model": _write(member, writer),
            }
            for name, member in part.members.items()
        ]
        return {"kind": "pool", "members": members}
    if isinstance(part, Bins):
        arrays = {"kept": part.kept, "sizes": part.sizes, "cuts": np.concatenate([[], *part.cuts])}
        return {
            "kind": "bins",
            "columns": _write(part.columns, writer),
            **{n: writer.array(a) for n, a in arrays.items()},
        }
    if kind in _TAGS:
        return {
            "kind": _TAGS[kind],
            **{f.name: _write(getattr(part, f.name), writer) for f in fields(part)},
        }
    return plain_number(part) if isinstance(part, float) else part


def read_model(entry: Entry, spec: Specification, classes: Labels, names: list[str]) -> SavedModel:
    """The model that the entry holds, of these columns and some of these classes."""
    own = entry.listed("classes", str, int, float, bool)
    entry.require(2 <= len(own) == len(set(own)) and set(own) <= set(classes.tolist()), "classes")
    first, model = entry.entry("encoder"), entry.entry("model")
    encoder, width = first.kind(_ENCODERS | {"text": _text})(first, _columns(first.entry("columns"), names))
    entry.require(
        (model.text("kind") == "counts") == isinstance(getattr(encoder, "rest", encoder), Bins), "model"
    )
    if first.text("kind") == "text" and encoder.topics is None:
        entry.require(
            model.text("kind") == "softmax" and model.entry("scores").text("kind") == "linear", "model"
        )
    trained = model.kind(_MODELS | {"pool": _pool, "counts": _counts})(model, width, len(own))
    labels = np.array(own, dtype=object if isinstance(own[0], str) else None)
    return SavedModel(spec.learner, spec.seed, labels, encoder, trained)


def _columns(entry: Entry, names: list[str]) -> Columns:
    positions, levels = (
        entry.ints("positions", len(names), below=len(names)),
        entry.ints("levels", len(names)),
    )
    own = entry.listed("names", str) if entry.has("names") else None
    entry.require(len(set(positions)) == len(names) and own in (None, [names[j] for j in positions]), "names")
    categories = entry.listed("categories", list, type(None))
    entry.require(len(categories) == len(names), "categories")
    for known, count in zip(categories, levels, strict=True):
        entry.require(
            all(type(each) is str for each in known or ()) and count in (0, len(known or ())), "categories"
        )
    return Columns(own, positions, categories, levels)


def _standardise(entry: Entry, columns: Columns) -> tuple[Encoder, int]:
    """The encoder, and how many features it gives."""
    numbers, flagged = (entry.ints(name, None, below=len(columns.levels)) for name in ("numbers", "flagged"))
    entry.require(max(len(numbers), len(flagged)) <= len(columns.levels), "numbers")
    fill, origin, unit = (entry.floats(name, len(numbers)) for name in ("fill", "origin", "unit"))
    entry.require((unit > 0).all(), "unit")
    shares = entry.floats("shares", len(flagged) + int(columns.levels.sum()))
    encoder = Encoder(columns, numbers, fill, origin, unit, entry.number("reach", 0), flagged, shares)
    return encoder, max(len(numbers) + len(shares), 1)


def _bins(entry: Entry, columns: Columns) -> tuple[Bins, int]:
    """The bins, and how many there are."""
    kept = entry.ints("kept", None, below=len(columns.levels))
    sizes = entry.ints("sizes", len(kept), below=2**31)
    entry.require(len(kept) <= len(columns.levels) and (sizes > 0).all(), "sizes")
    cuts = np.split(entry.floats("cuts", int((sizes - 1).sum())), np.cumsum(sizes - 1)[:-1])[: len(kept)]
    return Bins(columns, kept, cuts, sizes), int(sizes.sum())


def _text(entry: Entry, columns: Columns) -> tuple[Any, int]:
    """The encoder, and how many features or bins it gives."""
    vocabularies = []
    for each in entry.entries("vocabularies"):
        terms = each.listed("terms", str)
        each.require(0 < len(terms) == len(set(terms)), "terms")
        column = each.whole("column", 0, len(columns.levels) - 1)
        vocabularies.append(_part("text.Vocabulary")(column, terms, each.floats("weights", len(terms))))
    count = sum(len(each.terms) for each in vocabularies)
    entry.require(0 < len(vocabularies) <= len(columns.levels), "vocabularies")
    topics = entry.floats("topics", count, None) if entry.has("topics") else None
    wider = columns if topics is None else number_columns(topics.shape[1], columns)
    rest, width = entry.entry("rest").kind(_ENCODERS)(entry.entry("rest"), wider)
    return _part("text.TextEncoder")(columns, vocabularies, topics, rest), width + count * (topics is None)


# Each reader below is given the number of features, and that of the classes or scores that it must give.


def _linear(entry: Entry, width: int, k: int | None) -> Linear:
    return Linear(entry.floats("weights", k, width + 1))


def _network(entry: Entry, width: int, k: int) -> Any:
    first = _linear(entry.entry("first"), width, None)
    return _part("network.Network")(first, _linear(entry.entry("second"), len(first.weights), k))


def _clouds(entry: Entry, width: int, k: int) -> Any:
    roots = entry.floats("roots", k, width, width)
    entry.require((np.einsum("kii->ki", roots) > 0).all(), "roots")
    return _part("gaussian.Clouds")(entry.floats("centres", k, width), roots, entry.floats("peaks", k))


def _trees(entry: Entry, width: int) -> Any:
    feature = entry.ints("feature", None, below=width)
    children, roots = (
        entry.ints("children", len(feature), 2, below=len(feature)),
        entry.ints("roots", None, below=len(feature)),
    )
    # Every path ends, because a node is a leaf or comes before its children.
    own = np.arange(len(feature))[:, None]
    entry.require(((children == own).all(axis=1) | (children > own).all(axis=1)).all(), "children")
    entry.require(len(roots) and (np.diff(roots) > 0).all(), "roots")
    return _part("trees.Trees")(
        roots, feature, entry.floats("threshold", len(feature)), np.ascontiguousarray(children)
    )


def _boosted(entry: Entry, width: int, k: int) -> Any:
    trees = _trees(entry.entry("trees"), width)
    return _part("boosting.BoostedTrees")(
        trees, entry.floats("start", k), entry.floats("steps", len(trees.feature), k)
    )


def _starts(entry: Entry, parts: int, total: int) -> Ints:
    starts = entry.ints("starts", parts + 1)
    entry.require(starts[0] == 0 and starts[-1] == total and (np.diff(starts) >= 0).all(), "starts")
    return starts


def _votes(entry: Entry, width: int, k: int) -> Any:
    trees, shares = _trees(entry.entry("trees"), width), entry.floats("shares", None)
    classes, starts = (
        entry.ints("classes", len(shares), below=k),
        _starts(entry, len(trees.feature), len(shares)),
    )
    leaves = trees.children[:, 0] == np.arange(len(trees.feature))
    entry.require(
        (np.diff(starts)[leaves] > 0).all() and (shares > 0).all() and classes.max() == k - 1, "shares"
    )
    return _part("forest.Votes")(trees, shares, classes, starts)


def _planes(entry: Entry, width: int, k: int) -> Any:
    axes = entry.floats("axes", width, None)
    return _part("svm.Planes")(axes, _linear(entry.entry("pairs"), axes.shape[1], k * (k - 1) // 2))


def _kernel_machine(entry: Entry, width: int, k: int) -> Any:
    vectors = entry.floats("vectors", None, width)
    weights, intercepts = (
        entry.floats("weights", len(vectors), k),
        entry.floats("intercepts", k * (k - 1) // 2),
    )
    return _part("rbf.KernelMachine")(
        vectors, _starts(entry, k, len(vectors)), weights, intercepts, entry.number("gamma", 0, 1e300)
    )


def _softmax(entry: Entry, width: int, k: int) -> Softmax:
    scores = entry.entry("scores")
    return Softmax(scores.kind(_SCORES)(scores, width, k))


def _one_against_rest(entry: Entry, width: int, k: int) -> Any:
    return _part("one_vs_rest.OneVsRest")(_linear(entry.entry("scores"), width, k))


def _coupling(entry: Entry, width: int, k: int) -> Any:
    decide = entry.entry("decide")
    return _part("pairs.Coupling")(
        decide.kind(_PAIRS)(decide, width, k), entry.floats("sigmoids", k * (k - 1) // 2, 2), k
    )


def _counts(entry: Entry, bins: int, k: int) -> Any:
    in_bin, in_column = (entry.ints(name, bins + 1, k) for name in ("in_bin", "in_column"))
    return _part("naive_bayes.Counts")(
        entry.ints("in_class", k), in_bin, in_column, entry.floats("log_likelihood", bins + 1, k)
    )


def _pool(entry: Entry, width: int, k: int) -> Any:
    members = {member.text("name"): member for member in entry.entries("members")}
    if len(members) > 100:
        raise Damage("its blend has too many members")
    models = {
        name: (model := each.entry("model")).kind(_MODELS)(model, width, k) for name, each in members.items()
    }
    weights = {name: each.number("weight", 0, 1e6) for name, each in members.items()}
    return _part("blend.Pool")(
        models, weights, {name: each.number("floor", 1e-300, 1) for name, each in members.items()}, k
    )


_Readers = dict[str, Callable[..., Any]]
_ENCODERS: _Readers = {"standardise": _standardise, "bins": _bins}
_SCORES: _Readers = {"linear": _linear, "network": _network, "clouds": _clouds, "boosted trees": _boosted}
_PAIRS: _Readers = {"planes": _planes, "kernel machine": _kernel_machine}
_MODELS: _Readers = {
    "softmax": _softmax,
    "one against rest": _one_against_rest,
    "coupling": _coupling,
    "votes": _votes,
}
