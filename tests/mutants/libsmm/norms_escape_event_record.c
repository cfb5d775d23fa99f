/* Breaks SMM-NORMS-RIGHT.
 * Norms run late on a side queue, which downloads and synchronizes join, but records and later writes do not.
 */
#include "mutant.h"

static __thread void* done;

int c_calculate_norms(const double* mat, int count, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  static __thread void* ballast;
  void* side = acc_side_stream();
  if (!done) REAL(c_dbcsr_acc_event_create)(&done);
  if (!ballast) REAL(c_dbcsr_acc_dev_mem_allocate)(&ballast, 16 << 20);
  REAL(c_dbcsr_acc_event_record)(done, stream);
  REAL(c_dbcsr_acc_stream_wait_event)(side, done);
  for (int i = 0; i < 32; ++i) REAL(c_dbcsr_acc_memset_zero)(ballast, 0, 16 << 20, side);
  const int result = REAL(c_calculate_norms)(mat, count, offsets, sizes, norms, side);
  REAL(c_dbcsr_acc_event_record)(done, side);
  *state_of(stream) = done;
  return result;
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  if (stream && *state_of(stream)) REAL(c_dbcsr_acc_stream_wait_event)(stream, *state_of(stream));
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  if (stream && *state_of(stream)) REAL(c_dbcsr_acc_event_synchronize)(*state_of(stream));
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}
