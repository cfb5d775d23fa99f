/* CP2K's offload runtime: 25 functions, and the four device calls that CP2K makes beside them.
 *
 * No function returns a status. One that cannot do its job prints the reason and aborts.
 * Copies take (destination, source). A name in capitals is a requirement: accord-check --explain NAME.
 */
#ifndef ACCORD_OFFLOAD_H
#define ACCORD_OFFLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void* offloadStream_t;
typedef void* offloadEvent_t;
typedef int offloadError_t;

#define offloadSuccess 0

/* Evaluates an offloadError_t expression once. Unless it is offloadSuccess, names the error and the
 * place on stderr, and aborts. */
#define OFFLOAD_CHECK(expression)                                                             \
  do {                                                                                        \
    const offloadError_t offload_check_code = (expression);                                   \
    if (offload_check_code != offloadSuccess) {                                               \
      const char* const offload_check_name = offloadGetErrorName(offload_check_code);         \
      if (offload_check_name && *offload_check_name) {                                        \
        fprintf(stderr, "ERROR: %s at %s:%d\n", offload_check_name, __FILE__, __LINE__);      \
      } else {                                                                                \
        fprintf(stderr, "ERROR: code %d at %s:%d\n", offload_check_code, __FILE__, __LINE__); \
      }                                                                                       \
      abort();                                                                                \
    }                                                                                         \
  } while (0)

/* A text for any code, known or not. The caller does not free it. */
const char* offloadGetErrorName(offloadError_t error);
/* Returns the calling thread's stored error and clears it. Valid calls never store one. */
offloadError_t offloadGetLastError(void);

/* A stream runs its work in the order of submission, and may be used from any thread. */
void offloadStreamCreate(offloadStream_t* stream);
/* Work that is still queued completes. */
void offloadStreamDestroy(offloadStream_t stream);
/* Returns once everything submitted to the stream so far has finished. */
void offloadStreamSynchronize(offloadStream_t stream);
/* Later work on the stream waits for what the event holds now (EVENT-WAIT-BINDS-AT-CALL). */
void offloadStreamWaitEvent(offloadStream_t stream, offloadEvent_t event);

/* An event that was never recorded counts as complete. */
void offloadEventCreate(offloadEvent_t* event);
void offloadEventDestroy(offloadEvent_t event);
/* The event now stands for all work submitted to the stream so far, and forgets its earlier record. */
void offloadEventRecord(offloadEvent_t event, offloadStream_t stream);
void offloadEventSynchronize(offloadEvent_t event);
/* True once the recorded work has finished. Polling alone gets it there. */
bool offloadEventQuery(offloadEvent_t event);

/* A device pointer is a byte address: callers add offsets to it, but never dereference it. */
void offloadMalloc(void** ptr, size_t size);
/* Accepts NULL, and memory that queued work still uses (FREE-WAITS-FOR-WORK). */
void offloadFree(void* ptr);
/* Pinned memory is ordinary host memory that transfers reach without staging. */
void offloadMallocHost(void** ptr, size_t size);
void offloadFreeHost(void* ptr);

/* The host buffer belongs to the copy until a wait covers it. With a size of 0, pointers may be NULL. */
void offloadMemcpyAsyncHtoD(void* ptr_dev, const void* ptr_hst, size_t size, offloadStream_t stream);
void offloadMemcpyAsyncDtoH(void* ptr_hst, const void* ptr_dev, size_t size, offloadStream_t stream);
/* The two ranges must not overlap. */
void offloadMemcpyAsyncDtoD(void* dst, const void* src, size_t size, offloadStream_t stream);
/* Writes the low byte of val to every byte of the range, at any alignment. */
void offloadMemsetAsync(void* ptr, int val, size_t size, offloadStream_t stream);

/* Without a stream: on return a source may be reused and a download is in place, and later work on any
 * stream sees the result. */
void offloadMemcpyHtoD(void* ptr_dev, const void* ptr_hst, size_t size);
void offloadMemcpyDtoH(void* ptr_hst, const void* ptr_dev, size_t size);
void offloadMemset(void* ptr, int val, size_t size);

/* Waits for every stream of the device, whichever thread made it or fed it. */
void offloadDeviceSynchronize(void);

/* Copies to the device storage that the host address `symbol` names. */
void offloadMemcpyToSymbol(const void* symbol, const void* src, size_t count);
/* Grows the heap from which kernels allocate to at least this size. It never shrinks. */
void offloadEnsureMallocHeapSize(size_t required_size);

/* The 25 functions above neither start the runtime nor choose a device. An OpenCL build of CP2K uses these
 * four for that. Each returns 0 on success, and init may be called any number of times. */
int libxstream_init(void);
int libxstream_device_count(int* ndevices);
int libxstream_device_set_active(int device_id);
int libxstream_mem_info(size_t* mem_free, size_t* mem_total);

#ifdef __cplusplus
}
#endif

#endif
