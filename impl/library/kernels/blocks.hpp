// Kernels that treat each block of a list by itself. All pointers are device pointers.
#pragma once

#include "runtime/stream.hpp"

namespace accord::impl {

/// Transposes, in place, the m x n blocks at the element offsets starts[first] to starts[first + size - 1].
void transpose_blocks(Stream& stream, const int* starts, int first, int size, void* data, int element_bytes,
                      int m, int n);

void squared_norms(Stream& stream, const double* data, int size, const int* starts, const int* sizes,
                   float* norms);

}  // namespace accord::impl
