import math

import numpy as np

import ndcore as nd
from ndcore.analysis.source import Origin
from ndcore.analysis.specification import Specification
from ndcore.export.script import write_script
from ndcore.posteriors.reading import sample_probabilities


def run(source, origin, **asked):
    exec(write_script(nd.Analysis(source, Specification(**asked), origin)), names := {})
    return names


def test_a_script_repeats_the_sample_the_merge_and_the_groups():
    vowel, asked = nd.load_dataset("vowel"), {"folds": 3, "seed": 7, "sample": 500, "merge": ["hid", "hId"]}
    data = nd.merge_classes(nd.sample_rows(vowel, 500, 7), ["hid", "hId"])
    post = nd.cross_val_posteriors("nb", data.X, data.y, 3, 1, data.groups, 7)
    sets = nd.predict_sets(post.proba, [math.inf if name == "had" else 1 for name in post.names])
    names = run(vowel, Origin("", "load_dataset", "vowel"), learner="nb", floors={"had": math.inf}, **asked)
    assert names["scores"] == nd.score_sets(sets, post.y)


def test_a_file_name_is_only_ever_a_string(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "a'); raise SystemExit(' b.csv"
    (tmp_path / name).write_bytes(sample_probabilities())
    names = run(nd.read_posteriors(name), Origin(name, "read_posteriors", name), merge=("opel", "saab"))
    assert np.bincount(names["work"].post.y).tolist() == [218, 429, 199]
