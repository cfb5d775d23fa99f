"""The backends that work on this machine."""
import functools
import os

from . import _tools


def backends() -> list[str]:
    """The backends on which a device opens, GPUs first. They are values for ACCORD_BACKEND and check()."""
    return list(_names(frozenset(os.environ.items())))


@functools.lru_cache(maxsize=1)
def _names(environment: frozenset[tuple[str, str]]) -> list[str]:
    """Opening each driver is slow, so the answer stands until the environment changes."""
    done = _tools.run("accord-info", ["--names"])
    if done.returncode not in (0, 1):
        raise _tools.failure("accord-info", done)
    return done.stdout.split()
