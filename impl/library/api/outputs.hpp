// Results that both ACC and the offload runtime return through pointer arguments.
#pragma once

#include "api/boundary.hpp"

namespace accord::impl {

/// Stores what make() gives, or else zero: CP2K reads some results without looking at the status.
template <class T, class Make>
int status_of_result(const EntryPoint& call, T* result, const char* name, const Make& make) {
  if (result != nullptr) *result = T{};
  return status_of(call, [&] {
    T& target = output(result, name);
    target = make();
  });
}

template <class Make>
int status_of_new(const EntryPoint& call, void** result, const Make& make) {
  return status_of_result(call, result, "for the result", make);
}

template <class Make>
void new_or_abort(const EntryPoint& call, void** result, const Make& make) {
  if (status_of_new(call, result, make) != 0) std::abort();
}

inline int count_devices(const char* call, int* ndevices) {
  return status_of_result(call, ndevices, "ndevices",
                          [] { return static_cast<int>(library().devices().size()); });
}

/// With no device both are 0: DBCSR's timers ask whether or not there is one.
inline void store_memory_info(size_t* mem_free, size_t* mem_total) {
  LibraryState& state = library();
  const Device* device = state.devices().empty() ? nullptr : &state.active();
  if (mem_free != nullptr) *mem_free = device != nullptr ? device->free_bytes() : 0;
  if (mem_total != nullptr) *mem_total = device != nullptr ? device->info().memory : 0;
}

}  // namespace accord::impl
