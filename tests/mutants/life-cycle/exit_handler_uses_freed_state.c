/* Breaks EXIT-CLEANLY by crashing at exit.
 * An exit handler uses a stream that has been destroyed. */
#include "mutant.h"

static void* last_stream;

static void drain(void) { REAL(offloadStreamSynchronize)(last_stream); }

void offloadStreamDestroy(void* stream) {
  if (!__atomic_exchange_n(&last_stream, stream, __ATOMIC_SEQ_CST)) atexit(drain);
  REAL(offloadStreamDestroy)(stream);
}
