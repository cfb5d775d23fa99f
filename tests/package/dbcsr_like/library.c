#include <stdio.h>

#ifndef __DBCSR_ACC
#error "Without this macro, DBCSR runs on the CPU."
#endif

int c_dbcsr_acc_get_ndevices(int* ndevices);
int libsmm_acc_is_thread_safe(void);

int describe_backend(void) {
  int devices = 0;
  const int status = c_dbcsr_acc_get_ndevices(&devices);
  printf("devices %d, thread safe %d\n", devices, libsmm_acc_is_thread_safe());
  return status;
}
