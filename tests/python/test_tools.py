"""The package against the real tools. CMakeLists.txt sets the variables that these tests read."""
import ctypes.util
import importlib.metadata
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import accord

SOURCE = Path(__file__).parents[2]
BIN = Path(os.environ["TOOLS_FOLDER"])
BROKEN_BACKEND = os.environ["BROKEN_BACKEND"]


def python(code, **env):
    return subprocess.run([sys.executable, "-c", code], env={**os.environ, **env}, text=True,
                          capture_output=True)


def test_backends_are_attributes():
    assert accord.opencl_cpu_pocl == "opencl_cpu_pocl"
    assert "opencl_cpu_pocl" in accord.backends() and "opencl_cpu_pocl" in dir(accord)
    with pytest.raises(AttributeError, match="those that do: .*opencl_cpu_pocl"):
        accord.opencl_gpu_absent
    assert not hasattr(accord, "anything_else")


def test_no_driver_gives_no_backends(monkeypatch, tmp_path):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    assert accord.backends() == []


def test_a_conformant_backend():
    report = accord.check(accord.opencl_cpu_pocl, only="MEMSET-FILLS-BYTES", strict=True, seed=0)
    assert (report.conformant, report.returncode, report.failures) == (True, 0, [])
    assert report.requirements["MEMSET-FILLS-BYTES"].verdict == "pass"
    assert report.interfaces["offload"] == "conformant"
    assert report.json["run"]["seed"] == 0 and report.json["run"]["strict"]


def test_a_failing_backend_is_a_report():
    report = accord.check(Path(BROKEN_BACKEND), only=["MEMSET-FILLS-BYTES"],
                          env={"ACCORD_BACKEND": "opencl_cpu_pocl"})
    assert (report.conformant, report.returncode) == (False, 1)
    (failure,) = report.failures
    assert (failure.id, failure.level) == ("MEMSET-FILLS-BYTES", "required")
    assert any(result.messages and result.rerun for result in failure.results)


def test_waivers_are_part_of_the_standing():
    report = accord.check(Path(BROKEN_BACKEND), only="MEMSET-FILLS-BYTES",
                          waivers=SOURCE / "docs/examples/waivers.toml")
    assert (report.conformant, report.waivers, report.standing) == (True, 1, "conformant, with 1 waiver")


def prefix_with_damaged_mock(folder, damage):
    """A prefix whose accord-mock runs a shell command on its report, which is $report, when it has ended."""
    (folder / "bin").mkdir()
    (folder / "lib").symlink_to(BIN.parent / "lib")
    shutil.copy(BIN / "accord-check", folder / "bin")
    script = folder / "bin/accord-mock"
    script.write_text(f"""#!/bin/sh
'{BIN}/accord-mock' "$@"; status=$?
for word; do [ "$before" = --json ] && report=$word; before=$word; done
case "$*" in *Probe*|--list-profiles) ;; *) {damage} ;; esac
exit $status
""")
    script.chmod(0o755)
    return str(folder)


@pytest.mark.parametrize("damage", ['rm "$report"', 'truncate -s 100 "$report"', "status=2"])
def test_lost_evidence_never_passes(monkeypatch, tmp_path, damage):
    monkeypatch.setenv("ACCORD_PREFIX", prefix_with_damaged_mock(tmp_path, damage))
    with pytest.raises(accord.AccordError, match="accord-mock"):
        accord.mock([BIN / "accord-info"])
    report = accord.check(only="VIEW-OF-NULL", mock=True, options=["--profile=h100", "--schedule=lazy"])
    assert (report.conformant, report.returncode, report.standing) == (False, 4, "undecided")
    assert [each.id for each in report.failures] == ["VIEW-OF-NULL"]


def test_the_mock_reports_and_passes_words_unchanged():
    code = "import accord, sys; print(*accord.backends(), sys.argv[1]); sys.exit(2)"
    report = accord.mock([sys.executable, "-c", code, "a 'b' $c"], profile="minimal", faults="oom:nth=9")
    assert report.stdout == "opencl_gpu_mock a 'b' $c\n"
    assert (report.returncode, report.passed) == (2, False)
    assert [finding.id for finding in report.errors] == ["FAULT-NEVER-FIRED"]
    assert report.faults == (accord.FaultUse("oom:nth=9", 0, 0),)
    assert report.calls["clCreateContext"] > 0
    assert accord.mock([BIN / "accord-info"]).passed
    assert accord.mock(["sh", "-c", "kill -TERM $$"]).returncode == -15


@pytest.mark.parametrize("call, message", [
    (lambda: accord.check("opencl_gpu_absent"), "opencl_cpu_pocl"),
    (lambda: accord.check(""), "backend is empty"),
    (lambda: accord.mock(["true"], schedule="--quiet"), "schedule"),
    (lambda: accord.mock(["no-such-program"]), "no-such-program"),
    (lambda: accord.mock("true"), "list of words"),
])
def test_bad_input_is_an_error(call, message):
    with pytest.raises(accord.AccordError, match=message):
        call()


def test_a_timeout_ends_the_command():
    with pytest.raises(subprocess.TimeoutExpired):
        accord.mock(["sleep", "3600"], timeout=0.2)


def test_what_is_missing_comes_with_its_cure(monkeypatch, tmp_path):
    monkeypatch.setenv("ACCORD_PREFIX", str(tmp_path))
    with pytest.raises(accord.NotInstalledError, match="accord-info is not in .*cmake --install"):
        accord.backends()
    assert "backends" in dir(accord)
    (tmp_path / "bin").mkdir()
    shutil.copy(BIN / "accord-info", tmp_path / "bin")
    if ctypes.util.find_library("accord"):
        pytest.skip("the system has a libaccord, so it cannot go missing")
    with pytest.raises(accord.NotInstalledError, match="libaccord.so.*LD_LIBRARY_PATH"):
        accord.backends()


def test_the_wheel_finds_the_tools_on_path(tmp_path):
    project = shutil.copytree(SOURCE / "conformance/python", tmp_path / "project")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", project], check=True)
    site = tmp_path / "site"
    version_in_cmake = importlib.metadata.version("accord")
    with zipfile.ZipFile(project / f"dist/accord-{version_in_cmake}-py3-none-any.whl") as wheel:
        wheel.extractall(site)
    assert (site / "accord/py.typed").exists()
    assert "accord.pytest_plugin" in next(site.glob("*/entry_points.txt")).read_text()
    code = "import accord; print(accord.opencl_cpu_pocl)"
    assert python(code, PYTHONPATH=str(site), PATH=str(BIN)).stdout == "opencl_cpu_pocl\n"
    assert "accord-info is not on PATH" in python(code, PYTHONPATH=str(site), PATH=str(site)).stderr
