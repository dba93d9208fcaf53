"""A trained learner as tagged entries: its encoder's steps and its model.

A tag and its fields never change their meaning. A model that predicts in another way gets a new tag.
"""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np

from ndcore.analysis.saving.archive import Damage, Entry, Writer, plain_number
from ndcore.arrays import Ints, Labels
from ndcore.data.columns import Columns, number_columns
from ndcore.data.encoder import Encoder
from ndcore.learners.blend import Pool
from ndcore.learners.boosting import BoostedTrees
from ndcore.learners.discretise import Bins
from ndcore.learners.forest import Votes
from ndcore.learners.gaussian import Clouds
from ndcore.learners.linear import Linear
from ndcore.learners.log_loss import Softmax
from ndcore.learners.naive_bayes import Counts
from ndcore.learners.network import Network
from ndcore.learners.one_vs_rest import OneVsRest
from ndcore.learners.pairs import Coupling
from ndcore.learners.rbf import KernelMachine
from ndcore.learners.svm import Planes
from ndcore.learners.text import TextEncoder, Vocabulary
from ndcore.learners.trees import Trees

_TAGS = {
    Columns: "columns",
    Encoder: "standardise",
    TextEncoder: "text",
    Vocabulary: "vocabulary",
    Linear: "linear",
    Network: "network",
    Clouds: "clouds",
    Trees: "trees",
    BoostedTrees: "boosted trees",
    Planes: "planes",
    KernelMachine: "kernel machine",
    Softmax: "softmax",
    OneVsRest: "one against rest",
    Coupling: "coupling",
    Votes: "votes",
    Counts: "counts",
}


def write_model(model: Any, writer: Writer) -> dict[str, Any]:
    parts = {"encoder": _write(model.encoder_, writer), "model": _write(model.model_, writer)}
    return {"classes": model.classes_.tolist(), **parts}


def _write(part: Any, writer: Writer) -> Any:
    if isinstance(part, np.ndarray):
        return writer.array(part)
    if isinstance(part, list) and part and isinstance(part[0], Vocabulary):
        return [_write(each, writer) for each in part]
    if isinstance(part, Pool):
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
    if type(part) in _TAGS:
        return {
            "kind": _TAGS[type(part)],
            **{f.name: _write(getattr(part, f.name), writer) for f in fields(part)},
        }
    return plain_number(part) if isinstance(part, float) else part


def read_model(entry: Entry, learner: Any, classes: Labels, names: list[str]) -> Any:
    """``learner``, trained as the entry says, on these columns and some of these classes."""
    own = entry.listed("classes", str, int, float, bool)
    entry.require(2 <= len(own) == len(set(own)) and set(own) <= set(classes.tolist()), "classes")
    encoder = entry.entry("encoder")
    learner.encoder_, width = encoder.kind(_ENCODERS | {"text": _text})(
        encoder, _columns(encoder.entry("columns"), names)
    )
    model = entry.entry("model")
    last = getattr(learner.encoder_, "rest", learner.encoder_)
    entry.require((model.text("kind") == "counts") == isinstance(last, Bins), "model")
    if isinstance(learner.encoder_, TextEncoder) and learner.encoder_.topics is None:
        entry.require(
            model.text("kind") == "softmax" and model.entry("scores").text("kind") == "linear", "model"
        )
    learner.model_ = model.kind(_MODELS | {"pool": _pool, "counts": _counts})(model, width, len(own))
    learner.classes_ = np.array(own, dtype=object if isinstance(own[0], str) else None)
    learner.n_features_in_ = len(names)
    if isinstance(learner.model_, Pool):
        learner.weights_ = dict(learner.model_.weights)
    return learner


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


def _text(entry: Entry, columns: Columns) -> tuple[TextEncoder, int]:
    """The encoder, and how many features or bins it gives."""
    vocabularies = []
    for each in entry.entries("vocabularies"):
        terms = each.listed("terms", str)
        each.require(0 < len(terms) == len(set(terms)), "terms")
        column = each.whole("column", 0, len(columns.levels) - 1)
        vocabularies.append(Vocabulary(column, terms, each.floats("weights", len(terms))))
    count = sum(len(each.terms) for each in vocabularies)
    entry.require(0 < len(vocabularies) <= len(columns.levels), "vocabularies")
    topics = entry.floats("topics", count, None) if entry.has("topics") else None
    wider = columns if topics is None else number_columns(topics.shape[1], columns)
    rest, width = entry.entry("rest").kind(_ENCODERS)(entry.entry("rest"), wider)
    return TextEncoder(columns, vocabularies, topics, rest), width + count * (topics is None)


