// The moments in a call at which time passes and a fault may strike. Those of commands are the simulator's.
#pragma once

#include "core/memory.hpp"
#include "host/refusal.hpp"

namespace accord::mock {

// `call` is a position in all_calls().
void count_call(std::size_t call);
// Throws a Refusal if a fault fails the call.
void inject_call_fault(std::size_t call, std::uint64_t size);

// These two throw OutOfMemory. An allocation is committed at once, unless the profile's driver is lazy.
std::shared_ptr<Allocation> allocate_on(int device, Storage::Kind kind, std::size_t size, void* borrowed,
                                        bool used_at_once, bool pin_on_device = false);
void commit_for_use(Storage& storage);

// Spends the time of a build, and says whether a fault fails it.
bool inject_build_faults(bool compiles);

}  // namespace accord::mock
