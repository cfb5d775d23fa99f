// LIBSMM's stacks and DBM's batches, turned into workloads for the kernels.
#pragma once

#include <accord/dbm.h>
#include <accord/libsmm.h>

#include "kernels/multiply.hpp"

namespace accord::impl {

struct StackArguments {
  const int* host_entries;
  int size;
  libsmm_acc_data_t type;
  Operands operands;
  Shape shape;
  int max_kernel_dim;
  bool uniform;
};

/// Returns false if the device cannot multiply the type. Then, and if it throws, C is untouched.
bool process_stack(const StackArguments& stack, void* stack_stream, void* c_stream);

/// Does nothing where process_stack expects B as it is, or declines the type.
void transpose_stack(const int* starts, int first, int size, void* data, libsmm_acc_data_t type, int m, int n,
                     int max_kernel_dim, void* stream);

void process_batch(void* stream, double alpha, int size, const dbm_task_t* host_tasks,
                   const Operands& operands);

}  // namespace accord::impl
