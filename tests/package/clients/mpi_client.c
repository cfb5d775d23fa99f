/* Each rank picks a device as CP2K does, and multiplies at the same moment as the others. */
#include <accord/offload.h>
#include <mpi.h>
#include <stdio.h>

#include "product.h"

int main(int argc, char** argv) {
  int rank = 0;
  int devices = 0;
  double sum = 0;

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  OFFLOAD_CHECK(libxstream_init());
  OFFLOAD_CHECK(libxstream_device_count(&devices));
  if (devices == 0) {
    fputs("no device\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
    return 1;
  }
  OFFLOAD_CHECK(libxstream_device_set_active(rank % devices));

  MPI_Barrier(MPI_COMM_WORLD);
  const double share = dot_product_on_device(rank + 1);
  MPI_Reduce(&share, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("sum %g, devices %d\n", sum, devices);
  MPI_Finalize();
  return 0;
}
