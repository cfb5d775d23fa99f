// Results that both ACC and the offload runtime return through pointer arguments.
#pragma once

#include "runtime/state.hpp"

namespace accord::impl {

inline void store_device_count(int* ndevices) {
  output(ndevices, "ndevices") = 0;  // CP2K reads the count without looking at the result.
  *ndevices = static_cast<int>(library().devices().size());
}

/// With no device both are 0: DBCSR's timers ask whether or not there is one.
inline void store_memory_info(size_t* mem_free, size_t* mem_total) {
  LibraryState& state = library();
  const Device* device = state.devices().empty() ? nullptr : &state.active();
  if (mem_free != nullptr) *mem_free = device != nullptr ? device->free_bytes() : 0;
  if (mem_total != nullptr) *mem_total = device != nullptr ? device->info().memory : 0;
}

/// Leaves NULL behind if make() throws.
template <class Make>
void store_new(void** result, const Make& make) {
  output(result, "for the result") = nullptr;
  *result = make();
}

}  // namespace accord::impl
