/* libaccord, but for memsets that fill the wrong byte. The loader finds all other functions in the library.
 */
#include <accord/acc.h>
#include <accord/offload.h>

void offloadMemsetAsync(void* ptr, int val, size_t size, offloadStream_t stream) {
  (void)val;
  OFFLOAD_CHECK(c_dbcsr_acc_memset_zero(ptr, 0, size, stream));
}
