/* Breaks SYNC-UPLOAD-SOURCE-REUSABLE.
 * The stream-less upload is an asynchronous one on an internal queue. */
#include "mutant.h"

void offloadMemcpyHtoD(void* to, const void* from, size_t size) {
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, busy(offload_side_stream()));
}
