import time

import numpy as np
import pytest

from pages.ui.jobs.pool import CORES, PER_VISITOR, Pool
from pages.ui.state.cache import Cache


@pytest.fixture
def pool():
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


def test_the_cache_is_bounded_in_bytes_and_entries():
    cache = Cache(max_bytes=1000, max_entries=10)
    for key in range(50):
        cache.put(key, np.zeros(1), 1)
    assert [key for key in range(50) if cache.get(key) is not None] == list(range(40, 50))
    cache.put("large", "kept", 900)
    cache.put("too large", "dropped", 1001)
    assert (cache.get("large"), cache.get("too large"), cache.get(48)) == ("kept", None, None)
