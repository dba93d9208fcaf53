"""Whether one table's lead over the others is beyond the noise."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import ndcore as nd
from ndcore.study.learners import best_of


def honest(rows=400, seed=0):
    """A table of four classes, with true classes drawn from its own probabilities."""
    rng = np.random.default_rng(seed)
    proba, row = rng.dirichlet(np.full(4, 0.5), rows), np.arange(rows)
    y = rng.multinomial(1, proba).argmax(axis=1)
    return nd.Posteriors(proba, y, np.arange(4), row, row % 5, np.zeros(rows, dtype=int))


def raised(post, power):
    return replace(post, proba=post.proba**power / (post.proba**power).sum(axis=1, keepdims=True))


def repeated(post, times):
    return replace(post.take(np.tile(post.row, times)), repeat=np.repeat(np.arange(times), len(post.y)))


def as_file(post, lines):
    return replace(post.take(lines), row=np.arange(len(lines)))


def f1_rows(post):
    sets = nd.predict_sets(post.proba)
    return sets[np.arange(len(sets)), post.y] * 2 / (1 + sets.sum(axis=1))


@pytest.mark.parametrize("times", [1, 5])
def test_the_lead_on_the_same_rows_has_the_paired_t_interval_however_often_they_are_repeated(times):
    good = honest()
    flat = raised(good, 0.3)
    lead = best_of({"flat": repeated(flat, times), "good": repeated(good, 2)})
    assert (lead.best, lead.runner_up) == ("good", "flat")
    assert (lead.paired, lead.comparable, lead.clear) == (True, True, True)
    interval = stats.ttest_rel(f1_rows(good), f1_rows(flat)).confidence_interval()
    assert (lead.low, lead.high) == pytest.approx(interval)


def test_copies_of_a_row_in_one_group_count_once():
    good = honest(100)
    posts, lines = {"good": good, "sharp": raised(good, 2)}, np.tile(good.row, 9)
    copied = {name: replace(as_file(post, lines), groups=lines) for name, post in posts.items()}
    assert best_of(copied, score="brier").low == pytest.approx(best_of(posts, score="brier").low)


def test_a_sorted_copy_is_compared_unpaired():
    good = honest()
    flat = as_file(raised(good, 0.3), np.argsort(good.y))
    lead = best_of({"good": good, "flat": flat})
    assert (lead.paired, lead.comparable) == (False, True)
    interval = stats.ttest_ind(f1_rows(good), f1_rows(flat)).confidence_interval()
    assert (lead.low, lead.high) == pytest.approx(interval, abs=1e-4)


def test_rows_are_matched_by_the_names_of_their_classes():
    post = honest()
    turned = replace(post, proba=post.proba[:, ::-1], classes=post.classes[::-1], y=3 - post.y)
    assert best_of({"post": post, "turned": turned}).paired


@pytest.mark.parametrize("part", ["right", "wrong"])
def test_there_is_no_verdict_if_any_table_has_other_rows(part):
    good = honest()
    some = as_file(good, np.flatnonzero((f1_rows(good) > 0) == (part == "right")))
    lead = best_of({"good": good, "flat": raised(good, 0.3), "some": some})
    assert lead.best == ("some" if part == "right" else "good")
    assert (lead.comparable, lead.clear) == (False, False)
    assert np.isnan([lead.low, lead.high]).all()


def test_an_equal_table_is_close():
    post = honest(2000)
    lead = best_of({"a": post, "flat": raised(post, 0.2), "b": post})
    assert (lead.best, lead.close, lead.clear) == ("a", ("b",), False)


@pytest.mark.parametrize("score", ["f1", "brier"])
def test_cross_validation_doubles_the_variance_and_models_that_differ_by_fold_add_to_it(score):
    good = replace(honest(2000), held_out="folds")
    flat = raised(good, 0.3)
    jumpy = replace(good, proba=np.where(good.fold[:, None] < 2, flat.proba, good.proba))

    def widening(rival):
        learners = best_of({"good": good, "rival": rival}, score=score)
        models = best_of(
            {"good": replace(good, held_out="unseen"), "rival": replace(rival, held_out="unseen")},
            score=score,
        )
        return (learners.high - learners.low) / (models.high - models.low)

    assert widening(flat) == pytest.approx(np.sqrt(2))
    assert widening(jumpy) > 5


def test_one_group_gives_no_clear_lead():
    good = replace(honest(), groups=np.zeros(400))
    lead = best_of({"good": good, "flat": raised(good, 0.3)})
    assert (lead.low, lead.high, lead.clear) == (-np.inf, np.inf, False)


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ("a", {}, "at least two"),
        ("ab", {"score": "auc"}, "Choose from: brier"),
        ("ab", {"confidence": 95}, "fraction"),
    ],
)
def test_bad_input_is_explained(names, options, message):
    with pytest.raises(ValueError, match=message):
        best_of(dict.fromkeys(names, honest(50)), **options)
