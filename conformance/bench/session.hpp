// Measures rows on all backends in turn, so that a drift of the machine reaches each of them alike.
#pragma once

#include <memory>

#include "results.hpp"
#include "worker.hpp"

namespace accord::bench {

struct Method {
  int rounds = 5;
  double warm_up_seconds = 1.5;
};

class Session {
 public:
  /// Throws InputError if a backend cannot be used.
  Session(std::vector<WorkerSetup> setups, const std::vector<Row>& rows, Method method);

  Line measure(std::size_t row);

 private:
  template <class Step>
  void on_each_backend(Line& line, const Step& step);
  Line measure_warm(std::size_t row);
  Line measure_cold(std::size_t row);

  std::vector<WorkerSetup> setups_;
  const std::vector<Row>& rows_;
  Method method_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace accord::bench
