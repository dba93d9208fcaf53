import math

import numpy as np
import pytest

import ndcore as nd
from ndcore.export.recipe import Recipe
from ndcore.export.report import Record, write_report
from ndcore.export.script import write_script
from ndcore.posteriors.reading import sample_probabilities


def run(recipe, decision, need=None):
    names = {}
    exec(write_script(recipe, decision, need), names)
    return names


def test_a_script_repeats_the_sample_the_merge_and_the_groups():
    recipe = Recipe("load_dataset", "vowel", (), 500, ("hid", "hId"), True, "nb", 3, 1, 7)
    data = nd.merge_classes(nd.sample_rows(nd.load_dataset("vowel"), 500, 7), ["hid", "hId"])
    post = nd.cross_val_posteriors("nb", data.X, data.y, 3, 1, data.groups, 7)
    decision = nd.Decision(0.0, (math.inf, *[0.5] * 9))
    assert run(recipe, decision)["scores"] == nd.score_sets(
        nd.predict_sets(post.proba, decision.floors), post.y
    )


@pytest.mark.parametrize(
    "need",
    [
        nd.RecallNeed(0.9, 0.8, ("A",)),
        nd.SizeNeed(1.2),
        nd.ShareNeed(0),
        nd.CostNeed(10, 0),
        nd.TwoCostNeed("B", 200, 50, 35),
        nd.ScoreNeed("u80"),
    ],
)
def test_every_need_is_written_to_a_script_and_a_report(need):
    recipe, toy = Recipe("make_toy", "moons", (("size", 200),)), nd.make_toy("moons", 200)
    post = nd.cross_val_posteriors("logistic", toy.X, toy.y)
    decision = need.solve(post)
    names = run(recipe, decision, need)
    assert names["decision"] == decision
    report = write_report(Record("Moons", {}, recipe, "folds", post, decision, need))
    assert f'data-testid="recall">{names["scores"]["recall"]:.1%}<' in report
    assert str(need) in report


def test_a_file_name_is_only_ever_a_string(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "a'); raise SystemExit(' b.csv"
    (tmp_path / name).write_bytes(sample_probabilities())
    post = run(Recipe("read_posteriors", name, merge=("opel", "saab")), nd.Decision())["post"]
    assert np.bincount(post.y).tolist() == [218, 429, 199]
