// Host work on the caller's OpenMP threads, which have nothing else to do during a blocking call of CP2K's.
#pragma once

#include <algorithm>
#include <exception>
#include <vector>

namespace accord::impl {

inline size_t piece_count(size_t count, size_t piece) { return (count + piece - 1) / piece; }

/// Calls body(begin, end) for each `piece` of the numbers below `count`. Neither the pieces nor the exception
/// that comes out, which is the first piece's to throw, depend on the number of threads.
template <class Body>
void in_pieces(size_t count, size_t piece, const Body& body) {
  if (count <= piece) return body(size_t{0}, count);
  std::vector<std::exception_ptr> failures(piece_count(count, piece));
#pragma omp parallel for schedule(dynamic)
  for (size_t i = 0; i < failures.size(); ++i) {
    try {
      body(i * piece, std::min(count, (i + 1) * piece));
    } catch (...) {
      failures[i] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace accord::impl
