"""The mock device, from inside a process that runs on it."""
import ctypes
import importlib
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

from ._tools import AccordError, NotInstalledError

_UNKNOWN = 2**64 - 1


class _Control(ctypes.Structure):
    """The start of accord_mock_control in <accord/mock.h>, to which releases only append."""

    _fields_ = [("size", c_size_t),
                ("now_ns", CFUNCTYPE(c_uint64)),
                ("advance_ns", c_void_p),
                ("calls", CFUNCTYPE(c_uint64, c_char_p)),
                ("device_count", c_void_p),
                ("counter", c_void_p),
                ("arm_fault", CFUNCTYPE(c_int, c_char_p, c_char_p, c_size_t))]


class MockDevice:
    """PyOpenCL's `platform` for the mock, with a `context` and an in-order `queue` on its first device."""

    def __init__(self) -> None:
        try:
            opencl = importlib.import_module("pyopencl")
        except ImportError as error:
            raise NotInstalledError(f"{error}. Install PyOpenCL (Debian: apt-get install python3-pyopencl; "
                                    "elsewhere: pip install pyopencl).") from error
        mocks = [each for each in opencl.get_platforms() if "cl_accord_mock_control" in each.extensions]
        if not mocks:
            raise AccordError("this process is not on the mock device: start it with accord-mock")
        self.platform: Any = mocks[0]
        self.context: Any = opencl.Context(self.platform.get_devices()[:1])
        self.queue: Any = opencl.CommandQueue(self.context)
        # Looked up through PyOpenCL's own module, since its wheels bring a loader under another name.
        module = ctypes.CDLL(importlib.import_module("pyopencl._cl").__file__)
        look_up = module.clGetExtensionFunctionAddressForPlatform
        look_up.restype, look_up.argtypes = c_void_p, [c_void_p, c_char_p]
        entry = look_up(self.platform.int_ptr, b"clGetMockControlACCORD")
        self._control = CFUNCTYPE(POINTER(_Control))(entry)().contents

    @property
    def now_ns(self) -> int:
        """The virtual clock."""
        return int(self._control.now_ns())

    def calls(self, function: str | None = None) -> int:
        """How often an OpenCL function has been called, or any of them."""
        count = int(self._control.calls(None if function is None else function.encode()))
        if count == _UNKNOWN:
            raise AccordError(f"{function!r} is no OpenCL function")
        return count

    def arm_fault(self, spec: str) -> None:
        """Arms a fault, written as for accord-mock --fault. Its counting starts now."""
        reason = ctypes.create_string_buffer(1024)
        if self._control.arm_fault(spec.encode(), reason, len(reason)) != 0:
            raise AccordError(reason.value.decode(errors="replace"))
