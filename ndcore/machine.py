"""What one job may take of this machine, and amounts of time and memory in words."""

import math
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

CORES = os.cpu_count() or 1
_SHARE_OF_MEMORY, _GB = 0.25, 10**9


def setting(name: str, default: float) -> float:
    """The number in an environment variable, if it is set."""
    with suppress(ValueError):
        if 0 <= (value := float(os.environ.get(name) or default)) < math.inf:
            return value
    raise ValueError(f"{name} must be a number from 0 up, not {os.environ[name]!r}.")


@cache
def _installed_memory() -> int:
    import psutil

    with suppress(OSError, ValueError):  # A container may be allowed less than its host has.
        return min(int(Path("/sys/fs/cgroup/memory.max").read_text()), psutil.virtual_memory().total)
    return int(psutil.virtual_memory().total)


def memory_limit() -> int:
    """The bytes that a job of the dashboard, or a command, may add to those of an idle process."""
    return int(setting("NDCORE_MEMORY_GB", _SHARE_OF_MEMORY * _installed_memory() / _GB) * _GB)


def say_bytes(size: float) -> str:
    """
    >>> say_bytes(2.46e9), say_bytes(3e7)
    ('2.5 GB', '30 MB')
    """
    return f"{size / _GB:,.1f} GB" if size >= _GB else f"{size / 1e6:.0f} MB"


def say_too_large(what: str, size: float) -> str:
    return (
        f"{what} would need roughly {say_bytes(size)} of memory, and a job may take "
        f"{say_bytes(memory_limit())} on this machine."
    )


def say_outgrown() -> str:
    return (
        f"This was stopped because it took more than the {say_bytes(memory_limit())} of memory that a job "
        "may take on this machine."
    )


def say_duration(seconds: float) -> str:
    """A rough time.

    >>> say_duration(3), say_duration(42), say_duration(200), say_duration(9000)
    ('5 seconds', '45 seconds', '3 minutes', '2 hours')
    """
    if seconds < 90:
        return f"{5 * max(math.ceil(seconds / 5), 1)} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.0f} hours"


def say_time_left(share: float, reached_after: float, since: float = 0.0) -> str:
    """How long the rest takes, if this ``share`` was done after that many seconds, and more have passed."""
    return f"about {say_duration(reached_after * (1 - share) / share - since)} left"
