"""Accord's backends, conformance suite and mock OpenCL device."""
from ._backends import backends
from ._check import CheckReport, Requirement, Result, check
from ._mock import FaultUse, Finding, MockReport, mock
from ._tools import AccordError, NotInstalledError

__all__ = ["AccordError", "CheckReport", "FaultUse", "Finding", "MockReport", "NotInstalledError",
           "Requirement", "Result", "backends", "check", "mock"]


def __getattr__(name: str) -> str:
    """Each backend that works here is an attribute, whose value is its name."""
    # Tools probe modules for all sorts of names, which must not start a driver.
    if not name.startswith("opencl_"):
        raise AttributeError(f"module 'accord' has no attribute {name!r}")
    names = backends()
    if name not in names:
        raise AttributeError(f"no backend {name!r} works here; those that do: {', '.join(names) or 'none'}")
    return name


def __dir__() -> list[str]:
    try:
        return [*globals(), *backends()]
    except AccordError:
        return list(globals())
