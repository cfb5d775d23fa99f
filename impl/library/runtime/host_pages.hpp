// Pinned buffers on pages of the library's own.
#pragma once

#include "common/opencl.hpp"

namespace accord::impl {

/// Below this size a driver's own pages cost little, and huge pages gain nothing.
inline constexpr size_t kMinOwnPages = size_t{4} << 20;

/// A buffer on huge pages that are in memory already. Clearing pages is most of the cost of pinning, and a
/// driver would do it in small pages, under a lock that stops every other thread's calls.
cl::Buffer buffer_on_own_pages(cl_context context, size_t size);

}  // namespace accord::impl
