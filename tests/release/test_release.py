"""What worked with a release must work today. A release's folder is written once, by that release.

0.1.0 is the commit 572d209.
"""
import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

CMAKE = Path(os.environ["CMAKE"])
RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


def run(*words, status=0, **options):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def files(release, pattern):
    found = sorted(release.glob(pattern))
    assert found
    return found


def leaves(value, path=""):
    """Each plain value of nested tables and lists, with its keys."""
    if isinstance(value, dict):
        return [leaf for key, item in value.items() for leaf in leaves(item, f"{path}.{key}")]
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item, f"{path}[]")]
    return [(path, value)]


def keys_lost(stored, today):
    """The keys that today's report lacks, or gives another type. Those of `calls` name a run's calls."""
    def shape(report):
        return {(path, type(value)) for path, value in leaves(json.loads(report.read_text()))
                if not path.startswith(".calls.")}
    return shape(stored) - shape(today)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run(CMAKE, "--install", os.environ["BUILD_FOLDER"], "--prefix", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder / "bin"), prepend=os.pathsep)
        patch.setenv("PYTHONPATH", str(next(folder.rglob("dist-packages"))))
        patch.setenv("ACCORD_CACHE", "off")
        yield folder


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request, prefix):
    return request.param


@pytest.fixture(scope="module")
def programs(release, prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    run(CMAKE, "-G", "Ninja", "-S", release / "programs", "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_C_FLAGS=-g")
    run(CMAKE, "--build", folder)
    return folder


def test_libraries_keep_their_sonames_and_symbols(release, prefix):
    for listed in files(release, "symbols/*.txt"):
        (library,) = prefix.rglob(listed.stem)
        exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
        assert set(listed.read_text().split()) <= set(exported), listed.stem


def test_tools_keep_their_flags(release):
    for listed in files(release, "flags/*.txt"):
        offered = re.findall(r"--[a-z-]+", run(*listed.stem.split("."), "--help"))
        assert set(listed.read_text().split()) <= set(offered), listed.stem


def test_the_library_keeps_its_settings(release):
    offered = re.findall(r"^\| `(\w+)`", run("accord-info", "--settings"), re.MULTILINE)
    assert set((release / "settings.txt").read_text().split()) <= set(offered)


def test_requirements_keep_their_ids(release):
    offered = [line.split()[0] for line in run("accord-check", "--list").splitlines()]
    assert set((release / "requirements.txt").read_text().split()) <= set(offered)


def test_suppressions_may_name_every_finding(release, tmp_path):
    ids = (release / "findings.txt").read_text().split()
    suppressions = tmp_path / "all.toml"
    suppressions.write_text("".join(f'[[suppress]]\nid = "{id}"\nreason = "Known."\n' for id in ids))
    run("accord-mock", "--suppressions", suppressions, "--", "clinfo", "--list")


def test_python_keeps_its_names_and_parameters(release):
    run(sys.executable, Path(__file__).with_name("python_names.py"), release / "python.txt")


def test_programs_build_and_pass(release, programs):
    run(CMAKE.with_name("ctest"), "--test-dir", programs, "--output-on-failure", "--no-tests=error")
    run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", release / "programs/on_mock.py",
        env={**os.environ, "PYOPENCL_NO_CACHE": "1"})


def test_scenarios_keep_every_value(release):
    for scenario in files(release, "scenarios/*.toml"):
        today = tomllib.loads(run("accord-mock", "--scenario", scenario, "--print-scenario"))
        assert set(leaves(tomllib.loads(scenario.read_text()))) <= set(leaves(today)), scenario.name
        assert scenario.stem in run("accord-mock", "--list-profiles").split()


def test_suppressions_open_and_match(release, programs):
    race = programs / "missing_wait"
    for suppressions in files(release, "stored/*.suppressions.toml"):
        matches = suppressions.name.startswith("race.")
        run("accord-mock", "--suppressions", suppressions, "--", race, status=0 if matches else 3)


def test_waivers_waive(release, programs):
    check = ["accord-check", "--backend", programs / "libbroken.so", "--only", "MEMSET-FILLS-BYTES"]
    run(*check, status=1)
    assert "writes only zeros" in run(*check, "--waivers", release / "stored/waivers.toml")


def test_a_stored_report_opens_whole(release):
    stored = release / "stored/check.json"
    rows = {line.split("|")[1].strip(): line for line in run("accord-check", "compare", "--all", stored)
            .splitlines() if line.startswith("|")}
    report = json.loads(stored.read_text())
    for interface, verdict in report["interfaces"].items():
        assert rows[interface].split("|")[3].strip() == verdict
    for requirement in report["requirements"]:
        shown = {"pass": "yes", "fail": "no"} if requirement["level"] == "observed" else {}
        assert shown.get(requirement["verdict"], requirement["verdict"]) in rows[requirement["id"]]


def test_reports_keep_their_keys(release, programs, tmp_path):
    report = tmp_path / "report.json"
    run("accord-mock", "--fault", "stall", "--json", report, "--", programs / "missing_wait", status=3)
    assert not keys_lost(release / "stored/mock.json", report)
    run("accord-check", "--backend", programs / "libbroken.so", "--json", report,
        "--only", "MEMSET-FILLS-BYTES,NEW-MEMORY-IS-ZERO,EXPORTS-COMPLETE", status=1)
    assert not keys_lost(release / "stored/check.json", report)
    run("accord-bench", "--backend", "opencl_cpu_pocl", "--only", "cold/4x4x4", "--products", "64",
        "--warm-up", "0", "--rounds", "1", "--json", report)
    assert not keys_lost(release / "stored/bench.json", report)
