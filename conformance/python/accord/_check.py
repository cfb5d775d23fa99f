"""The conformance suite."""
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._tools import Surroundings, Word, Words, failure, flags, run_for_report


@dataclass(frozen=True)
class Result:
    """One run of a requirement's check."""

    interface: str
    verdict: str
    messages: tuple[str, ...]
    rerun: str
    evidence_lost: bool = False


@dataclass(frozen=True)
class Requirement:
    """A requirement, with the worst verdict of its results."""

    id: str
    level: str
    verdict: str
    statement: str
    results: tuple[Result, ...]


@dataclass(frozen=True)
class CheckReport:
    """What accord-check found. `json` is its whole report, and `output` is what it printed.

    `standing` is the verdict in words, such as "conformant, with 2 waivers".
    """

    conformant: bool
    returncode: int
    device_name: str
    interfaces: Mapping[str, str]
    problems: tuple[str, ...]
    requirements: Mapping[str, Requirement] = field(repr=False)
    output: str = field(repr=False)
    json: Mapping[str, Any] = field(repr=False)
    standing: str = ""
    waivers: int = 0

    @property
    def failures(self) -> list[Requirement]:
        """The requirements of any level whose check failed, crashed, timed out or lost its evidence."""
        return [each for each in self.requirements.values() if each.verdict in ("fail", "crash", "timeout")
                or any(result.evidence_lost for result in each.results)]


def _requirement(row: Mapping[str, Any]) -> Requirement:
    results = (Result(each["interface"], each["verdict"], tuple(each.get("messages", ())),
                      each.get("rerun", ""), each.get("evidence_lost", False)) for each in row["results"])
    return Requirement(row["id"], row["level"], row["verdict"], row["statement"], tuple(results))


def check(backend: Word | None = None, *, only: Words = (), require: Words = (), device: int | None = None,
          seed: int | None = None, strict: bool = False, full: bool = False, mock: bool = False,
          waivers: Word | None = None, options: Sequence[Word] = (), env: Mapping[str, str] | None = None,
          cwd: Word | None = None, timeout: float | None = None) -> CheckReport:
    """Runs accord-check on a backend's name or a library's path. A backend that fails is no exception.

    The keywords up to `waivers` are the flags of the same name, and `options` are further words for the tool.
    `env` adds to the environment. `timeout` limits the whole run, and raises subprocess.TimeoutExpired.
    """
    words = flags(backend=backend, only=only, require=require, device=device, seed=seed, strict=strict,
                  full=full, mock=mock, waivers=waivers)
    report, done = run_for_report("accord-check", [*words, *options], Surroundings(env, cwd, timeout))
    if report["conformant"] and done.returncode != 0:
        raise failure("accord-check", done)
    return CheckReport(conformant=report["conformant"], returncode=done.returncode,
                       device_name=report["backend"]["device_name"], interfaces=report["interfaces"],
                       problems=tuple(report["problems"]),
                       requirements={row["id"]: _requirement(row) for row in report["requirements"]},
                       output=done.stdout + done.stderr, json=report, standing=report.get("standing", ""),
                       waivers=sum(any(each["verdict"] == "waived" for each in row["results"])
                                   for row in report["requirements"]))
