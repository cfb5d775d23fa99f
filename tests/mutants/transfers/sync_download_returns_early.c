/* Breaks SYNC-DOWNLOAD-IN-PLACE.
 * The stream-less download is an asynchronous one on an internal queue. */
#include "mutant.h"

void offloadMemcpyDtoH(void* to, const void* from, size_t size) {
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, offload_side_stream());
}
