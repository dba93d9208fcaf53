"""One cache for all visitors, bounded in bytes. Keys hold a full hash of any uploaded content."""

import pickle
import threading
from collections.abc import Callable, Collection, Hashable
from typing import Any, TypeVar
from weakref import WeakSet

from cachetools import LRUCache

T = TypeVar("T")


class Cache:
    def __init__(self, max_bytes: int, max_entries: int) -> None:
        least = max_bytes // max_entries
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(max_bytes, lambda e: max(e[1], least))
        self._lock = threading.Lock()
        _CACHES.add(self)

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: Any, size: int) -> None:
        with self._lock:
            if size <= self._entries.maxsize:
                self._entries[key] = value, size

    def forget(self, digests: Collection[str]) -> None:
        with self._lock:
            for key in [key for key in self._entries if any(digest in repr(key) for digest in digests)]:
                del self._entries[key]


_CACHES = WeakSet[Cache]()

DERIVED = Cache(max_bytes=300 << 20, max_entries=300)
# Every typed β makes a new scene. Kept apart, they fill up early and displace nothing else.
SCENES = Cache(max_bytes=32 << 20, max_entries=120)


def forget_everywhere(digests: Collection[str]) -> None:
    """Drop all that was computed from the files with these hashes."""
    for cache in list(_CACHES):
        cache.forget(digests)


def size_of(value: object) -> int:
    """Roughly its bytes in memory. Arrays are measured without a copy."""
    buffers: list[pickle.PickleBuffer] = []
    size = len(pickle.dumps(value, protocol=5, buffer_callback=buffers.append))
    return size + sum(memoryview(buffer).nbytes for buffer in buffers)


def cached(key: Hashable, compute: Callable[[], T], cache: Cache = DERIVED) -> T:
    """What ``compute`` gives, remembered under ``key``. For quick work; training goes to ``background``."""
    held: tuple[T] | None = cache.get(key)  # In a tuple, so that None is a result too.
    if held is None:
        held = (compute(),)
        cache.put(key, held, size_of(held))
    return held[0]
