#pragma once

#include <accord/paged_pool.hpp>

#include "common/text.hpp"

namespace accord::paged::detail {

using Cause = Error::Cause;
using impl::text;

template <class... Parts>
[[noreturn]] void fail(Cause cause, const Parts&... parts) {
  throw Error(cause, text(parts...));
}

inline const char* name_of(Tier tier) {
  return tier == Tier::device ? "device" : tier == Tier::host ? "host" : "file";
}

}  // namespace accord::paged::detail
