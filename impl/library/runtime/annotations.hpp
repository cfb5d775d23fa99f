// Tells a driver that checks programs what the library's pools, staging and polling would hide from it. On
// any other driver each of these costs one test of a null pointer.
#pragma once

#include <CL/cl.h>
#include <accord/annotations.h>

#include <atomic>

namespace accord::impl {

/// Set once, as the library starts.
inline std::atomic<const accord_annotations*> driver_annotations = nullptr;

/// As in annotate<&accord_annotations::name_queue>(queue, name).
template <auto kMember, class... Arguments>
void annotate(Arguments... arguments) {
  if (const accord_annotations* table = driver_annotations.load(std::memory_order_relaxed))
    (table->*kMember)(arguments...);
}

/// Whose leak an object would be.
enum class Owner { caller, library };

inline void mark_as_own(void* handle) { annotate<&accord_annotations::own>(handle); }

/// While it lives, this thread's waits and queries are not the caller's, and must not excuse a race.
class OwnWaits {
 public:
  OwnWaits() { annotate<&accord_annotations::begin_own_waits>(); }
  OwnWaits(const OwnWaits&) = delete;
  ~OwnWaits() { annotate<&accord_annotations::end_own_waits>(); }
};

}  // namespace accord::impl
