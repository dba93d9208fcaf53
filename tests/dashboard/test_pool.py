import os
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import numpy as np
import psutil
import pytest

import ndcore as nd
from ndcore.machine import CORES, memory_limit
from pages.ui.jobs.pool import PER_VISITOR, Pool
from pages.ui.state.cache import Cache

# No guard for `__main__`, as in app.py: a worker that ran this file again would start workers of its own.
SERVER = """
import time
from pages.ui.jobs.pool import Pool

pool = Pool(present=lambda visitor: True)
job = pool.watch("pid", ("os:getpid", ()), "a", "slot")
job.done.wait()
pool.watch("long", ("timeit:timeit", ("print(%d, flush=True); time.sleep(600)" % job.result,)), "a", "slot")
time.sleep(600)
"""


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setenv("PYTHONSAFEPATH", "")  # The pool sets it, and this undoes that.
    gone = set()
    running = Pool(present=lambda visitor: visitor not in gone)
    running.gone = gone
    yield running
    running.close()


def finished(job):
    assert job.done.wait(60)
    return job


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def endless(pool, key, visitor):
    return pool.watch(key, ("timeit:timeit", ("import time; time.sleep(600)",)), visitor, key)


def test_equal_calls_run_once(pool):
    first, second = (pool.watch("id", ("uuid:uuid4", ()), visitor, "slot") for visitor in "ab")
    assert (
        finished(first).result
        == finished(second).result
        == pool.watch("id", ("uuid:uuid4", ()), "c", "slot").result
    )


def test_a_bad_input_or_a_crash_is_a_message_and_the_pool_goes_on(pool):
    assert "β must be" in finished(pool.watch(1, ("ndcore:binary_band", (-1,)), "a", "slot")).error
    assert "ended early" in finished(pool.watch(2, ("os:_exit", (1,)), "a", "slot")).error
    assert finished(pool.watch(3, ("ndcore:binary_band", (0,)), "a", "slot")).result == (0.5, 0.5)


def test_long_jobs_hold_up_nobody_else_and_end_with_their_visitor(pool):
    long = [endless(pool, f"long {i}", "greedy") for i in range(CORES + PER_VISITOR)]
    until(lambda: long[PER_VISITOR - 1].started)
    assert finished(pool.watch("quick", ("ndcore:binary_band", (0,)), "other", "slot")).result
    assert sum(job.started is not None for job in long) == PER_VISITOR
    pool.gone.add("greedy")
    until(lambda: all(job.stopped for job in long))
    assert not pool.knows("long 0")


def test_a_call_that_cannot_be_sent_or_that_exits_does_not_hang(pool):
    assert finished(pool.watch(1, ("builtins:id", (lambda: 0,)), "a", "slot")).error
    assert "could not be computed" in finished(pool.watch(2, ("sys:exit", ()), "a", "slot")).error


def test_a_job_reports_its_progress_and_gives_what_the_library_does(pool):
    iris = nd.load_dataset("iris")
    args = ("logistic", iris.X, iris.y)
    job = finished(pool.watch(1, ("ndcore:cross_val_posteriors", args), "a", "slot"))
    assert job.progress == 1
    np.testing.assert_allclose(job.result.proba, nd.cross_val_posteriors(*args).proba)


def test_a_long_job_gives_way_and_is_killed_when_it_is_cancelled(pool, monkeypatch):
    worker = psutil.Process(finished(pool.watch("pid", ("os:getpid", ()), "a", "slot")).result)
    monkeypatch.setattr("pages.ui.jobs.pool.LONG_SECONDS", 0.05)
    job = endless(pool, "long", "a")
    until(lambda: worker.nice() >= 15)
    pool.leave(job, "a", "long")
    until(lambda: not worker.is_running())


def test_workers_run_nothing_from_the_current_folder_and_end_with_a_killed_server(tmp_path):
    (tmp_path / "server.py").write_text(SERVER)
    (folder := tmp_path / "downloads").mkdir()
    (folder / "random.py").write_text("raise SystemExit('The wrong module.')")
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, tmp_path / "server.py"]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=PIPE, stderr=PIPE) as server:
        try:
            assert psutil.Process(int(server.stdout.readline())).ppid() == server.pid
        finally:
            server.kill()
        # The output ends only when every process that inherited it has.
        assert server.communicate(timeout=60) == (b"", b"")


def test_the_cache_is_bounded_in_bytes_and_entries():
    cache = Cache(max_bytes=1000, max_entries=10)
    for key in range(50):
        cache.put(key, np.zeros(1), 1)
    assert [key for key in range(50) if cache.get(key) is not None] == list(range(40, 50))
    cache.put("large", "kept", 900)
    cache.put("too large", "dropped", 1001)
    assert (cache.get("large"), cache.get("too large"), cache.get(48)) == ("kept", None, None)


def test_a_job_that_outgrows_the_limit_is_stopped_and_the_pool_goes_on(pool, monkeypatch):
    monkeypatch.setenv("NDCORE_MEMORY_GB", "0.1")
    greedy = "import numpy, time; held = numpy.ones(60_000_000); time.sleep(600)"
    job = finished(pool.watch(1, ("timeit:timeit", (greedy,)), "a", "slot"))
    assert "more than the 100 MB" in job.error and not job.lost
    assert finished(pool.watch(2, ("ndcore:binary_band", (0,)), "a", "slot")).result == (0.5, 0.5)


def test_large_jobs_take_turns_while_small_ones_go_ahead(pool):
    call = ("time:sleep", (600,))
    large = [pool.watch(name, call, name, "slot", memory_limit()) for name in "abc"]
    until(lambda: large[1].started)
    finished(pool.watch("quick", ("ndcore:binary_band", (0,)), "d", "slot"))
    assert large[2].started is None
    pool.leave(large[0], "a", "slot")
    until(lambda: large[2].started)


def test_jobs_that_nobody_asked_for_run_one_at_a_time_at_the_lowest_priority_and_within_their_budget(pool):
    assert finished(pool.watch("nice", ("os:nice", (0,)), "a", "offer", 0, 60)).result == 19
    spinning = pool.watch("spin", ("timeit:timeit", ("while True: pass",)), "a", "offer", 0, 1)
    waiting = pool.watch("next", ("os:getpid", ()), "b", "offer", 0, 60)
    until(lambda: spinning.started)
    assert waiting.started is None
    assert "budget" in finished(spinning).error and finished(waiting).result


def test_a_job_that_somebody_then_asks_for_no_longer_waits(pool):
    pool.watch("first", ("time:sleep", (600,)), "a", "offer", 0, 60)
    pool.watch("second", ("os:nice", (0,)), "b", "offer", 0, 60)
    assert finished(pool.watch("second", ("os:nice", (0,)), "b", "testing")).result == os.nice(0)


def test_a_cancelled_job_leaves_no_temporary_file(pool):
    left = Path(finished(pool.watch(1, ("tempfile:mkstemp", ()), "a", "slot")).result[1])
    job = endless(pool, "long", "a")
    until(lambda: job.started)
    assert left.exists()
    pool.leave(job, "a", "long")
    until(lambda: not left.exists())
