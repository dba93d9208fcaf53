"""The ranked pairs, against counting by hand."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import ndcore as nd
from ndcore.scenes.explore import explore_scene
from ndcore.scenes.together import together_view
from ndcore.scoring.together import answered_pairs
from ndcore.sets.naming import say_set


def model(k, rows=1500):
    rng = np.random.default_rng(k)
    y = rng.integers(k, size=rows)
    return nd.Posteriors.from_arrays(2 * rng.normal(size=(rows, k)) + 5 * np.eye(k)[y], y)


@pytest.mark.parametrize("k", [7, 150, 1000])
@pytest.mark.parametrize("found", [None, 5])
def test_pairs_are_the_commonest_and_lead_to_their_rows(k, found):
    post = model(k)
    sets = nd.predict_sets(post.proba, 2)
    counts = Counter(
        pair for row in sets[~sets.all(axis=1)] for pair in combinations(np.flatnonzero(row).tolist(), 2)
    )
    counts = Counter({pair: n for pair, n in counts.items() if found is None or found in pair})
    pairs, view = answered_pairs(post, sets, found), together_view(post, sets, found)
    assert pairs.total == len(counts) > 0
    assert pairs.answers.tolist() == [n for _, n in counts.most_common(15)]
    for place, pair in enumerate(pairs.classes.tolist()):
        rows = view.parts[view.part_at(3.7, place + 0.2)][1]
        assert rows.sum() == counts[tuple(sorted(pair))]
        assert np.isin(post.y[rows], pair).sum() == pairs.holding[place]


def test_a_found_class_leads_the_chart_of_recall_at_every_beta():
    (*_, chart) = explore_scene(model(150), nd.Decision(), found=77).charts
    assert {names[0] for names in chart.moves["layout.yaxis.ticktext"]} == {"77"}


def test_a_long_answer_still_names_classes():
    assert say_set(np.arange(9) < 6, list("abcdefghi"), most=4) == "a or b or c or 3 more"
