"""A study's folds on a Dask cluster, whose workers must run the same software as this process.

Dask is sent only text, bytes and built-in functions. Any Python can read those, so the scheduler needs no
ndcore, and a worker with the wrong software gives an error instead of failing to read its task.
"""

import pickle
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import Any

from ndcore.study.checkpoints import software
from ndcore.study.protocol import score_fold

CLUSTER: ContextVar[Any] = ContextVar("cluster", default=None)
_ON_WORKER = "__import__('pkgutil').resolve_name('ndcore.study.cluster').{}(*args)"
_FIX = "Install the same versions on every worker, and restart the workers."


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Within this block, folds run on the workers of the Dask scheduler at ``address``."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("A scheduler needs Dask. Install it with: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError):
        raise ValueError(f"No Dask scheduler answers at {address}. Start one: `dask scheduler`.") from None
    with closing(client):
        if not client.nthreads():
            raise ValueError(f"The scheduler has no workers. Start some with `dask worker {address}`.")
        _check_workers(client)
        token = CLUSTER.set(client)
        try:
            yield
        finally:
            CLUSTER.reset(token)


def cluster_folds(client: Any, tasks: dict[str, tuple[Any, ...]]) -> Generator[tuple[str, Any], None, None]:
    """Each task's key and its ``score_fold``, as they finish."""
    from distributed import KilledWorker, as_completed

    # A table goes to the cluster once, however many folds use it.
    parts = {id(part): part for task in tasks.values() for part in task}
    sent = {at: client.submit(bytes, pickle.dumps(part), pure=False) for at, part in parts.items()}
    call, keys = _ON_WORKER.format("score_pickled"), {}
    for key, task in tasks.items():
        args = [software(), *(sent[id(part)] for part in task)]
        keys[client.submit(eval, call, {"args": args}, pure=False)] = key
    try:
        for future in as_completed(keys, loop=client.loop):
            yield keys[future], future.result()
    except (CancelledError, KilledWorker):
        raise ValueError(
            "The cluster lost its scheduler or several workers. Check it, and run again."
        ) from None
    except Exception:
        _check_workers(client)  # One may have joined since the start.
        raise


def score_pickled(expected: dict[str, str], *task: bytes) -> dict[str, Any]:
    check_software(expected)
    return score_fold(*map(pickle.loads, task))


def check_software(expected: dict[str, str]) -> None:
    """On a worker, refuse to compute for a study that runs other software."""
    own = software()
    if other := [
        f"{name} {own.get(name)}, not {its}" for name, its in expected.items() if own.get(name) != its
    ]:
        raise ValueError(f"A worker has {'; '.join(other)}. {_FIX}")


def _check_workers(client: Any) -> None:
    answers = client.run(eval, _ON_WORKER.format("check_software"), {"args": [software()]}, on_error="return")
    for worker, error in answers.items():
        if isinstance(error, ValueError):
            raise ValueError(str(error).replace("A worker", f"The worker at {worker}"))
        if error:
            raise ValueError(f"The worker at {worker} cannot load this version of ndcore ({error}). {_FIX}")
