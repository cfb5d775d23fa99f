/* The control extension of the mock device: a test reads the virtual clock and the counters, and arms
 * faults. This header needs no other; after <CL/cl.h> it also defines accord_mock_find().
 *
 * Every function may be called from any thread, takes no virtual time, counts as no call, and lets no
 * command run. All state belongs to the calling process.
 */
#ifndef ACCORD_MOCK_H
#define ACCORD_MOCK_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Listed in CL_PLATFORM_EXTENSIONS. */
#define ACCORD_MOCK_EXTENSION "cl_accord_mock_control"
/* For clGetExtensionFunctionAddressForPlatform, which returns an accord_mock_entry. */
#define ACCORD_MOCK_ENTRY "clGetMockControlACCORD"

#define ACCORD_MOCK_ALL_DEVICES (-1)
/* The answer for a device, counter or function name that does not exist. */
#define ACCORD_MOCK_UNKNOWN UINT64_MAX

/* An object of a context with several devices counts for the first of them, except a queue and its events. */
typedef enum accord_mock_counter {
  /* Handles that the program has not released. Buffers include sub-buffers and SVM allocations. */
  ACCORD_MOCK_CONTEXTS = 0,
  ACCORD_MOCK_QUEUES = 1,
  ACCORD_MOCK_BUFFERS = 2,
  ACCORD_MOCK_EVENTS = 3,
  ACCORD_MOCK_PROGRAMS = 4,
  ACCORD_MOCK_KERNELS = 5,
  /* Memory in use, which includes released buffers that unfinished commands still need. */
  ACCORD_MOCK_DEVICE_BYTES = 6,
  ACCORD_MOCK_PEAK_DEVICE_BYTES = 7,
  ACCORD_MOCK_HOST_BYTES = 8, /* pinned: CL_MEM_ALLOC_HOST_PTR */
  ACCORD_MOCK_PEAK_HOST_BYTES = 9,
  /* Commands accepted so far, and those of them that have not finished. */
  ACCORD_MOCK_COMMANDS = 10,
  ACCORD_MOCK_PENDING_COMMANDS = 11,
  /* Virtual nanoseconds for which an engine has worked. Kernels, fills and copies within the device use
   * the compute engine. With one copy engine, downloads use the upload engine; with none, all is compute. */
  ACCORD_MOCK_UPLOAD_BUSY_NS = 12,
  ACCORD_MOCK_DOWNLOAD_BUSY_NS = 13,
  ACCORD_MOCK_COMPUTE_BUSY_NS = 14,
  /* Virtual nanoseconds for which at least one engine of a device has worked, and at least two. */
  ACCORD_MOCK_BUSY_NS = 15,
  ACCORD_MOCK_OVERLAP_NS = 16,
  /* A property of the profile: 0, 1 or 2. */
  ACCORD_MOCK_COPY_ENGINES = 17
} accord_mock_counter;

typedef struct accord_mock_control {
  /* sizeof this table in the driver. Later releases only append members. */
  size_t size;

  /* The host's virtual clock. Each call adds its small cost, and a wait adds the time that it waited. */
  uint64_t (*now_ns)(void);
  /* Stands for host work: moves the clock on, while the devices work on what was submitted. */
  void (*advance_ns)(uint64_t nanoseconds);

  /* Calls so far of one OpenCL function, such as "clFinish", or of all for NULL. Failed calls count. */
  uint64_t (*calls)(const char* function);
  int (*device_count)(void);
  /* device: an index in the order of clGetDeviceIDs, or ACCORD_MOCK_ALL_DEVICES. */
  uint64_t (*counter)(int device, accord_mock_counter which);

  /* Arms a fault written as for accord-mock --fault; its counting starts now. Returns 0, or -1 with the
   * reason in `error` (always terminated; may be NULL). */
  int (*arm_fault)(const char* spec, char* error, size_t error_size);
  /* How often the faults that arm_fault armed since the last disarm_faults have fired. */
  uint64_t (*faults_fired)(void);
  /* Removes those faults, which are then not reported as never fired. A lost device stays lost. */
  void (*disarm_faults)(void);

  /* Findings so far that are errors, repeats included. Warnings do not count. */
  uint64_t (*findings)(void);
  /* Findings between these two calls are dropped, for code that races on purpose. Pairs nest. */
  void (*pause_findings)(void);
  void (*resume_findings)(void);
} accord_mock_control;

typedef const accord_mock_control* (*accord_mock_entry)(void);

#ifdef CL_VERSION_1_2
/* The control table, or NULL if the program does not run on the mock. */
static inline const accord_mock_control* accord_mock_find(void) {
  enum { most = 16 };
  cl_platform_id platforms[most];
  cl_uint count = 0;
  if (clGetPlatformIDs(most, platforms, &count) != CL_SUCCESS) count = 0;
  const accord_mock_control* control = NULL; /* NOLINT(modernize-use-nullptr): also C */
  for (cl_uint i = 0; i < count && i < most && !control; ++i) {
    void* address = clGetExtensionFunctionAddressForPlatform(platforms[i], ACCORD_MOCK_ENTRY);
    accord_mock_entry entry;
    /* ISO C has no cast from an object pointer to a function pointer. */
    memcpy(&entry, &address, sizeof entry);
    if (entry) control = entry();
  }
  return control;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
