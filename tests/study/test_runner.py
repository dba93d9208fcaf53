"""Running a study: its numbers, resuming, and the command."""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.commands import study
from ndcore.data.writing import write_atomically
from ndcore.posteriors.cross_validation import Cancelled
from ndcore.study import runner
from ndcore.study.protocol import score_fold
from ndcore.study.results import Results, stored_results
from ndcore.study.runner import recompute, run_study

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def numbers(results):
    return [{key: value for key, value in run.items() if key != "seconds"} for run in results.runs]


def command(*words):
    parser = argparse.ArgumentParser()
    study.add_arguments(parser)
    study.run(parser.parse_args(list(map(str, words))))


@pytest.fixture(scope="module")
def iris():
    return nd.load_dataset("iris")


@pytest.fixture
def fitted(monkeypatch):
    """The learner of each fold that is really computed."""
    seen = []
    monkeypatch.setattr(runner, "score_fold", lambda *fold: seen.append(fold[3]) or score_fold(*fold))
    return seen


def test_recomputing_a_set_gives_the_stored_results():
    steps = []
    fresh = recompute("glass", progress=lambda *step: steps.append(step))
    assert steps == [(done, 30) for done in range(31)]
    stored = stored_results()
    # Another BLAS may tip a row over a threshold, and one row in one fold is worth 0.0024.
    pd.testing.assert_frame_equal(
        stored.updated(fresh).scores.drop(columns="seconds"),
        stored.scores.drop(columns="seconds"),
        atol=0.005,
    )
    pd.testing.assert_frame_equal(fresh.curve("glass", "svm"), stored.curve("glass", "svm"), atol=0.005)


@pytest.mark.parametrize("grouped", [False, True])
def test_scores_are_means_over_the_folds_of_cross_validation(grouped):
    data = nd.load_dataset("vowel")
    post = nd.cross_val_posteriors(
        nd.make_learner(), data.X, data.y, 3, 2, data.groups if grouped else None, seed=4
    )
    folds = [post.take(post.split == split) for split in range(6)]
    expected = np.mean([nd.score_sets(nd.predict_sets(fold.proba), fold.y)["f1"] for fold in folds])
    results = run_study([data], ["logistic"], 3, 2, 4, grouped=grouped)
    assert results.scores.set_index("rule").loc["nd", "f1"] == pytest.approx(expected, abs=1e-6)
    assert results.curve("vowel", "logistic").set_index("beta").loc[1, "f1"] == pytest.approx(
        expected, abs=1e-4
    )


def test_held_out_labels_shape_neither_c_nor_lambda(iris):
    codes, held = np.repeat([0, 1, 2], 50), np.arange(0, 150, 3)
    spoiled = codes.copy()
    spoiled[held] = (codes[held] + 1) % 3
    true, false = (score_fold(iris.X, labels, held, "svm", 0)["scores"] for labels in (codes, spoiled))
    for rule in ("nd", "lambda"):
        assert true[rule][3] == false[rule][3]  # The mean size.
        assert true[rule][0] > false[rule][0]


def test_an_interrupted_study_resumes_without_redoing_a_fold(iris, tmp_path, fitted):
    with pytest.raises(Cancelled):
        run_study([iris], ["nb"], checkpoints=tmp_path, n_jobs=1, cancel=lambda: len(fitted) >= 4)
    assert len(list(tmp_path.iterdir())) == 4
    resumed = run_study([iris], ["nb"], checkpoints=tmp_path)
    assert len(fitted) == 10
    assert numbers(resumed) == numbers(run_study([iris], ["nb"]))


def test_damaged_checkpoints_are_redone(iris, tmp_path, fitted):
    first = run_study([iris], ["nb"], checkpoints=tmp_path)
    cut, edited, foreign, newer, *_ = tmp_path.iterdir()
    cut.write_text(cut.read_text()[:100])
    edited.write_text(edited.read_text().replace("1.0", "0.5"))
    foreign.write_text("[]")
    newer.write_text(newer.read_text().replace('"format": 1', '"format": 2'))
    assert numbers(run_study([iris], ["nb"], checkpoints=tmp_path)) == numbers(first)
    assert len(fitted) == 14


def test_checkpoints_go_by_content_and_settings_not_by_name(iris, tmp_path, fitted):
    edited = iris.X.copy()
    edited.iloc[7, 2] += 0.1
    for data, seed, new in [
        (iris, 0, 2),
        (replace(iris, name="x"), 0, 0),
        (replace(iris, X=edited), 0, 2),
        (iris, 1, 2),
    ]:
        fitted.clear()
        run_study([data], ["nb"], 2, 1, seed, checkpoints=tmp_path)
        assert len(fitted) == new


def test_a_write_that_is_interrupted_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    write_atomically(tmp_path / "results", "old")
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "results", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_command_runs_files_and_bundled_sets_in_processes(iris, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    iris.X.assign(kind=iris.y).to_csv(tmp_path / "flowers.csv", index=False)
    words = (
        tmp_path / "flowers.csv",
        "zoo",
        "--learners",
        "nb",
        "--seed",
        3,
        "--output",
        tmp_path / "out.json",
    )
    command(*words, "--jobs", 2)
    printed, saved = capsys.readouterr(), Results.from_json((tmp_path / "out.json").read_text())
    expected = run_study([replace(iris, name="flowers"), nd.load_dataset("zoo")], ["nb"], seed=3)
    assert numbers(saved) == numbers(expected)
    assert saved.command.endswith("zoo --learners nb --seed 3")
    assert "Table 4" in printed.out
    assert "| flowers " in printed.out
    assert "20 of 20 folds" in printed.err
    command(*words)
    assert "Reusing 20 finished folds" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nothing.csv"], "no file"),
        (["iris", "iris"], "different names"),
        (["iris", "--learners", "tree"], "no learner named 'tree'"),
        (["iris", "--folds", "1"], "number of folds"),
        (["iris", "--jobs", "0"], "--jobs"),
        (["iris", "--output", "no/such/folder.json"], "--output"),
    ],
)
def test_bad_input_is_explained(words, message):
    with pytest.raises(ValueError, match=message):
        command(*words, "--no-checkpoints")
