/* The starter backend, if it took a while to compile for each launch. */
#include "../mutants/mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  usleep(200000);
  return REAL_PROCESS();
}
