"""Finds and runs Accord's programs. No driver is ever loaded into the caller's process."""
import json
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Word = str | os.PathLike[str]
Words = str | Iterable[str]

_REPORT_FORMAT = 1
_INSTALL = ("Install Accord (cmake -S . -B build && cmake --build build && cmake --install build --prefix "
            "PREFIX), and set ACCORD_PREFIX=PREFIX or put PREFIX/bin on PATH.")


class AccordError(RuntimeError):
    """A tool refused its input, or ended without a whole report."""


class NotInstalledError(AccordError):
    """A native program or library is missing. The message says how to get it."""


@dataclass(frozen=True)
class Surroundings:
    """How to start a tool: variables to add, the working folder, and the most seconds to wait."""

    env: Mapping[str, str] | None = None
    cwd: Word | None = None
    timeout: float | None = None


def find(tool: str) -> str:
    record = Path(__file__).with_name("tools.txt")
    if prefix := os.environ.get("ACCORD_PREFIX"):
        folder, place = os.path.expanduser(f"{prefix}/bin"), f"in {prefix}/bin, where ACCORD_PREFIX points"
    elif record.exists():
        folder = os.path.normpath(record.resolve().parent / record.read_text())
        place = f"in {folder}, beside this package"
    else:
        folder, place = None, "on PATH"
    # which() would split a search path at colons, but takes a file's path as it is.
    found = shutil.which(os.path.join(folder, tool) if folder else tool)
    if found is None:
        raise NotInstalledError(f"{tool} is not {place}. {_INSTALL}")
    return os.path.abspath(found)


def flags(**values: Word | Words | float | None) -> list[str]:
    """Command-line options. None and False are left out, and each item of a list repeats its flag."""
    words = []
    for name, value in values.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            for item in [value] if isinstance(value, str) or not isinstance(value, Iterable) else value:
                text = os.fspath(item) if isinstance(item, os.PathLike) else str(item)
                if not text:
                    raise AccordError(f"{name} is empty")
                words.append(f"{flag}={text}")
    return words


def run(tool: str, words: Sequence[Word],
        surroundings: Surroundings = Surroundings()) -> subprocess.CompletedProcess[str]:
    command = [find(tool), *words]
    # A group of its own, so that a timeout or an interrupt also ends what the tool has started.
    with subprocess.Popen(command, env={**os.environ, **(surroundings.env or {})}, cwd=surroundings.cwd,
                          errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            stdout, stderr = process.communicate(timeout=surroundings.timeout)
        except BaseException:
            _end_group(process)
            raise
    if process.returncode == 127 and stderr.startswith(f"{command[0]}: error while loading shared libraries"):
        cure = f"Install that library, or add its folder to LD_LIBRARY_PATH. {_INSTALL}"
        if "libOpenCL" in stderr:
            cure = "Install the OpenCL loader (Debian: apt-get install ocl-icd-libopencl1)."
        raise NotInstalledError(f"{stderr.strip()}. {cure}")
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def _end_group(process: subprocess.Popen[str]) -> None:
    """Gives the tool a moment to remove its files."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        try:
            os.killpg(process.pid, number)
            process.wait(timeout=2)
        except (ProcessLookupError, subprocess.TimeoutExpired):
            continue


def failure(tool: str, done: subprocess.CompletedProcess[str]) -> AccordError:
    return AccordError(done.stderr.strip() or f"{tool} ended with status {done.returncode}")


def run_for_report(tool: str, words: Sequence[Word],
                   surroundings: Surroundings) -> tuple[dict[str, Any], subprocess.CompletedProcess[str]]:
    with tempfile.TemporaryDirectory(prefix="accord-") as folder:
        path = Path(folder, "report.json")
        done = run(tool, ["--json", path, *words], surroundings)
        if not path.exists():
            raise failure(tool, done)
        try:
            report: dict[str, Any] = json.loads(path.read_bytes())
        except ValueError as error:
            raise AccordError(f"the report of {tool} is cut short: {failure(tool, done)}") from error
    if report.get("format") != _REPORT_FORMAT:
        raise AccordError(f"{tool} writes format {report.get('format')}, and this package reads format "
                          f"{_REPORT_FORMAT}: install both from one release")
    return report, done
