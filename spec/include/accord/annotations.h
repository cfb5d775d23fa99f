/* Annotations, with which a library tells a checking device what its pools, staging and polling would hide.
 * Any driver may offer them, and they change nothing that a right program can see. This header needs no
 * other; after <CL/cl.h> it also defines accord_annotations_find().
 *
 * Handles are those of the API that gave the table, such as cl_mem. A handle that is not live, or a range
 * that leaves its buffer, is a finding. Every function may be called from any thread.
 */
#ifndef ACCORD_ANNOTATIONS_H
#define ACCORD_ANNOTATIONS_H

#include <stddef.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Listed in CL_PLATFORM_EXTENSIONS. */
#define ACCORD_ANNOTATIONS_EXTENSION "cl_accord_annotations"
/* For clGetExtensionFunctionAddressForPlatform, which returns an accord_annotations_entry. */
#define ACCORD_ANNOTATIONS_ENTRY "clGetAnnotationsACCORD"

typedef struct accord_annotations {
  /* sizeof this table in the driver. Later releases only append members. */
  size_t size;

  /* The object is the library's own, and so never the caller's leak. Nor are the pieces of such a buffer. */
  void (*own)(void* handle);
  /* Findings and traces show the name, which is copied. */
  void (*name_queue)(void* queue, const char* name);
  /* This thread is in a function of the library, whose name stays valid for ever; `bytes` is its size
   * argument, or 0. Of nested pairs the outermost counts. A result other than 0 is an injected fault: the
   * function is to fail as if the driver had. leave_call is due all the same. */
  int (*enter_call)(const char* name, size_t bytes);
  void (*leave_call)(void);

  /* A pool gives these bytes to a caller. They count as a new allocation: unwritten, made here, and a leak
   * unless they are taken back. From then on the buffer itself is the library's own, and its other bytes are
   * out of bounds. */
  void (*hand_out)(void* buffer, size_t offset, size_t size);
  /* The caller has freed the piece at this offset. Commands enqueued before may still use it. */
  void (*take_back)(void* buffer, size_t offset);

  /* This thread's waits and queries between these two are the library's own. They let it reuse or release
   * memory, but order nothing of the caller's. Pairs nest. */
  void (*begin_own_waits)(void);
  void (*end_own_waits)(void);
  /* The caller has waited for a queue, or for all queues that a context ever had, and so learns what own
   * waits have learned. It is needed where the library skips a wait, knowing that the work is over. */
  void (*caller_waited)(void* queue_or_context);

  /* The library is about to copy the caller's bytes aside, and this thread's next upload sends that copy. */
  void (*stage)(const void* source, size_t size);
  /* This thread's next launch touches no other bytes of the buffer than these. */
  void (*narrow_launch)(void* buffer, size_t offset, size_t size);
} accord_annotations;

typedef const accord_annotations* (*accord_annotations_entry)(void);

#ifdef CL_VERSION_1_2
/* The platform's table, or NULL if it takes no annotations. */
static inline const accord_annotations* accord_annotations_find(cl_platform_id platform) {
  void* address = clGetExtensionFunctionAddressForPlatform(platform, ACCORD_ANNOTATIONS_ENTRY);
  accord_annotations_entry entry;
  /* ISO C has no cast from an object pointer to a function pointer. */
  memcpy(&entry, &address, sizeof entry);
  return entry ? entry() : NULL; /* NOLINT(modernize-use-nullptr): also C */
}
#endif

#ifdef __cplusplus
}
#endif

#endif
