// LIBSMM and DBM. A kernel reads its lists from device memory when it runs, since their upload may still be
// queued, and the host's copy is gone by then.
#include <accord/dbm.h>
#include <accord/libsmm.h>

#include <vector>

#include "device.hpp"

using starter::Stream;

namespace {

// C (m x n) += alpha A (m x k) B, where B is stored as k x n, or transposed as n x k.
void add_product(int m, int n, int k, double alpha, const double* a, const double* b, bool transposed,
                 double* c) {
  for (int j = 0; j < n; ++j) {
    for (int l = 0; l < k; ++l) {
      const double factor = alpha * b[transposed ? j + l * n : l + j * k];
      for (int i = 0; i < m; ++i) c[i + j * m] += a[i + l * m] * factor;
    }
  }
}

void transpose(double* block, int m, int n) {
  const std::vector<double> old(block, block + m * n);
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < m; ++i) block[j + i * n] = old[i + j * m];
  }
}

}  // namespace

int libsmm_acc_init() { return 0; }
int libsmm_acc_finalize() { return 0; }
c_dbcsr_acc_bool_t libsmm_acc_is_thread_safe() { return 1; }

int libsmm_acc_transpose(const int* dev_trs_stack, int offset, int stack_size, void* dev_data,
                         libsmm_acc_data_t datatype, int m, int n, int /*max_kernel_dim*/, void* stream) {
  // The other types are declined below, and DBCSR then uses its own copy of B.
  if (datatype != dbcsr_type_real_8) return 0;
  Stream::from(stream).submit([=] {
    for (int i = 0; i < stack_size; ++i)
      transpose(static_cast<double*>(dev_data) + dev_trs_stack[offset + i], m, n);
  });
  return 0;
}

int libsmm_acc_process(const int* /*host_param_stack*/, const int* dev_param_stack, int stack_size,
                       libsmm_acc_data_t datatype, const void* dev_a_data, const void* dev_b_data,
                       void* dev_c_data, int m_max, int n_max, int k_max, int max_kernel_dim,
                       c_dbcsr_acc_bool_t def_mnk, void* stack_stream, void* /*c_stream*/) {
  // Declining is no error, so none is stored.
  if (datatype != dbcsr_type_real_8 || def_mnk == 0) return -1;
  const bool transposed = n_max <= max_kernel_dim && k_max <= max_kernel_dim;
  Stream::from(stack_stream).submit([=] {
    for (const int* entry = dev_param_stack; entry < dev_param_stack + 3 * stack_size; entry += 3) {
      add_product(m_max, n_max, k_max, 1, static_cast<const double*>(dev_a_data) + (entry[0] - 1),
                  static_cast<const double*>(dev_b_data) + (entry[1] - 1), transposed,
                  static_cast<double*>(dev_c_data) + (entry[2] - 1));
    }
  });
  return 0;
}

int c_calculate_norms(const double* mat, int nblks, const int* offsets, const int* nelems, float* norms,
                      void* stream_ptr) {
  Stream::from(stream_ptr).submit([=] {
    for (int block = 0; block < nblks; ++block) {
      const double* values = mat + offsets[block];
      double sum = 0;
      for (int i = 0; i < nelems[block]; ++i) sum += values[i] * values[i];
      norms[block] = static_cast<float>(sum);
    }
  });
  return 0;
}

void dbm_multiply_gpu_launch_kernel(offloadStream_t stream, double alpha, int ntasks,
                                    const dbm_task_t* /*tasks_host*/, const dbm_task_t* tasks,
                                    const double* pack_a_data, const double* pack_b_data,
                                    double* shard_c_data) {
  Stream::from(stream).submit([=] {
    for (const dbm_task_t* task = tasks; task < tasks + ntasks; ++task) {
      add_product(task->m, task->n, task->k, alpha, pack_a_data + task->offset_a,
                  pack_b_data + task->offset_b, true, shard_c_data + task->offset_c);
    }
  });
}
