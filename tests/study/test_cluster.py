"""A study on Dask clusters of this machine, whose processes may have other software than the command."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import dask
import pytest
from distributed import Client

import ndcore as nd
from ndcore.cli import main
from ndcore.study.results import Results
from ndcore.study.runner import on_cluster, run_study

PACKAGE = Path(nd.__file__).parent
NO_NDCORE = "import sys; sys.modules['ndcore'] = None"
OLD_NUMPY = "import numpy; numpy.__version__ = '2.1.0'"


@contextmanager
def dask_process(role, *words, setup="", path=PACKAGE.parent):
    """A scheduler or a worker on loopback, which first runs ``setup`` and looks for ndcore in ``path``."""
    code = f"{setup}\nfrom distributed.cli.dask_{role} import main; main()"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-P", "-c", code, *local, *map(str, words)]
    with subprocess.Popen(command, env={**os.environ, "PYTHONPATH": str(path)}) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client of a scheduler without ndcore, which has one good worker."""
    file = tmp_path_factory.mktemp("cluster") / "scheduler.json"
    with (
        dask_process("scheduler", "--port", 0, "--scheduler-file", file, setup=NO_NDCORE),
        Client(scheduler_file=str(file), set_as_default=False) as client,
        worker(client),
    ):
        yield client


@contextmanager
def worker(client, **software):
    before = set(client.nthreads())
    with dask_process("worker", client.scheduler.address, "--no-nanny", "--nthreads", 1, **software):
        client.wait_for_workers(len(before) + 1, timeout=60)
        (address,) = set(client.nthreads()) - before
        yield address
    while address in client.nthreads():
        time.sleep(0.05)


def numbers(results):
    return [{key: value for key, value in run.items() if key != "seconds"} for run in results.runs]


def edited_copy(folder, module):
    """A folder with a copy of ndcore in which one module differs."""
    shutil.copytree(PACKAGE, folder / "ndcore", ignore=shutil.ignore_patterns("__pycache__"))
    with (folder / "ndcore" / module).open("a") as file:
        file.write("CHANGED = True\n")
    return folder


def test_two_workers_give_the_same_numbers_as_a_local_run(cluster, tmp_path):
    words = ["study", "iris", "--scheduler", cluster.scheduler.address, "--no-checkpoints"]
    with worker(cluster):
        assert main([*words, "--output", str(tmp_path / "out")]) == 0
        done = cluster.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(done) == 2
    assert sum(done.values()) >= 30
    saved = Results.from_json((tmp_path / "out").read_text())
    assert numbers(saved) == numbers(run_study([nd.load_dataset("iris")]))


def test_a_worker_with_other_scoring_code_is_refused(cluster, tmp_path, capsys):
    words = [
        "study",
        "iris",
        "--scheduler",
        cluster.scheduler.address,
        "--checkpoints",
        str(tmp_path / "kept"),
    ]
    with worker(cluster, path=edited_copy(tmp_path, "scoring/scores.py")) as address:
        assert main(words) == 2
    assert f"The worker at {address} has ndcore's code" in capsys.readouterr().err
    assert not (tmp_path / "kept").exists()


@pytest.mark.parametrize(
    ("setup", "message"),
    [(OLD_NUMPY, "has numpy 2.1.0, not"), (NO_NDCORE, "cannot load this version of ndcore")],
)
def test_a_wrong_worker_that_joins_later_is_refused_too(cluster, tmp_path, setup, message):
    with on_cluster(cluster.scheduler.address), worker(cluster, setup=setup) as address:
        with dask.annotate(workers=[address]), pytest.raises(ValueError, match=f"{address} {message}"):
            run_study([nd.load_dataset("iris")], ["nb"], checkpoints=tmp_path)
        with pytest.raises(ValueError, match=message), on_cluster(cluster.scheduler.address):
            pass
    assert list(tmp_path.iterdir()) == []


def test_a_scheduler_that_does_not_answer_is_explained(capsys):
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "200ms"}):
        closed.bind(("127.0.0.1", 0))
        assert main(["study", "iris", "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}"]) == 2
    assert "No Dask scheduler answers" in capsys.readouterr().err


@pytest.mark.parametrize(("module", "files"), [("scoring/scores.py", 4), ("plots/theme.py", 2)])
def test_checkpoints_outlive_only_changes_that_cannot_shape_them(tmp_path, module, files):
    words = ["study", "iris", "--learners=nb", "--folds=2", "--repeats=1", "--jobs=1"]
    words.append(f"--checkpoints={tmp_path / 'kept'}")
    assert main(words) == 0
    environment = {**os.environ, "PYTHONPATH": str(edited_copy(tmp_path, module))}
    subprocess.run([sys.executable, "-P", "-m", "ndcore.cli", *words], env=environment, check=True)
    assert len(list((tmp_path / "kept").iterdir())) == files
