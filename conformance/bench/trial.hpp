// One workload, set up on one backend.
#pragma once

#include <chrono>
#include <memory>

#include "rows.hpp"
#include "timed_backend.hpp"

namespace accord::bench {

class Trial {
 public:
  virtual ~Trial() = default;
  /// Makes the call this many times back to back, and waits for the last.
  virtual void run(int repetitions) = 0;
  /// Throws if the call gives a wrong result.
  virtual void verify() = 0;
};

std::unique_ptr<Trial> call_trial(const TimedBackend& backend, const Row& row);
std::unique_ptr<Trial> product_trial(const TimedBackend& backend, const Row& row);
std::unique_ptr<Trial> grid_trial(const TimedBackend& backend, const Row& row);
std::unique_ptr<Trial> transform_trial(const TimedBackend& backend, const Row& row);

inline std::unique_ptr<Trial> make_trial(const TimedBackend& backend, const Row& row) {
  if (row.water.molecules > 0) return grid_trial(backend, row);
  if (row.edge > 0) return transform_trial(backend, row);
  return row.shapes.empty() ? call_trial(backend, row) : product_trial(backend, row);
}

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace accord::bench
