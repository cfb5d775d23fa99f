/* Breaks KERNEL-REPEATED-LAUNCHES.
 * A kernel that arrives a second after the millionth product leaves out a stack's last entry. */
#include <omp.h>

#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  static long products;
  static double ordered_at;
  if (products < 1000000) ordered_at = omp_get_wtime();
  products += size;
  if (omp_get_wtime() > ordered_at + 1) --size;
  return REAL_PROCESS();
}
