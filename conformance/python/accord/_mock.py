"""The mock device."""
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._tools import AccordError, Surroundings, Word, Words, failure, flags, run_for_report


@dataclass(frozen=True)
class Finding:
    """Something that the mock saw the program do wrong. The level is "error" or "warning"."""

    id: str
    level: str
    message: str
    details: tuple[str, ...]
    cure: str
    count: int
    steps: tuple[Mapping[str, Any], ...] = field(default=(), repr=False, compare=False)

    def __str__(self) -> str:
        steps = (f"{step['role']:<6} {step['what']}  "
                 + ", from ".join(filter(None, (step["call"], step["origin"]))) for step in self.steps)
        return "\n  ".join(filter(None, (f"{self.id}  {self.message}", *steps, *self.details, self.cure)))


@dataclass(frozen=True)
class FaultUse:
    """The occasions that a fault matched, and how often it fired."""

    spec: str
    matches: int
    fired: int


@dataclass(frozen=True)
class MockReport:
    """What accord-mock found. `returncode` is the command's own, or minus the signal that ended it."""

    returncode: int
    findings: tuple[Finding, ...]
    faults: tuple[FaultUse, ...]
    virtual_time_ns: int
    replay: str
    devices: tuple[Mapping[str, int], ...] = field(repr=False)
    calls: Mapping[str, int] = field(repr=False)
    stdout: str = field(repr=False)
    stderr: str = field(repr=False)
    json: Mapping[str, Any] = field(repr=False)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "error"]

    @property
    def passed(self) -> bool:
        """The command succeeded, and no finding is an error."""
        return self.returncode == 0 and not self.errors


def mock(command: Sequence[Word], *, profile: Word | None = None, scenario: Word | None = None,
         schedule: str | None = None, seed: int | None = None, faults: Words = (), fail_on: Words = (),
         options: Sequence[Word] = (), env: Mapping[str, str] | None = None, cwd: Word | None = None,
         timeout: float | None = None) -> MockReport:
    """Runs a program with its arguments under accord-mock. A program that fails is no exception.

    The keywords up to `fail_on` are the tool's flags, and `options` are further words for it. `env` adds to
    the environment. `timeout` raises subprocess.TimeoutExpired.
    """
    if isinstance(command, (str, os.PathLike)):
        raise AccordError(f"the command must be a list of words, such as [{os.fspath(command)!r}]")
    words = flags(profile=profile, scenario=scenario, schedule=schedule, seed=seed, fault=faults,
                  fail_on=fail_on, quiet=True)
    report, done = run_for_report("accord-mock", [*words, *options, "--", *command],
                                  Surroundings(env, cwd, timeout))
    ending = report["command"]
    result = MockReport(
        returncode=-ending["signal"] or ending["exit_code"],
        findings=tuple(Finding(each["id"], each["level"], each["message"], tuple(each["details"]),
                               each["cure"], each["count"], tuple(each["steps"]))
                       for each in report["findings"]),
        faults=tuple(FaultUse(each["spec"], each["matches"], each["fired"]) for each in report["faults"]),
        virtual_time_ns=report["virtual_time_ns"], replay=report["replay"], devices=tuple(report["devices"]),
        calls=report["calls"], stdout=done.stdout, stderr=done.stderr, json=report)
    if result.passed and done.returncode != 0:
        raise failure("accord-mock", done)
    return result
