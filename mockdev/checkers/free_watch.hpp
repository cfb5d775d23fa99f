// Notices when the program is about to free, reallocate or unmap memory that is being watched. Afterwards a
// command would crash in it, or corrupt the heap. The callers of these functions hold the lock.
#pragma once

#include "checkers/host_view.hpp"
#include "core/span.hpp"

namespace accord::mock {

// Runs under the lock. If it returns true, the memory stays allocated, and the program is told otherwise.
using FreeHandler = std::function<bool(Span range, const char* function)>;

void set_free_handler(const HostView& host, FreeHandler handler);
void watch_for_free(Span range);
void stop_watching_for_free(Span range);

}  // namespace accord::mock
