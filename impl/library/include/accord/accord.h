/* What libaccord offers beside CP2K's and DBCSR's interfaces: its version, backends, settings and errors.
 *
 * Every function may be called from any thread, before or after init. Unless a comment says otherwise, a
 * returned text lasts as long as the process.
 */
#ifndef ACCORD_ACCORD_H
#define ACCORD_ACCORD_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "major.minor.patch". */
const char* accord_version(void);

/* The backends on which a device opens, GPUs first. Their names, such as "opencl_cpu_pocl", are the values
 * that ACCORD_BACKEND takes. The first call opens and closes one device of each. */
int accord_backend_count(void);
/* NULL if index is out of range. */
const char* accord_backend_name(int index);
/* The backend that this process uses, or NULL if there is none. */
const char* accord_active_backend(void);
/* The name of a device of that backend, or NULL if there is no such device. */
const char* accord_device_name(int device);

/* The message of the calling thread's latest failure, or "" once offloadGetLastError or
 * c_dbcsr_acc_clear_errors has cleared it. The thread's next failure overwrites it. */
const char* accord_error_message(void);

/* An environment variable that the library reads. */
typedef struct accord_setting_t {
  const char* name;
  const char* values;
  const char* default_value;
  const char* description;
} accord_setting_t;

/* Counts from 0, and gives NULL past the last setting. */
const accord_setting_t* accord_setting(int index);

/* The running total of a counter, such as "bytes uploaded", or -1 if no counter has that name. */
long long accord_counter(const char* name);

/* The rest is for libraries that are built on this one. */

/* Adds to a counter. Returns 0, or a negative code if none has that name. */
int accord_count(const char* name, long long amount);

/* Whether a part, "grid" or "pw", is to run on the active device: 1 or 0, as ACCORD_GRID or ACCORD_PW
 * decides. Negative for a bad name or setting. */
int accord_offloads(const char* part);

/* Whether host memory lies in a pinned allocation: 1 or 0. Negative if it begins in one and runs past its
 * end. */
int accord_is_pinned(const void* host_pointer, size_t size);

/* Ends the process as a failed offload call does, after one line on stderr. */
void accord_abort(const char* function, const char* message);

#ifdef __cplusplus
}
#endif

#endif