# Each reader below is given the number of features, and that of the classes or scores that it must give.


def _linear(entry: Entry, width: int, k: int | None) -> Linear:
    return Linear(entry.floats("weights", k, width + 1))


def _network(entry: Entry, width: int, k: int) -> Network:
    first = _linear(entry.entry("first"), width, None)
    return Network(first, _linear(entry.entry("second"), len(first.weights), k))


def _clouds(entry: Entry, width: int, k: int) -> Clouds:
    roots = entry.floats("roots", k, width, width)
    entry.require((np.einsum("kii->ki", roots) > 0).all(), "roots")
    return Clouds(entry.floats("centres", k, width), roots, entry.floats("peaks", k))


def _trees(entry: Entry, width: int) -> Trees:
    feature = entry.ints("feature", None, below=width)
    children, roots = (
        entry.ints("children", len(feature), 2, below=len(feature)),
        entry.ints("roots", None, below=len(feature)),
    )
    # Every path ends, because a node is a leaf or comes before its children.
    own = np.arange(len(feature))[:, None]
    entry.require(((children == own).all(axis=1) | (children > own).all(axis=1)).all(), "children")
    entry.require(len(roots) and (np.diff(roots) > 0).all(), "roots")
    return Trees(roots, feature, entry.floats("threshold", len(feature)), np.ascontiguousarray(children))


def _boosted(entry: Entry, width: int, k: int) -> BoostedTrees:
    trees = _trees(entry.entry("trees"), width)
    return BoostedTrees(trees, entry.floats("start", k), entry.floats("steps", len(trees.feature), k))


def _starts(entry: Entry, parts: int, total: int) -> Ints:
    starts = entry.ints("starts", parts + 1)
    entry.require(starts[0] == 0 and starts[-1] == total and (np.diff(starts) >= 0).all(), "starts")
    return starts


def _votes(entry: Entry, width: int, k: int) -> Votes:
    trees, shares = _trees(entry.entry("trees"), width), entry.floats("shares", None)
    classes, starts = (
        entry.ints("classes", len(shares), below=k),
        _starts(entry, len(trees.feature), len(shares)),
    )
    leaves = trees.children[:, 0] == np.arange(len(trees.feature))
    entry.require(
        (np.diff(starts)[leaves] > 0).all() and (shares > 0).all() and classes.max() == k - 1, "shares"
    )
    return Votes(trees, shares, classes, starts)


def _planes(entry: Entry, width: int, k: int) -> Planes:
    axes = entry.floats("axes", width, None)
    return Planes(axes, _linear(entry.entry("pairs"), axes.shape[1], k * (k - 1) // 2))


def _kernel_machine(entry: Entry, width: int, k: int) -> KernelMachine:
    vectors = entry.floats("vectors", None, width)
    weights, intercepts = (
        entry.floats("weights", len(vectors), k),
        entry.floats("intercepts", k * (k - 1) // 2),
    )
    return KernelMachine(
        vectors, _starts(entry, k, len(vectors)), weights, intercepts, entry.number("gamma", 0, 1e300)
    )


def _softmax(entry: Entry, width: int, k: int) -> Softmax:
    scores = entry.entry("scores")
    return Softmax(scores.kind(_SCORES)(scores, width, k))


def _one_against_rest(entry: Entry, width: int, k: int) -> OneVsRest:
    return OneVsRest(_linear(entry.entry("scores"), width, k))


def _coupling(entry: Entry, width: int, k: int) -> Coupling:
    decide = entry.entry("decide")
    return Coupling(decide.kind(_PAIRS)(decide, width, k), entry.floats("sigmoids", k * (k - 1) // 2, 2), k)


def _counts(entry: Entry, bins: int, k: int) -> Counts:
    in_bin, in_column = (entry.ints(name, bins + 1, k) for name in ("in_bin", "in_column"))
    return Counts(entry.ints("in_class", k), in_bin, in_column, entry.floats("log_likelihood", bins + 1, k))


def _pool(entry: Entry, width: int, k: int) -> Pool:
    members = {member.text("name"): member for member in entry.entries("members")}
    if len(members) > 100:
        raise Damage("its blend has too many members")
    models = {
        name: (model := each.entry("model")).kind(_MODELS)(model, width, k) for name, each in members.items()
    }
    weights = {name: each.number("weight", 0, 1e6) for name, each in members.items()}
    return Pool(models, weights, {name: each.number("floor", 1e-300, 1) for name, each in members.items()}, k)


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
