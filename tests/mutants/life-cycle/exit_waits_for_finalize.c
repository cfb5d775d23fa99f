/* Breaks EXIT-WITHOUT-CLEANUP by hanging.
 * An exit handler joins a helper thread that only finalize stops. */
#include "mutant.h"

static volatile int running;

static void join(void) {
  while (running) pause();
}

int c_dbcsr_acc_init(void) {
  running = 1;
  atexit(join);
  return REAL(c_dbcsr_acc_init)();
}

int c_dbcsr_acc_finalize(void) {
  running = 0;
  return REAL(c_dbcsr_acc_finalize)();
}
