/* Breaks KERNEL-IN-STREAM-ORDER.
 * Kernels wait for the stream on a queue of their own, and the stream does not wait for them. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  void* event = NULL;
  REAL(c_dbcsr_acc_event_create)(&event);
  REAL(c_dbcsr_acc_event_record)(event, stack_stream);
  stack_stream = c_stream = acc_side_stream();
  REAL(c_dbcsr_acc_stream_wait_event)(c_stream, event);
  REAL(c_dbcsr_acc_event_destroy)(event);
  return REAL_PROCESS();
}
