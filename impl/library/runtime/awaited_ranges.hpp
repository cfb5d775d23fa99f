// The pageable host ranges that queued downloads have yet to write.
#pragma once

#include <cstddef>
#include <memory>

namespace accord::impl {

/// The range is listed for as long as the result lives.
std::shared_ptr<const void> await_range(const void* start, size_t size);

bool overlaps_awaited_range(const void* start, size_t size);

}  // namespace accord::impl
