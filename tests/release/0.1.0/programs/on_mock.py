"""PyOpenCL tests on the mock device. Run them with: python3 -m pytest test_on_mock.py"""
import array

import pytest

from accord.device import MockDevice

cl = pytest.importorskip("pyopencl")


def test_a_kernel_runs(mock_device: MockDevice) -> None:
    values = array.array("i", [1, 2, 3])
    buffer = cl.Buffer(mock_device.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }"
    cl.Program(mock_device.context, source).build().twice(mock_device.queue, (3,), None, buffer)
    cl.enqueue_copy(mock_device.queue, values, buffer)
    assert list(values) == [2, 4, 6]


@pytest.mark.mock_device(profile="minimal", fail_on="leak")
def test_memory_runs_out(mock_device: MockDevice) -> None:
    mock_device.arm_fault("oom:persist")  # PyOpenCL tries a second time.
    with pytest.raises(cl.MemoryError):
        cl.Buffer(mock_device.context, cl.mem_flags.READ_WRITE, 1024)
