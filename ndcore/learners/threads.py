"""One core for each fit, since the folds already run side by side."""

import sys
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
        self._fits = self._modules = 0
        self._restore = ExitStack()
        self._pools: ThreadpoolController | None = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            # A saved model may have answered before the libraries that train were loaded.
            if self._pools is None or (not self._fits and self._modules != len(sys.modules)):
                self._pools, self._modules = ThreadpoolController(), len(sys.modules)
            pools = self._pools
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
