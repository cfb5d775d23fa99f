// The device storage that CUDA programs get from their compiler: named symbols and a heap.
// All of it is on the active device, and lasts as long as the process.
#pragma once

#include "runtime/memory.hpp"

namespace accord::impl {

void copy_to_symbol(const void* symbol, const void* source, size_t size);
Location locate_symbol(const void* symbol);

void ensure_heap(size_t capacity);
/// available is the heap's capacity.
Location locate_heap();

}  // namespace accord::impl
