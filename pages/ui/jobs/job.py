"""One slow call, and who waits for it."""

import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

Call = tuple[str, tuple[Any, ...]]


@dataclass(eq=False)
class Job:
    """``watchers`` has a (visitor, slot) pair for each place that waits for the result.

    ``memory`` is an estimate in bytes. A job that nobody asked for has an ``allowance`` in seconds of one
    core. ``progress`` was ``reached`` that many seconds after the start. ``lost`` says that its worker died,
    which another try may not repeat.
    """

    key: Hashable
    call: Call | None = None
    memory: float = 0
    allowance: float | None = None
    watchers: set[tuple[str, str]] = field(default_factory=set)
    done: threading.Event = field(default_factory=threading.Event)
    progress: float = 0.0
    reached: float = 0.0
    created: float = field(default_factory=time.monotonic)
    started: float | None = None
    result: Any = None
    error: str | None = None
    stopped: bool = False
    lost: bool = False
