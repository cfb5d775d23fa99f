#include <libxstream/libxstream.h>
#include <libxstream/libxstream_cp2k.h>

#include "kernels.h"
#include "product.h"

#ifndef __LIBXSTREAM
#error "Without this macro, CP2K's dbm_miniapp runs on the CPU."
#endif
#ifndef __NO_OFFLOAD_GRID
#include <accord/grid.h>
/* A CP2K that asks for grid kernels links to them, unless it gets that macro. */
void (*const free_task_list)(void*) = grid_gpu_free_task_list;
#endif

int main(void) {
  OFFLOAD_CHECK(libxstream_init());
  printf("%g\n", dot_product_on_device(1));
  return 0;
}
