"""From a checked table to the features that a model learns from, or answers for."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.blocks import by_blocks
from ndcore.data.columns import Columns, number_columns
from ndcore.data.encoder import fit_sparse_encoder
from ndcore.data.order import content_order, is_sparse
from ndcore.data.text import text_columns
from ndcore.learners.costs import is_mostly_zeros
from ndcore.learners.threads import one_core
from ndcore.learners.weights import weights_of

FitEncoder = Callable[[Columns, Floats, Ints, Floats | None], Any]
_MOST_TERMS, _MOST_TOPIC_TERMS, _MOST_SLOPES = 50_000, 10_000, 4_000_000
_BLOCK_CELLS = 2_000_000


def learn_features(
    table: Any, columns: Columns, codes: Ints, weights: Floats | None, fit: FitEncoder, sparse: bool
) -> tuple[Any, Any, Ints]:
    """The fitted encoder, the features of the rows in their content order, and that order.

    ``sparse`` says whether the model can learn from sparse features.
    """
    if is_sparse(table):
        order, encoder = content_order(table, codes), fit_sparse_encoder(columns, table, weights)
        return encoder, encoder.encode_sparse(table[order]), order
    worded = any(known is not None for known in columns.categories)
    if worded and len(texts := text_columns(columns.select(table))):
        return _learn_text(table, columns.ignoring(texts), texts, codes, weights, fit, sparse)
    values = columns.read(table)
    order = content_order(values, codes)
    values = np.asfortranarray(values[order])
    encoder = fit(columns, values, codes[order], weights_of(weights, order))
    if sparse and is_mostly_zeros(len(values), values.shape[1], columns.width):
        return encoder, encoder.encode(values, sparse=True), order
    return encoder, encoder.encode(values), order


def _learn_text(
    table: Any,
    columns: Columns,
    texts: Ints,
    codes: Ints,
    weights: Floats | None,
    fit: FitEncoder,
    sparse: bool,
) -> tuple[Any, Any, Ints]:
    from ndcore.learners.text import TextEncoder, fit_topics, fit_vocabularies, read_terms

    cells = columns.select(table)
    most = _MOST_SLOPES // (int(codes.max()) + 1) if sparse else _MOST_TOPIC_TERMS
    vocabularies, order = fit_vocabularies(cells, texts, min(most, _MOST_TERMS)), content_order(cells, codes)
    values, terms = columns.read(table)[order], read_terms(cells, vocabularies)[order]
    codes, weights = codes[order], weights_of(weights, order)
    if sparse:
        topics, rest = None, fit(columns, values, codes, weights)
    else:
        topics = fit_topics(terms)
        rest = fit(
            number_columns(topics.shape[1], columns), np.hstack([values, terms @ topics]), codes, weights
        )
    encoder = TextEncoder(columns, vocabularies, topics, rest)
    return encoder, encoder.encode(values, terms), order


def on_features(function: Callable[[Any], Any], encoder: Any, table: Any) -> Any:
    """``function`` of the table's features, which are made for a block of rows at a time."""
    with one_core():
        if hasattr(encoder, "vocabularies"):
            return function(encoder.encode_table(table))
        if is_sparse(table):
            return function(encoder.encode_sparse(table))
        values, rows = encoder.columns.read(table), _BLOCK_CELLS // encoder.columns.width
        return by_blocks(lambda block: function(encoder.encode(block)), values, rows)
