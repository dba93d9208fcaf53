"""Large inputs: what they are estimated to take, what is refused, and what they do take."""

import io
import re
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import ndcore as nd
from benchmarks.estimates import mixed_table
from benchmarks.memory import probabilities_file
from ndcore.analysis.specification import Specification
from ndcore.cli import main
from ndcore.commands.guards import within_memory
from ndcore.machine import memory_limit, say_time_left
from ndcore.scenes.explore import explore_scene
from ndcore.sets import intervals


def peak_of(job):
    tracemalloc.start()
    try:
        return job(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def untrained(data, learner):
    return nd.Analysis(data, Specification(learner))


def test_an_estimate_counts_each_category():
    mixed, plain = mixed_table(2000, 3, 4, 30, 3), mixed_table(2000, 123, 0, 0, 3)
    assert mixed.widths == (7, 3 + 4 * 30)
    assert untrained(mixed, "lr").effort().seconds == pytest.approx(
        untrained(plain, "lr").effort().seconds, 0.2
    )


def test_the_time_left_follows_from_the_progress():
    assert say_time_left(0.25, reached_after=20, since=10) == "about 50 seconds left"


def test_fewer_folds_run_together_before_a_job_is_refused(monkeypatch):
    work = untrained(mixed_table(5000, 200, 0, 0, 3), "lr")
    one = work.effort(tests=False).memory
    monkeypatch.setenv("NDCORE_MEMORY_GB", str(1.5 * one / 1e9))
    assert work.effort().threads == 1 and work.effort().within_limit
    monkeypatch.setenv("NDCORE_MEMORY_GB", str(0.9 * one / 1e9))
    assert not work.effort().within_limit
    monkeypatch.setenv("NDCORE_MEMORY_GB", "lots")
    with pytest.raises(ValueError, match="NDCORE_MEMORY_GB must be a number"):
        memory_limit()


def test_commands_refuse_what_cannot_fit_and_the_sample_that_they_offer_does(tmp_path, monkeypatch, capsys):
    data = mixed_table(60_000, 4, 0, 0, 400)
    data.X.assign(label=data.y).to_csv(path := tmp_path / "many.csv", index=False)
    monkeypatch.setenv("NDCORE_MEMORY_GB", "0.4")
    assert main(["sweep", str(path), "--learner", "nb", "--folds", "2"]) == 2
    said = capsys.readouterr().err
    assert "a job may take 400 MB" in said and "folds" not in said
    offered = re.search(r"--sample \d+", said)[0].split()
    assert main(["sweep", str(path), "--learner", "nb", "--folds", "2", *offered]) == 0
    assert main(["predict", str(path), str(path), "--learner", "nb"]) == 2
    assert "Split the file into parts of up to 31,250 rows" in capsys.readouterr().err
    assert main(["study", str(path), "--learners", "nb", "--folds", "2", "--no-checkpoints"]) == 2
    assert "A fold of nb on many would need" in capsys.readouterr().err


def test_a_command_that_outgrows_its_estimate_is_stopped(monkeypatch):
    monkeypatch.setenv("NDCORE_MEMORY_GB", "0.05")
    held = []
    with pytest.raises(ValueError, match="more than the 50 MB"), within_memory():
        for _ in range(20):
            held.append(np.ones(5_000_000))
            time.sleep(0.1)


def test_many_categories_stay_sparse_and_give_the_model_of_their_indicators():
    data = mixed_table(800, 2, 300, 40, 3)
    model, peak = peak_of(lambda: nd.make_learner().fit(data.X[:700], data.y[:700]))
    assert peak < 8 * 700 * 300 * 40 / 2
    table = pd.get_dummies(data.X).astype(float)
    numbers = table[["x0", "x1"]]
    table[["x0", "x1"]] = (numbers - numbers[:700].mean()) / numbers[:700].std(ddof=0)
    peer = LogisticRegression(tol=1e-8, max_iter=2000).fit(table[:700], data.y[:700])
    np.testing.assert_allclose(model.predict_proba(data.X[700:]), peer.predict_proba(table[700:]), atol=2e-3)


def test_single_precision_probabilities_are_read_without_a_copy_in_double(tmp_path):
    path = probabilities_file(tmp_path / "large.parquet", 100_000, 200)
    given = pd.read_parquet(path)
    post, peak = peak_of(lambda: nd.read_posteriors(path))
    assert peak < path.stat().st_size + 4 * 100_000 * 200
    assert np.array_equal(post.proba, given.iloc[:, :-1].to_numpy())
    wide = nd.Posteriors.from_arrays(given.iloc[:, :-1].to_numpy(np.float64), post.y)
    ours, theirs = (nd.analyse(each, need=nd.RecallNeed(0.9)) for each in (post, wide))
    assert np.array_equal(ours.sets, theirs.sets)


def test_a_fault_deep_in_a_large_file_names_its_line(tmp_path):
    given = pd.read_parquet(probabilities_file(tmp_path / "large.parquet", 30_000, 50))
    given.iloc[25_000, 3] += 0.5
    with pytest.raises(ValueError, match=r"Line 25001 has values that sum to 1\.5,"):
        nd.read_posteriors(given)


def test_the_intervals_of_a_table_are_found_once_for_every_beta(tmp_path, monkeypatch):
    post = nd.read_posteriors(probabilities_file(tmp_path / "ordered.parquet", 600, 12))
    work, rows, find = nd.analyse(post, ordinal=True), [], intervals._best_intervals
    expected = {beta: nd.predict_sets(post.proba, beta, ordinal=True) for beta in (0, 1.234, 7, np.inf)}
    monkeypatch.setattr(intervals, "_best_intervals", lambda p, most: rows.append(len(p)) or find(p, most))
    for beta, sets in expected.items():
        typed = work.revised(beta=beta)
        scene = explore_scene(typed.post, typed.decision, ladder=typed.ladder)
        assert np.array_equal(typed.sets, sets)
        assert (
            scene.readouts[3].values[scene.slider.values.index(repr(float(beta)))]
            == f"{sets.sum() / 600:.2f}"
        )
    assert sum(rows) == 600


def test_a_saved_default_learner_answers_without_loading_scikit_learn(tmp_path):
    data = mixed_table(200, 3, 2, 4, 3)
    (work := nd.analyse(data, need=nd.RecallNeed(0.9))).save(saved := tmp_path / "mine.ndcore")
    data.X.to_csv(new := tmp_path / "new.csv", index=False)
    code = "import sys, ndcore.cli; ndcore.cli.main(); assert not {'sklearn', 'scipy'} & set(sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code, "predict", saved, new])
    assert pd.read_csv(io.BytesIO(printed))["answer"].tolist() == work.predict(data.X)["answer"].tolist()
    assert np.array_equal(nd.load(saved).model.predict_proba(data.X), work.model.predict_proba(data.X))
