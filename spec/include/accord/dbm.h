/* The kernel entry of CP2K's DBM library: a batch of matrix products on an offload stream. */
#ifndef ACCORD_DBM_H
#define ACCORD_DBM_H

#include "offload.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One product. Blocks are column-major: A is m x k, B is always stored as n x k, and C is m x n.
 * Offsets count elements from 0. */
typedef struct {
  int m;
  int n;
  int k;
  int offset_a;
  int offset_b;
  int offset_c;
} dbm_task_t;

/* Adds alpha * A * transpose(B) to C for each task. A batch mixes any shapes, is not sorted, repeats
 * C blocks, and cannot be declined.
 *
 * tasks_host is valid only during the call. tasks is its device copy: an interior pointer whose upload may
 * still be queued on the stream. */
void dbm_multiply_gpu_launch_kernel(offloadStream_t stream, double alpha, int ntasks,
                                    const dbm_task_t* tasks_host, const dbm_task_t* tasks,
                                    const double* pack_a_data, const double* pack_b_data,
                                    double* shard_c_data);

#ifdef __cplusplus
}
#endif

#endif
