/* Breaks VIEW-ADDS-BYTES.
 * A view is stored as its allocation and an offset, and a view of a view loses the first offset. */
#include "mutant.h"

static __thread struct { void *view, *base; } views[64];
static __thread unsigned next;

int c_dbcsr_acc_dev_mem_set_ptr(void** view, void* other, size_t offset) {
  for (int i = 0; other && i < 64; ++i)
    if (views[i].view == other) other = views[i].base;
  const int result = REAL(c_dbcsr_acc_dev_mem_set_ptr)(view, other, offset);
  views[next % 64].view = *view;
  views[next++ % 64].base = other;
  return result;
}

int c_dbcsr_acc_dev_mem_deallocate(void* memory) {
  memset(views, 0, sizeof views);
  return REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
}
