/* The reference library with a LIBSMM that goes wrong in a different way for each of five shapes. Every other
 * function is found in libaccord, on which this library depends. */
#include <accord/libsmm.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

int libsmm_acc_process(const int* host_stack, const int* stack, int size, libsmm_acc_data_t type,
                       const void* a, const void* b, void* c, int m, int n, int k, int max_kernel_dim,
                       c_dbcsr_acc_bool_t uniform, void* stack_stream, void* c_stream) {
  int (*real)(const int*, const int*, int, libsmm_acc_data_t, const void*, const void*, void*, int, int, int,
              int, c_dbcsr_acc_bool_t, void*, void*);
  *(void**)&real = dlsym(RTLD_NEXT, "libsmm_acc_process");
  const char* name = "process";
  const int length = 7;
  int timer = 0;
  c_dbcsr_timeset(&name, &length, &timer);
  c_dbcsr_timestop(&timer);
  if (m == 4) abort();
  if (m == 5) return -1;
  if (m == 6) --size;
  if (m == 9) usleep(100000);
  if (m == 23) return system("echo hanging >&2; exec sleep 600"); /* NOLINT(cert-env33-c) */
  return real(host_stack, stack, size, type, a, b, c, m, n, k, max_kernel_dim, uniform, stack_stream,
              c_stream);
}

/* Keeps the dependency on libaccord when the linker drops unused libraries. */
int (*const faulty_backend_init)(void) = c_dbcsr_acc_init;
