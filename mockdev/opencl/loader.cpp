#include "opencl/loader.hpp"

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <span>

namespace accord::mock {
namespace {

using ReturnAddresses = std::array<void*, 24>;

// The address to which the discovering function will return.
const void* discovery_return = nullptr;

std::span<void*> return_addresses(ReturnAddresses& space) {
  return std::span(space).first(backtrace(space.data(), static_cast<int>(space.size())));
}

}  // namespace

void remember_discovery(const void* caller) {
  ReturnAddresses space;
  const std::span<void*> addresses = return_addresses(space);
  const auto found = std::ranges::find(addresses, caller);
  discovery_return = addresses.end() - found > 1 ? found[1] : nullptr;
}

bool called_by_loader() {
  if (discovery_return == nullptr) return false;
  ReturnAddresses space;
  const std::span<void*> addresses = return_addresses(space);
  // The program's first call shows that the discovery is over.
  if (std::ranges::find(addresses, discovery_return) == addresses.end()) discovery_return = nullptr;
  return discovery_return != nullptr;
}

}  // namespace accord::mock
