/* Breaks EXIT-WITHOUT-CLEANUP by crashing at exit.
 * The exit handler finds the context through a variable that only threads which made an event have set. */
#include "mutant.h"

static __thread int has_context;

static void at_exit(void) {
  if (!has_context) abort();
}

void offloadEventCreate(void** event) {
  REAL(offloadEventCreate)(event);
  if (!has_context) has_context = atexit(at_exit) == 0;
}
