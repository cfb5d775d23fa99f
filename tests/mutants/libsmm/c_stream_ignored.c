/* Flips SMM-TWO-STREAMS to no.
 * A launch uses the stack's stream alone, as on CUDA. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  c_stream = stack_stream;
  return REAL_PROCESS();
}
