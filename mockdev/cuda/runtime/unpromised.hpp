// What real drivers do although the reference does not promise it: cudaFree waits for the device, and an
// asynchronous copy is done with pageable memory when it returns. The mock does the same, so programs get
// their results. But the checkers learn of no order from it, and a finding that it alone cures becomes a
// warning.
#pragma once

#include <span>

#include "core/command.hpp"

namespace accord::mock::cuda {

void wait_without_promise(std::span<const CommandPtr> commands);
// Before the source of an upload is copied aside.
void announce_staging(const std::byte* source, std::size_t size);
void mark_staged_without_promise(const Command& upload);

}  // namespace accord::mock::cuda
