"""Two races, and then threads that make calls while another holds the interpreter's lock."""
import threading

import numpy as np
import pyopencl as cl

context = cl.create_some_context(False)
up, down = cl.CommandQueue(context), cl.CommandQueue(context)
source, target = np.ones(64, "f4"), np.zeros(64, "f4")
first, second = (cl.Buffer(context, cl.mem_flags.READ_WRITE, 256) for _ in range(2))


def race(buffer):
    pending = cl.enqueue_copy(up, buffer, source, is_blocking=False)  # upload
    cl.enqueue_copy(down, target, buffer)  # download
    pending.wait()


def work():
    queue, own = cl.CommandQueue(context), cl.Buffer(context, cl.mem_flags.READ_WRITE, 256)
    for _ in range(200):
        cl.enqueue_copy(queue, own, source)


race(first)
race(second)  # again
threads = [threading.Thread(target=work) for _ in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
