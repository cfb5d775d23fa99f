/* Calls the GPU's grid functions under the macros that CP2K asks for, on one Gaussian and a grid of one
 * point. */
#include <accord/offload.h>
#include <stdio.h>

#include "../offload/offload_library.h"
#include "common/grid_library.h"
#include "gpu/grid_gpu_task_list.h"

static int counted;

void offload_activate_chosen_device(void) {}

void grid_library_counter_add(int degree, enum grid_backend backend, enum grid_library_kernel kernel,
                              int tasks) {
  if (degree == 0 && backend == GRID_BACKEND_GPU && kernel <= GRID_INTEGRATE_ORTHO) counted += tasks;
}

int main(void) {
#if defined(__OFFLOAD_HIP) && defined(__OFFLOAD) && !defined(__NO_OFFLOAD_GRID)
  int zero = 0, one = 1;
  double coefficient = 1, exponent = 1, density = 3, point = 0, element = 0;
  const grid_basis_set basis = {1, 1, 1, 1, &zero, &zero, &one, &one, &one, &coefficient, &exponent};
  const grid_basis_set* kinds[] = {&basis};
  const int zeros[3] = {0}, ones[3] = {1, 1, 1};
  const double origin[3] = {0}, radius = 6, dh[9] = {10, 0, 0, 0, 10, 0, 0, 0, 10};
  const double dh_inv[9] = {0.1, 0, 0, 0, 0.1, 0, 0, 0, 0.1};
  double* device = NULL;
  offloadMalloc((void**)&device, 3 * sizeof(double));
  offload_buffer pab = {8, &density, device}, grid = {8, &point, device + 1}, hab = {8, &element, device + 2};
  offload_buffer* grids[] = {&grid};

  void* list = NULL;
  grid_gpu_create_task_list(true, 1, 1, 1, 1, 1, &zero, origin, &one, kinds, &one, &one, &one, &one, &one,
                            &one, &one, &zero, &one, &radius, origin, ones, ones, zeros, zeros, dh, dh_inv,
                            &list);
  grid_gpu_collocate_task_list(list, GRID_FUNC_AB, 1, &pab, grids);
  grid_gpu_integrate_task_list(list, false, 1, NULL, (const offload_buffer**)grids, &hab, NULL, NULL);
  grid_gpu_free_task_list(list);
  offloadFree(device);
  printf("point %g, element %g, %d tasks\n", point, element, counted);
#else
  puts("built without a GPU's grids");
#endif
  return 0;
}
