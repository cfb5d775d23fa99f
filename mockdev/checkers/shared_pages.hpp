// Guards bytes that share their page with other data, be it the heap's, a stack's or the mock's own. The page
// is protected only while no thread is in the mock, and an access to a neighbour is let through as a single
// step. That needs x86-64; elsewhere such bytes go unguarded.
#pragma once

#include <ucontext.h>

#include <span>

#include "core/span.hpp"

namespace accord::mock {

struct SharedPage {
  Span guarded;   // within one page
  bool readable;  // only writes are caught
};

inline constexpr std::size_t kMaxSharedPages = 32;

// Once, before any of the rest.
void enable_shared_pages();
// Around a thread's whole stay in the mock, outside the lock. Pairs nest.
void open_shared_pages();
void close_shared_pages();
// Under the lock.
void set_shared_pages(std::span<const SharedPage> pages);

// For the signal handler: true if the fault was at a neighbour, and the instruction can run again.
bool let_neighbour_through(std::byte* address, ucontext_t& context);

}  // namespace accord::mock
