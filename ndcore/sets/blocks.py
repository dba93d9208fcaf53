"""Work on a table a block of rows at a time: bounded memory, warm caches and every core."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_CELLS = 1 << 17
_THREADS = min(os.cpu_count() or 1, 8)


def map_blocks(work: Callable[[slice], T], shape: tuple[int, ...]) -> Iterator[T]:
    """``work`` on each block of rows of a table of this shape, in order."""
    n, k = shape
    count = -(-n // max(_CELLS // k, 256))
    if count <= 1:
        yield work(slice(0, n))
        return
    count += -count % _THREADS
    step = -(-n // count)
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from pool.map(work, [slice(start, start + step) for start in range(0, n, step)])
