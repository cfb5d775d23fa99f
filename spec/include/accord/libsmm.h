/* DBCSR's LIBSMM interface: stacks of small matrix products on ACC streams and ACC memory.
 *
 * Blocks are dense and column-major, and offsets count elements. Every kernel call is asynchronous.
 */
#ifndef ACCORD_LIBSMM_H
#define ACCORD_LIBSMM_H

#include "acc.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum libsmm_acc_data_t {
  dbcsr_type_real_4 = 1,
  dbcsr_type_real_8 = 3,
  dbcsr_type_complex_4 = 5,
  dbcsr_type_complex_8 = 7
} libsmm_acc_data_t;

/* Optional for callers, since ACC's init and finalize cover them. Extra calls are harmless. */
int libsmm_acc_init(void);
int libsmm_acc_finalize(void);
/* DBCSR aborts unless this is exactly 1 when it was built with OpenMP, and exactly 0 when not. */
c_dbcsr_acc_bool_t libsmm_acc_is_thread_safe(void);

/* Transposes stack_size blocks of m x n in place. They start at the 0-based offsets dev_trs_stack[offset],
 * dev_trs_stack[offset + 1] and so on. DBCSR skips the call when m or n exceeds max_kernel_dim. For a type
 * that libsmm_acc_process declines, return 0. */
int libsmm_acc_transpose(const int* dev_trs_stack, int offset, int stack_size, void* dev_data,
                         libsmm_acc_data_t datatype, int m, int n, int max_kernel_dim, void* stream);

/* Adds A (m x k) times B (k x n) to C (m x n) for each entry of a stack. Entries may share a C block.
 *
 * host_param_stack has seven ints an entry (m, n, k, a, b, c, block number), and is valid only during the
 * call. dev_param_stack has three (a, b, c), in another order, and its upload may still be queued on
 * stack_stream. Offsets in both are 1-based. With def_mnk of 1 every entry is m_max x n_max x k_max;
 * with 0 those are upper bounds. B is stored transposed if neither its k nor its n exceeds max_kernel_dim.
 *
 * A result of 0 or more means done. A negative one declines the stack and leaves C untouched; DBCSR then
 * multiplies on the CPU. */
int libsmm_acc_process(const int* host_param_stack, const int* dev_param_stack, int stack_size,
                       libsmm_acc_data_t datatype, const void* dev_a_data, const void* dev_b_data,
                       void* dev_c_data, int m_max, int n_max, int k_max, int max_kernel_dim,
                       c_dbcsr_acc_bool_t def_mnk, void* stack_stream, void* c_stream);

/* norms[i] becomes the sum of squares of the nelems[i] values from mat[offsets[i]], summed in double and
 * rounded once. All four arrays are on the device, and offsets are 0-based. */
int c_calculate_norms(const double* mat, int nblks, const int* offsets, const int* nelems, float* norms,
                      void* stream_ptr);

#ifdef __cplusplus
}
#endif

#endif
