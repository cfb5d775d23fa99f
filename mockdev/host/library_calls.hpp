// The call of a library above the driver that a thread is in, such as offloadMalloc. The caller holds the
// entry lock.
#pragma once

#include <cstdint>

namespace accord::mock {

// Says whether a fault fails the call. Of nested pairs the outermost counts.
bool enter_library_call(const char* name, std::uint64_t bytes);
void leave_library_call();

}  // namespace accord::mock
