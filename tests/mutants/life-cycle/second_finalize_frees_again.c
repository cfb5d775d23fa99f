/* Breaks INIT-IN-ANY-ORDER by crashing in c_dbcsr_acc_finalize.
 * Finalize clears and frees a table, and keeps the pointer. */
#include <sys/mman.h>

#include "mutant.h"

/* Pages of its own, so that the second finalize crashes at once and not in some later malloc. */
static char* table;

int c_dbcsr_acc_init(void) {
  table = mmap(NULL, 64, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return REAL(c_dbcsr_acc_init)();
}

int c_dbcsr_acc_finalize(void) {
  if (table) mprotect(memset(table, 0, 64), 64, PROT_NONE);
  return REAL(c_dbcsr_acc_finalize)();
}
