"""The mock_device fixture, as a user's own pytest run sees it."""
import subprocess
import sys
from xml.etree import ElementTree

import pytest

CASES = '''
import os
import pytest
import accord

@pytest.fixture(scope="module")
def shared():
    yield

def test_ordinary(shared):
    assert "ACCORD_MOCK_RUN" not in os.environ

@pytest.mark.parametrize("word", ["a::b [c]"])
@pytest.mark.mock_device(profile="minimal", faults="oom", expect="FAULT-NEVER-FIRED")
def test_expected(mock_device, word):
    assert "Minimal" in mock_device.queue.device.name
    before = mock_device.now_ns, mock_device.calls("clFinish")
    mock_device.queue.finish()
    assert mock_device.now_ns > before[0] and mock_device.calls("clFinish") == before[1] + 1
    with pytest.raises(accord.AccordError, match="clNothing"):
        mock_device.calls("clNothing")
    with pytest.raises(accord.AccordError, match="omm"):
        mock_device.arm_fault("omm")

def test_finding(mock_device):
    import pyopencl as cl
    with pytest.raises(cl.Error):
        cl.enqueue_marker(mock_device.queue, wait_for=[cl.UserEvent(mock_device.context)]).wait()

@pytest.mark.mock_device(expect=["LEAK"])
def test_assertion(mock_device):
    assert 1 + 1 == 3

def test_crash(mock_device):
    os._exit(7)

@pytest.mark.skip(reason="not today")
def test_skip(mock_device):
    pass

@pytest.mark.mock_device(profil="minimal")
def test_keyword(mock_device):
    pass

@pytest.mark.mock_device(profile="absent")
def test_profile(mock_device):
    pass
'''


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    (folder / "test_a.py").write_text(CASES)
    (folder / "test_b.py").write_text("def test_next_file(): assert __name__ == 'test_b'")
    subprocess.run([sys.executable, "-m", "pytest", "--strict-markers", "--junitxml=report.xml"], cwd=folder)
    return {case.get("name"): " ".join(f"{child.tag}: {child.text}" for child in case) or "passed"
            for case in ElementTree.parse(folder / "report.xml").iter("testcase")}


@pytest.mark.parametrize("name, kind, text", [
    ("test_ordinary", "passed", ""),
    ("test_expected[a::b [c]]", "passed", ""),
    ("test_finding", "failure", "WAIT-NEVER-ENDS"),
    ("test_finding", "failure", "clWaitForEvents, from test_finding (test_a.py:"),
    ("test_assertion", "failure", "assert 1 + 1 == 3"),
    ("test_crash", "failure", "ended with status 7"),
    ("test_crash", "failure", "rerun: pytest test_a.py::test_crash"),
    ("test_skip", "skipped", "not today"),
    ("test_keyword", "failure", "not 'profil'"),
    ("test_profile", "failure", "absent"),
    ("test_next_file", "passed", ""),
])
def test_outcome(outcomes, name, kind, text):
    assert outcomes[name].startswith(kind) and text in outcomes[name]
    assert "--basetemp" not in outcomes[name]
