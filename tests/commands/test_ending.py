"""A command that is killed, or whose reader goes away."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

import ndcore as nd

NDCORE = [sys.executable, "-m", "ndcore.cli"]


def unread(*words):
    """The status of a command whose output and messages nobody reads."""
    read, write = os.pipe()
    os.close(read)
    with os.fdopen(write) as pipe:
        return subprocess.run([*NDCORE, *map(str, words)], stdout=pipe, stderr=pipe).returncode


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=str)
def test_a_killed_study_leaves_no_worker(number):
    words = ["study", "iris", "letter", "--learners", "nb,blend", "--jobs", "2", "--no-checkpoints"]
    with subprocess.Popen([*NDCORE, *words], stderr=subprocess.PIPE, text=True) as study:
        next(line for line in study.stderr if line.startswith("2 of"))
        workers = psutil.Process(study.pid).children(recursive=True)
        study.send_signal(number)
        # The messages end only when every process that inherited them has.
        study.communicate(timeout=30)
    assert len(workers) >= 2 and study.returncode != 0


def test_files_are_written_although_nobody_reads_the_messages(tmp_path):
    output, saved = tmp_path / "o.json", tmp_path / "iris.ndcore"
    assert unread("study", "iris", "--learners", "nb", "--no-checkpoints", "--output", output) == 0
    assert json.loads(output.read_text())
    assert unread("choose", "iris", "--save", saved) == 0
    assert nd.load(saved).specification.need == nd.RecallNeed(0.95)
    assert unread("choose", "no such file") == 2


def test_a_failed_check_keeps_its_status_although_nobody_reads_it(tmp_path):
    iris = nd.load_dataset("iris")
    nd.analyse(iris, need=nd.RecallNeed(0.95)).save(saved := tmp_path / "iris.ndcore")
    wrong = (iris.X + 0.01).assign(**{iris.y.name: iris.y[::-1].to_numpy()})
    wrong.to_csv(later := tmp_path / "later.csv", index=False)
    assert unread("check", saved, later) == 1
