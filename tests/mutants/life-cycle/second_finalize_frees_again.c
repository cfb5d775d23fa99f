/* Breaks INIT-IN-ANY-ORDER.
 * Finalize frees a table and keeps the pointer. */
#include "mutant.h"

static void* volatile table;

int c_dbcsr_acc_init(void) {
  table = malloc(64);
  return REAL(c_dbcsr_acc_init)();
}

int c_dbcsr_acc_finalize(void) {
  free(table);
  return REAL(c_dbcsr_acc_finalize)();
}
