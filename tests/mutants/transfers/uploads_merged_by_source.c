/* Breaks COMMANDS-STAY-SEPARATE.
 * Small uploads with adjacent sources are merged, even if their targets have a gap between them. */
#include "mutant.h"

static __thread struct {
  const char* from;
  char* to;
  void* stream;
} end;

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  const int small = size > 0 && size <= 4096;
  if (small && stream == end.stream && from == end.from && (uintptr_t)to - (uintptr_t)end.to < 4096)
    to = end.to;
  end.from = small ? (const char*)from + size : NULL;
  if (small) end.to = (char*)to + size, end.stream = stream;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  end.from = NULL;
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  end.from = NULL;
  return REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
}

int c_dbcsr_acc_memset_zero(void* to, size_t offset, size_t size, void* stream) {
  end.from = NULL;
  return REAL(c_dbcsr_acc_memset_zero)(to, offset, size, stream);
}

int c_dbcsr_acc_event_record(void* event, void* stream) {
  end.from = NULL;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  end.from = NULL;
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}

int c_dbcsr_acc_device_synchronize(void) {
  end.from = NULL;
  return REAL(c_dbcsr_acc_device_synchronize)();
}
