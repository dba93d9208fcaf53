"""One core for each fit, since the folds already run side by side."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """BLAS has one thread count for the process: the first fit in lowers it and the last out restores it.

    OpenMP has one for each calling thread.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._fits = 0
        self._restore = ExitStack()
        self._pools: ThreadpoolController | None = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            pools = self._pools = self._pools or ThreadpoolController()
            if not self._fits:
                self._restore.enter_context(pools.select(user_api="blas").limit(limits=1))
            self._fits += 1
        try:
            with pools.select(user_api="openmp").limit(limits=1):
                yield
        finally:
            with self._lock:
                self._fits -= 1
                if not self._fits:
                    self._restore.close()


one_core = _SharedLimit()
