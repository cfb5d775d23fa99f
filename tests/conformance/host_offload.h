/* A correct, synchronous offload backend in host memory, written as inline functions with handle types of its
 * own, as CP2K's CUDA wrappers are. */
#ifndef HOST_OFFLOAD_H
#define HOST_OFFLOAD_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef HOST_FUNCTION
#define HOST_FUNCTION static inline
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef struct host_stream* offloadStream_t;
typedef struct host_event* offloadEvent_t;

static inline void* host_allocate(size_t size) {
  void* memory = size < ((size_t)1 << 40) ? malloc(size + 1) : NULL;
  if (memory) return memory;
  fprintf(stderr, "no room for %zu bytes\n", size);
  abort();
}

static inline void host_copy(void* to, const void* from, size_t size) {
  if (size > 0) memcpy(to, from, size);
}

static inline void host_fill(void* to, int value, size_t size) {
  if (size > 0) memset(to, value, size);
}

/* clang-format off */
HOST_FUNCTION const char* offloadGetErrorName(int error) { return error == 0 ? "success" : "failure"; }
HOST_FUNCTION int offloadGetLastError(void) { return 0; }
HOST_FUNCTION void offloadStreamCreate(offloadStream_t* stream) { *stream = host_allocate(1); }
HOST_FUNCTION void offloadStreamDestroy(offloadStream_t stream) { free(stream); }
HOST_FUNCTION void offloadStreamSynchronize(offloadStream_t stream) {}
HOST_FUNCTION void offloadStreamWaitEvent(offloadStream_t stream, offloadEvent_t event) {}
HOST_FUNCTION void offloadEventCreate(offloadEvent_t* event) { *event = host_allocate(1); }
HOST_FUNCTION void offloadEventDestroy(offloadEvent_t event) { free(event); }
HOST_FUNCTION void offloadEventRecord(offloadEvent_t event, offloadStream_t stream) {}
HOST_FUNCTION void offloadEventSynchronize(offloadEvent_t event) {}
HOST_FUNCTION bool offloadEventQuery(offloadEvent_t event) { return true; }
HOST_FUNCTION void offloadMalloc(void** ptr, size_t size) { *ptr = host_allocate(size); }
HOST_FUNCTION void offloadFree(void* ptr) { free(ptr); }
HOST_FUNCTION void offloadMallocHost(void** ptr, size_t size) { *ptr = host_allocate(size); }
HOST_FUNCTION void offloadFreeHost(void* ptr) { free(ptr); }
HOST_FUNCTION void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, offloadStream_t stream) { host_copy(to, from, size); }
HOST_FUNCTION void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, offloadStream_t stream) { host_copy(to, from, size); }
HOST_FUNCTION void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, offloadStream_t stream) { host_copy(to, from, size); }
HOST_FUNCTION void offloadMemcpyHtoD(void* to, const void* from, size_t size) { host_copy(to, from, size); }
HOST_FUNCTION void offloadMemcpyDtoH(void* to, const void* from, size_t size) { host_copy(to, from, size); }
HOST_FUNCTION void offloadMemsetAsync(void* ptr, int value, size_t size, offloadStream_t stream) { host_fill(ptr, value, size); }
HOST_FUNCTION void offloadMemset(void* ptr, int value, size_t size) { host_fill(ptr, value, size); }
HOST_FUNCTION void offloadDeviceSynchronize(void) {}
HOST_FUNCTION void offloadMemcpyToSymbol(const void* symbol, const void* from, size_t size) { host_copy((void*)symbol, from, size); }
HOST_FUNCTION void offloadEnsureMallocHeapSize(size_t size) {}
/* clang-format on */

#endif
