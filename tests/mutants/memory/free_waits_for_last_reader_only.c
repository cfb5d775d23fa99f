/* Breaks FREE-WAITS-FOR-WORK.
 * A block remembers only its latest download, and is recycled while another stream still reads it. */
#include "mutant.h"

static __thread void *spare, *last_source, *last_read;

void offloadMalloc(void** p, size_t size) {
  if (spare && *state_of(spare) == (void*)size)
    *p = spare, spare = NULL;
  else
    REAL(offloadMalloc)(p, size);
  if (*p) *state_of(*p) = (void*)size;
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
  if (!last_read) REAL(offloadEventCreate)(&last_read);
  REAL(offloadEventRecord)(last_read, stream);
  last_source = (void*)from;
}

void offloadFree(void* p) {
  if (p && p == last_source) {
    REAL(offloadEventSynchronize)(last_read);
    REAL(offloadFree)(spare);
    spare = p, last_source = NULL;
  } else {
    REAL(offloadFree)(p);
  }
}
