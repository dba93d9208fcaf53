import io

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.analysis.offer import say_auto
from ndcore.choosing.gain import Gain, Outcome, find_gain
from ndcore.cli import main
from ndcore.posteriors import training

NEED = nd.RecallNeed(0.9)


@pytest.fixture(autouse=True)
def usual_budget(monkeypatch):
    monkeypatch.delenv("NDCORE_BLEND_SECONDS")


def rings(rows=240):
    """Three rings, which no straight line parts."""
    rng = np.random.default_rng(0)
    y, angle = np.arange(rows) % 3, rng.uniform(0, 2 * np.pi, rows)
    radius = 1 + y + rng.normal(0, 0.25, rows)
    X = pd.DataFrame({"a": radius * np.cos(angle), "b": radius * np.sin(angle)})
    return nd.Dataset(X, pd.Series(np.array(["in", "mid", "out"])[y], name="ring"))


def clouds(rows=240):
    """Equal normal clouds, for which logistic regression is the true model."""
    y = np.arange(rows) % 3
    return nd.Dataset(pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 3)) + 1.5 * np.eye(3)[y]), y)


@pytest.fixture(scope="module")
def quick():
    return nd.analyse(rings(), need=NEED, folds=3)


def test_the_offer_has_the_figures_that_the_two_learners_give_alone(quick):
    slow = nd.analyse(rings(), "blend", NEED, folds=3)
    sizes = (f"{work.sets.sum() / 240:.2f}" for work in (slow, quick))
    assert "meets your need with {} classes per answer instead of {}.".format(*sizes) in str(quick.offer)
    assert quick.specification.learner == "logistic"
    assert slow.offer is None


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"need": nd.SizeNeed(1.2)}, "meets your need with the true class in"),
        ({"need": nd.ScoreNeed("f2")}, "on F2 instead of"),
        ({"need": nd.CostNeed()}, "a case instead of"),
        ({"beta": 1}, "of its answers instead of"),
    ],
)
def test_it_speaks_in_the_terms_of_the_need(quick, asked, words):
    assert words in str(quick.revised(**asked).offer)


@pytest.mark.parametrize(
    "asked",
    [{"max_size": 1}, {"need": nd.RecallNeed(0.2)}, {"need": nd.RecallNeed(1), "max_size": 1}],
    ids=str,
)
def test_where_sizes_cannot_tell_the_learners_apart_recall_does(quick, asked):
    limited = quick.revised(**asked)
    new, old = (100 * work.scores["recall"] for work in (limited.revised(learner="blend"), limited))
    assert f"has the true class in {new:.1f}% of its answers instead of {old:.1f}%" in str(limited.offer)


@pytest.mark.parametrize(
    ("recall", "size", "said"),
    [
        (0.95, 1.5, "has the true class in 95.0% of its answers instead of 90.0%"),
        (0.9, 1.2, "names 1.20 classes per answer instead of 1.50"),
        (0.95, 1.2, "instead of 90.0%, and names 1.20 classes per answer instead of 1.50"),
        (0.95, 1.6, "instead of 90.0%, though it names 1.60 classes per answer instead of 1.50"),
        (0.88, 1.1, "instead of 1.50, though it has the true class in 88.0% of its answers instead of 90.0%"),
    ],
)
def test_the_gain_comes_first_and_equal_figures_are_left_out(recall, size, said):
    text = str(Gain(None, Outcome(0, 0.9, 1.5), Outcome(1, recall, size)))
    assert text.endswith(said) and text.count("instead of") == said.count("instead of")


def test_where_every_class_is_named_there_is_nothing_to_gain(quick):
    assert quick.revised(beta=np.inf).offer is None
    assert quick.revised(need=nd.RecallNeed(1)).offer is None


def test_auto_takes_the_blend_only_where_it_is_offered_and_saves_what_it_took(quick):
    assert nd.analyse(clouds(), "auto", NEED, folds=3).specification.learner == "logistic"
    (chosen := quick.revised(learner="auto")).save(file := io.BytesIO())
    assert nd.load(file).specification.learner == chosen.specification.learner == "blend"
    with pytest.raises(ValueError, match="only an analysis"):
        nd.make_learner("auto")


@pytest.mark.parametrize("need", [NEED, nd.SizeNeed(1.5), None], ids=str)
def test_of_two_equally_good_models_the_second_is_seldom_offered(need):
    offers = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        y = rng.integers(4, size=300)
        posts = [
            nd.Posteriors.from_arrays(1.5 * (1.5 * np.eye(4)[y] + rng.normal(size=(300, 4))), y) for _ in "ab"
        ]
        decisions = [nd.choose(post, need).decision if need else nd.Decision() for post in posts]
        offers += find_gain(posts, decisions, need, 0) is not None
    assert offers <= 3


def test_rows_that_a_guarantee_keeps_aside_choose_nothing(monkeypatch):
    seen, train = set(), training.train
    monkeypatch.setattr(
        training, "train", lambda m, X, *rest: seen.update(np.asarray(X)[:, 0]) or train(m, X, *rest)
    )
    work = nd.analyse(rings(), "auto", NEED, folds=3, guarantee=True)
    assert work.specification.learner == "blend" and work.promised
    assert len(seen) == 180 and seen.isdisjoint(rings().X["a"].iloc[work.post.row])


def test_past_the_budget_a_sample_is_tried_and_then_nothing(monkeypatch):
    work = nd.analyse(rings(2500), need=NEED, folds=2)
    monkeypatch.setenv("NDCORE_BLEND_SECONDS", str(work.revised(learner="blend").effort(rows=1100).seconds))
    assert abs(work.offer.rows - 1000) < 3 and "of the rows" in str(work.offer)
    monkeypatch.setenv("NDCORE_BLEND_SECONDS", "0")
    assert work.offer is None and "past the budget of 0 seconds" in say_auto(work)


def test_a_blend_that_cannot_fit_is_neither_tried_nor_taken(monkeypatch):
    work = nd.analyse(rings(20_000), need=NEED, folds=2)
    monkeypatch.setenv("NDCORE_MEMORY_GB", str(work.revised(learner="blend").effort(rows=2000).memory / 1e9))
    assert work.effort().within_limit and "more memory than a job may take" in say_auto(work)
    assert work.revised(learner="auto").specification.learner == "logistic"


def test_it_says_so_where_only_the_blend_meets_the_need(quick):
    limited = quick.revised(max_size=2)
    assert limited.obstacle and not limited.revised(learner="blend").obstacle
    assert "can meet your need: it has the true class in" in str(limited.offer)


def test_the_command_makes_the_same_choice_and_says_why(quick, tmp_path, capsys):
    rings().X.assign(ring=rings().y).to_csv(path := tmp_path / "rings.csv", index=False)
    assert main(["choose", str(path), "--learner", "auto", "--recall", "0.9", "--folds", "3"]) == 0
    printed = capsys.readouterr()
    assert f"The learner is blend. {quick.offer}" in printed.err
    assert f"Classes per answer: {quick.offer.gain.after.size:.2f}" in printed.out
