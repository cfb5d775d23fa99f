/* Transforms one line, under the macro that CP2K asks for. CP2K's file of this name is empty for OpenCL. */
#include <accord/accord.h>
#include <stdio.h>

#include "../../offload/offload_library.h"

void pw_gpu_f(const double* in, double* out, int dir, int n, int m);

void offload_activate_chosen_device(void) {}

int main(void) {
#ifdef __NO_OFFLOAD_PW
  puts("built without plane waves");
#else
  const double in[4] = {3, 0, 1, 0};
  double out[4] = {0};
  pw_gpu_f(in, out, 1, 2, 1);
  printf("%g and %g, %lld on the device\n", out[0], out[2], accord_counter("pw transforms"));
#endif
  return 0;
}
