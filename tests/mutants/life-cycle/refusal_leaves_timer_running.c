/* Breaks TIMING-CALLBACKS-PAIRED.
 * An allocation that fails returns before it stops its timer. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  const char* name = "allocate";
  const int length = (int)strlen(name);
  int timer;
  c_dbcsr_timeset(&name, &length, &timer);
  const int code = REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
  if (code == 0) c_dbcsr_timestop(&timer);
  return code;
}
