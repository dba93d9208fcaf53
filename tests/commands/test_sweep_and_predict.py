import io

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.cli import main
from ndcore.posteriors.reading import sample_probabilities

VEHICLE = nd.load_dataset("vehicle")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    VEHICLE.X[:40].iloc[:, ::-1].assign(plate=[f"{i:03}" for i in range(40)]).to_csv("new.csv", index=False)
    (tmp_path / "model.csv").write_bytes(sample_probabilities())

    def command(line, status=0):
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        return (pd.read_csv(io.StringIO(out), dtype={"plate": str}) if out else None), err

    return command


@pytest.mark.parametrize(
    ("line", "learner", "grouped", "ordinal"),
    [
        ("vowel", "logistic", True, False),
        ("vowel --no-grouped", "logistic", False, False),
        ("vowel --group speaker", "logistic", True, False),
        ("car --learner nb --intervals", "nb", False, True),
    ],
)
def test_sweep_equals_the_library(run, line, learner, grouped, ordinal):
    data = nd.load_dataset(line.split()[0])
    post = nd.cross_val_posteriors(learner, data.X, data.y, groups=data.groups if grouped else None)
    pd.testing.assert_frame_equal(
        run(f"sweep {line}")[0], nd.sweep(post.proba, post.y, ordinal=ordinal), atol=1e-6
    )


def test_sweep_takes_probabilities_and_any_betas(run):
    table, said = run("sweep model.csv --betas 0,inf")
    post = nd.read_posteriors("model.csv")
    assert table.recall.tolist() == pytest.approx([np.mean(post.proba.argmax(axis=1) == post.y), 1], abs=1e-6)
    assert "training scores" in said


@pytest.mark.parametrize(
    ("flags", "model", "claim"),
    [
        ("--beta 2", nd.NondeterministicClassifier(beta=2), "estimate"),
        ("--recall 0.95 --guarantee", nd.CalibratedSetClassifier(recall=0.95), "is a promise"),
        (
            "--recall 0.9 --protect opel --guarantee",
            nd.CalibratedSetClassifier(protect=("opel",)),
            "for opel",
        ),
        ("--recall 0.997 --guarantee", nd.CalibratedSetClassifier(recall=0.997), "too small"),
    ],
)
def test_predict_equals_the_estimators_and_carries_ids(run, flags, model, claim):
    table, said = run(f"predict vehicle new.csv {flags}")
    np.testing.assert_array_equal(
        table.filter(like="in("), model.fit(VEHICLE.X, VEHICLE.y).predict_set(VEHICLE.X[:40])
    )
    assert table.plate[7] == "007"
    assert claim in said


def test_probabilities_promise_nothing_until_confirmed(run):
    table, said = run("predict model.csv model.csv --recall 0.9")
    post = nd.read_posteriors("model.csv")
    np.testing.assert_array_equal(
        table.filter(like="in("), nd.predict_sets(post.proba, nd.beta_for_recall(post.proba, post.y))
    )
    assert "Nothing is promised" in said
    assert "is a promise" in run("predict model.csv model.csv --recall 0.9 --held-out")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sweep nowhere.csv", "no file"),
        ("sweep iris --intervals", "--order"),
        ("sweep iris --betas 1,x", "β must be"),
        ("sweep iris --folds 1", "folds"),
        ("sweep iris --seed -1", "seed"),
        ("predict iris new.csv", "sepal_length"),
        ("predict vehicle new.csv --recall 95", "fraction"),
        ("predict vehicle new.csv --beta -1", "β must be"),
        ("predict vehicle new.csv --protect opel", "--recall"),
        ("predict vehicle new.csv --recall 0.9 --protect audi", "audi"),
        ("predict vehicle new.csv --guarantee", "--recall"),
        ("choose vehicle --costs 1,2,3", "--detect"),
        ("choose vehicle --costs 9,9,1 --detect van", "two classes"),
        ("choose vehicle --costs a,b", "numbers"),
        ("choose vehicle --score auc", "no score named"),
        ("choose vehicle --size 0.5", "at least 1"),
        ("choose vehicle --recall 0.9 --floors van=2", "either the need"),
        ("choose vehicle --merge van,audi", "audi"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(run, line, cause):
    table, said = run(line, status=2)
    assert table is None
    assert said.count("ndcore: ") == 1
    assert cause in said.splitlines()[-1]


def test_probabilities_in_groups_give_only_an_estimate(run):
    pd.read_csv("model.csv").assign(site=lambda table: table.index % 20).to_csv("sites.csv", index=False)
    assert "no promise" in run("predict sites.csv model.csv --recall 0.9 --held-out --group site")[1]
