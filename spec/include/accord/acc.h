/* DBCSR's ACC interface: 26 functions, and two callbacks that DBCSR supplies.
 *
 * Each function returns 0 on success, and should return a negative code on failure.
 * Copies take (source, destination), the reverse of <accord/offload.h>, and handles of the two interfaces do
 * not mix. A name in capitals is a requirement: accord-check --explain NAME.
 */
#ifndef ACCORD_ACC_H
#define ACCORD_ACC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int c_dbcsr_acc_bool_t;

/* DBCSR counts the devices, activates one on every thread, and then calls init from the master thread of an
 * OpenMP team. Init and finalize cover LIBSMM too, and may be repeated. Offload memory outlives finalize. */
int c_dbcsr_acc_init(void);
int c_dbcsr_acc_finalize(void);
/* Forgets the calling thread's stored error. */
void c_dbcsr_acc_clear_errors(void);

/* Both work before init. Having no device is a count of 0, not a failure. */
int c_dbcsr_acc_get_ndevices(int* ndevices);
/* All threads repeat this before nearly every other call, so choosing the current device must be cheap. */
int c_dbcsr_acc_set_active_device(int device_id);
/* Waits for every stream of the device, whichever thread made it or fed it. */
int c_dbcsr_acc_device_synchronize(void);

/* A smaller number is a higher priority, so greatest <= least. */
int c_dbcsr_acc_stream_priority_range(int* least, int* greatest);
/* The name may be NULL and is valid only during the call. A priority of -1 is always accepted. */
int c_dbcsr_acc_stream_create(void** stream_p, const char* name, int priority);
/* Accepts NULL. Work that is still queued completes. */
int c_dbcsr_acc_stream_destroy(void* stream);
int c_dbcsr_acc_stream_sync(void* stream);
/* Later work on the stream waits for what the event holds now (EVENT-WAIT-BINDS-AT-CALL). */
int c_dbcsr_acc_stream_wait_event(void* stream, void* event);

/* An event that was never recorded counts as complete. */
int c_dbcsr_acc_event_create(void** event_p);
/* Accepts NULL. */
int c_dbcsr_acc_event_destroy(void* event);
/* The event now stands for all work submitted to the stream so far, and forgets its earlier record. */
int c_dbcsr_acc_event_record(void* event, void* stream);
/* Stores exactly 1 once the recorded work has finished, and 0 before. Polling alone gets it there. */
int c_dbcsr_acc_event_query(void* event, c_dbcsr_acc_bool_t* has_occurred);
int c_dbcsr_acc_event_synchronize(void* event);

/* A device pointer is a byte address: callers add offsets to it, but never dereference it. */
int c_dbcsr_acc_dev_mem_allocate(void** dev_mem, size_t nbytes);
/* Accepts NULL. */
int c_dbcsr_acc_dev_mem_deallocate(void* dev_mem);
/* Stores other + lb bytes: a view that owns nothing and is never freed. */
int c_dbcsr_acc_dev_mem_set_ptr(void** dev_mem, void* other, size_t lb);
/* Pinned memory, usable at once with any stream. The stream argument has no meaning. */
int c_dbcsr_acc_host_mem_allocate(void** host_mem, size_t nbytes, void* stream);
int c_dbcsr_acc_host_mem_deallocate(void* host_mem, void* stream);

/* All four are asynchronous. With nbytes of 0, pointers may be NULL. */
int c_dbcsr_acc_memcpy_h2d(const void* host_mem, void* dev_mem, size_t nbytes, void* stream);
int c_dbcsr_acc_memcpy_d2h(const void* dev_mem, void* host_mem, size_t nbytes, void* stream);
int c_dbcsr_acc_memcpy_d2d(const void* devmem_src, void* devmem_dst, size_t nbytes, void* stream);
/* Offset and length count bytes, and need no alignment. */
int c_dbcsr_acc_memset_zero(void* dev_mem, size_t offset, size_t nbytes, void* stream);

int c_dbcsr_acc_dev_mem_info(size_t* mem_free, size_t* mem_total);

/* DBCSR defines these two, and a backend may call them from any thread to time a stretch of its own work.
 * The name needs no terminator. Pass the handle from timeset to timestop. */
void c_dbcsr_timeset(const char** routineN, const int* routineN_len, int* handle);
void c_dbcsr_timestop(const int* handle);

#ifdef __cplusplus
}
#endif

#endif
