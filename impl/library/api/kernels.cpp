// DBCSR's LIBSMM interface and the kernel entry of CP2K's DBM.
#include "api/boundary.hpp"
#include "kernels/argument.hpp"
#include "kernels/blocks.hpp"
#include "kernels/stacks.hpp"
#include "runtime/background.hpp"

using namespace accord::impl;

namespace {

// DBCSR's CUDA backend gives the same for a type that it does not multiply.
constexpr int kDeclinedType = -10;

}  // namespace

int libsmm_acc_init(void) {
  return status_of(__func__, [] {});
}

int libsmm_acc_finalize(void) { return translate_errors(__func__, finish_background); }

int libsmm_acc_transpose(const int* dev_trs_stack, int offset, int stack_size, void* dev_data,
                         libsmm_acc_data_t datatype, int m, int n, int max_kernel_dim, void* stream) {
  return status_of(__func__, [&] {
    transpose_stack(dev_trs_stack, offset, stack_size, dev_data, datatype, m, n, max_kernel_dim, stream);
  });
}

int libsmm_acc_process(const int* host_param_stack, const int* dev_param_stack, int stack_size,
                       libsmm_acc_data_t datatype, const void* dev_a_data, const void* dev_b_data,
                       void* dev_c_data, int m_max, int n_max, int k_max, int max_kernel_dim,
                       c_dbcsr_acc_bool_t def_mnk, void* stack_stream, void* c_stream) {
  const StackArguments stack{host_param_stack,
                             stack_size,
                             datatype,
                             {dev_param_stack, dev_a_data, dev_b_data, dev_c_data},
                             {m_max, n_max, k_max},
                             max_kernel_dim,
                             def_mnk != 0};
  const int earlier_code = stored_error().code;
  bool accepted = false;
  const int status = status_of(__func__, [&] { accepted = process_stack(stack, stack_stream, c_stream); });
  // DBCSR recovers on the CPU, but DBM would abort on finding the code later.
  stored_error().code = earlier_code;
  return status != 0 || accepted ? status : kDeclinedType;
}

int c_calculate_norms(const double* mat, int nblks, const int* offsets, const int* nelems, float* norms,
                      void* stream_ptr) {
  const int status = status_of(__func__, [&] {
    require_not_negative(nblks, "nblks");
    if (nblks == 0) return;
    library().on_stream(stream_ptr,
                        [&](Stream& stream) { squared_norms(stream, mat, nblks, offsets, nelems, norms); });
  });
  return status == 0 ? 0 : -1;  // DBCSR takes every other code for success.
}

void dbm_multiply_gpu_launch_kernel(offloadStream_t stream, double alpha, int ntasks,
                                    const dbm_task_t* tasks_host, const dbm_task_t* tasks,
                                    const double* pack_a_data, const double* pack_b_data,
                                    double* shard_c_data) {
  or_abort(__func__, [&] {
    process_batch(stream, alpha, ntasks, tasks_host, {tasks, pack_a_data, pack_b_data, shard_c_data});
  });
}
