/* A fast GPU that other processes share. A record and ACC's device synchronize wait for their work, and then
 * for their turn, which takes longer than any level of filler. Commands are cut short to be that fast. */
#include "../mutants/mutant.h"

enum { kLongestOnDevice = 1 << 20, kLongestUpload = 8 << 20, kTurnMicroseconds = 25000 };

static size_t at_most(size_t size, size_t limit) { return size < limit ? size : limit; }

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, offloadStream_t stream) {
  REAL(offloadMemcpyAsyncDtoD)(to, from, at_most(size, kLongestOnDevice), stream);
}

void offloadMemsetAsync(void* to, int value, size_t size, offloadStream_t stream) {
  REAL(offloadMemsetAsync)(to, value, at_most(size, kLongestOnDevice), stream);
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, offloadStream_t stream) {
  REAL(offloadMemcpyAsyncHtoD)(to, from, at_most(size, kLongestUpload), stream);
}

void offloadEventRecord(offloadEvent_t event, offloadStream_t stream) {
  REAL(offloadEventRecord)(event, stream);
  REAL(offloadEventSynchronize)(event);
  usleep(kTurnMicroseconds);
}

int c_dbcsr_acc_device_synchronize(void) {
  const int status = REAL(c_dbcsr_acc_device_synchronize)();
  usleep(kTurnMicroseconds);
  return status;
}
