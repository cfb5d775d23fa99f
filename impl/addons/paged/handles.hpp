// libaccord's handles as objects. These use the ACC interface, whose calls return errors and do not abort.
#pragma once

#include <accord/acc.h>

#include "error.hpp"

namespace accord::paged::detail {

/// Throws with libaccord's message unless one of its calls succeeded.
void check(int status, Cause cause = Cause::device);
void check_opencl(cl_int status, const std::string& action);

using Handle = std::shared_ptr<void>;

Handle new_stream(const char* name);
Handle new_event();
Handle new_device_memory(std::size_t bytes);
Handle new_host_memory(std::size_t bytes, bool pinned);
cl_context context_of(void* stream);

/// Waits for the stream and forgets its failures.
void drain(void* stream) noexcept;

}  // namespace accord::paged::detail
