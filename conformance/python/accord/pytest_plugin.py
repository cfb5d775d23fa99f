"""The mock_device fixture.

The OpenCL loader picks its drivers once in a process, and the mock gives its verdict when the process ends.
So a test that uses the fixture runs in a pytest of its own under accord-mock, whose reports are passed on.
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ._mock import MockReport, mock
from ._tools import AccordError
from .device import MockDevice

# In the inner pytest: the file for its reports, and the name of its test within the test's file.
_REPORTS, _TEST = "ACCORD_PYTEST_REPORTS", "ACCORD_PYTEST_TEST"
_SETTINGS = ("profile", "scenario", "schedule", "seed", "faults", "fail_on", "options", "timeout", "expect")


@pytest.fixture
def mock_device(request: pytest.FixtureRequest) -> Iterator[MockDevice]:
    """A PyOpenCL context and queue on the mock device. The mock's errors fail the test."""
    if not request.config.pluginmanager.has_plugin("accord-inner"):
        raise AccordError("name mock_device as an argument of the test or of one of its fixtures")
    device = MockDevice()
    yield device
    device.queue = device.context = None  # pytest may keep the object to the end, which would be a leak.


def _name_in_file(item: pytest.Item) -> str:
    return item.nodeid.partition("::")[2]


class _Inner:
    def __init__(self, config: pytest.Config) -> None:
        # Taken out of the environment, so that a pytest which the test starts is an outer one.
        self.config, self.path, self.test = config, os.environ.pop(_REPORTS), os.environ.pop(_TEST)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if _name_in_file(item) == self.test]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        data = self.config.hook.pytest_report_to_serializable(config=self.config, report=report)
        with open(self.path, "a", encoding="utf-8") as file:
            print(json.dumps(data, default=str), file=file)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"mock_device({', '.join(_SETTINGS)}): settings of the mock device")
    if _REPORTS in os.environ:
        config.pluginmanager.register(_Inner(config), "accord-inner")


def _settings(item: pytest.Item) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for marker in reversed(list(item.iter_markers("mock_device"))):
        if unknown := [*marker.args, *(key for key in marker.kwargs if key not in _SETTINGS)]:
            raise AccordError(f"the mock_device marker takes the keywords {', '.join(_SETTINGS)}, "
                              f"not {unknown[0]!r}")
        settings.update(marker.kwargs)
    return settings


def _inner_command(item: pytest.Item) -> list[str]:
    config = item.config
    # The options that select tests have been applied already, and those in the ini file must not undo that.
    words = [sys.executable, "-m", "pytest", str(item.path), f"--rootdir={config.rootpath}",
             "-m", "", "-k", "", f"--import-mode={config.option.importmode}", f"--tb={config.option.tbstyle}"]
    if config.inipath:
        words += ["-c", str(config.inipath)]
    for plugin in config.option.plugins:
        words += ["-p", plugin]
    return words


def _objections(run: MockReport, expected: list[str]) -> list[str]:
    found = {each["id"] for first in run.json["findings"] for each in (first, *first.get("same_cause", ()))}
    return ([str(finding) for finding in run.errors if finding.id not in expected]
            + [f"the mock did not report {each}" for each in expected if each not in found])


def _failure(item: pytest.Item, text: str) -> pytest.TestReport:
    keywords = dict.fromkeys(item.keywords, 1)
    return pytest.TestReport(item.nodeid, item.location, keywords, "failed", text, "call")


def _is_whole(reports: list[pytest.TestReport]) -> bool:
    phases = [report.when for report in reports]
    ends = phases[:1] == ["setup"] and phases[-1] == "teardown"
    return ends and ("call" in phases or not reports[0].passed)


def _output(item: pytest.Item, run: MockReport) -> str:
    """The mock's replay line names this run's temporary folders, so pytest's own command takes its place."""
    lines = [line for line in (run.stdout + run.stderr).splitlines() if "replay: " not in line]
    return "\n".join([*lines, f"rerun: pytest {shlex.quote(item.config.cwd_relative_nodeid(item.nodeid))}"])


def _run_on_mock(item: pytest.Item) -> list[pytest.TestReport]:
    settings, config = _settings(item), item.config
    expected = settings.pop("expect", [])
    with tempfile.TemporaryDirectory(prefix="accord-") as folder:
        path = Path(folder, "reports")
        path.touch()
        # Its own cache and temporary folders, since pytest rewrites the one and prunes the other.
        own = ["-o", f"cache_dir={folder}/cache", f"--basetemp={folder}/tmp"]
        run = mock(_inner_command(item) + own, cwd=config.invocation_params.dir,
                   env={_REPORTS: str(path), _TEST: _name_in_file(item)}, **settings)
        # What follows the last newline was cut short.
        lines = path.read_text(encoding="utf-8").split("\n")[:-1]
    reports: list[pytest.TestReport] = [
        config.hook.pytest_report_from_serializable(config=config, data=json.loads(line)) for line in lines]
    for report in reports:
        report.nodeid, report.location = item.nodeid, item.location
        if isinstance(report.longrepr, list):  # A skip's reason is a tuple, which JSON lacks.
            report.longrepr = tuple(report.longrepr)

    failed = any(report.failed for report in reports)
    if not _is_whole(reports) or run.returncode != (1 if failed else 0):
        output = _output(item, run)
        return [_failure(item, f"the test's process ended with status {run.returncode}\n{output}")]
    # Neither a skip nor an expected failure can be trusted without the record.
    if lost := [str(finding) for finding in run.errors if finding.id == "RECORD-INCOMPLETE"]:
        return [_failure(item, "\n".join(lost))]
    objections = "\n".join(_objections(run, [expected] if isinstance(expected, str) else expected))
    for report in reports:
        if objections and report.failed:
            report.sections.append(("accord-mock", objections))
        elif objections and report.when == "call" and report.passed:
            report.outcome, report.longrepr = "failed", objections
    return reports


def pytest_runtest_protocol(item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
    inner = item.config.pluginmanager.has_plugin("accord-inner")
    if inner or "mock_device" not in getattr(item, "fixturenames", ()) or item.config.option.setuponly:
        return None
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    try:
        reports = _run_on_mock(item)
    except (AccordError, OSError, subprocess.TimeoutExpired) as error:
        reports = [_failure(item, str(error))]
    # The test before this one left up the fixtures that the two share, and the next test may need them gone.
    ending = pytest.CallInfo.from_call(lambda: item.session._setupstate.teardown_exact(nextitem), "teardown")
    if ending.excinfo or reports[-1].when != "teardown":
        reports.append(pytest.TestReport.from_item_and_call(item, ending))
    for report in reports:
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True
