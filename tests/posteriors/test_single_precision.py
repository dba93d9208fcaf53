import io

import numpy as np
import pandas as pd
import pytest

import ndcore as nd


def votes(rows=3000):
    """Shares of ten votes, in which many classes enter their sets at exactly the same β."""
    rng = np.random.default_rng(0)
    chances = rng.dirichlet(np.ones(5), rows)
    return rng.multinomial(10, chances) / 10, rng.multinomial(1, chances).argmax(axis=1)


def from_parquet(proba, y):
    pd.DataFrame(proba, columns=list("abcde")).assign(truth=np.array(list("abcde"))[y]).to_parquet(
        file := io.BytesIO()
    )
    return nd.read_posteriors(file.getvalue())


@pytest.mark.parametrize("read", [from_parquet, nd.Posteriors.from_arrays])
@pytest.mark.parametrize("block", [2_000, 2_000_000], ids=["kept single", "widened"])
def test_shares_of_votes_give_the_same_answers_in_either_precision(read, block, monkeypatch):
    monkeypatch.setattr("ndcore.posteriors.reading._BLOCK_CELLS", block)
    proba, y = votes()
    double, single = (nd.analyse(read(proba.astype(kind), y), need=nd.RecallNeed(0.8)) for kind in "df")
    assert single.decision.beta == pytest.approx(double.decision.beta, rel=1e-9)
    assert np.array_equal(single.sets, double.sets)
    assert np.allclose(single.sweep([0, 1, 2]), double.sweep([0, 1, 2]), rtol=1e-9)


@pytest.mark.parametrize("ordinal", [False, True])
def test_a_tie_in_single_precision_goes_to_the_smaller_set(ordinal):
    proba = votes()[0]
    assert np.array_equal(nd.predict_sets(np.float32(proba), 1, ordinal), nd.predict_sets(proba, 1, ordinal))
