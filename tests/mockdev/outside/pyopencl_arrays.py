"""PyOpenCL generates and runs its own kernels here: element-wise, reduction and scan."""
import numpy
import pyopencl
import pyopencl.array

context = pyopencl.create_some_context(interactive=False)
assert "Mock" in context.devices[0].platform.name
queue = pyopencl.CommandQueue(context)
host = numpy.random.default_rng(1).integers(0, 1000, 5000, dtype=numpy.int32)
device = pyopencl.array.to_device(queue, host)

assert ((2 * device + 1).get() == 2 * host + 1).all()
assert pyopencl.array.sum(device).get() == host.sum()
assert (pyopencl.array.cumsum(device).get() == host.cumsum()).all()
