// The handler for faults on pages that a checker has protected.
#pragma once

#include <ucontext.h>

#include <cstddef>

namespace accord::mock {

// Returns true if the page was its own and is now accessible.
using Catcher = bool (*)(std::byte* address, ucontext_t& context);
enum class TrapUser { footprint, host_guard };

// The program's own handler is back in place whenever no catcher is set, and gets every other fault.
void set_catcher(TrapUser user, Catcher catcher);

std::size_t page_size();
std::byte* page_of(const std::byte* address);

}  // namespace accord::mock
