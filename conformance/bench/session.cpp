#include "session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "trial.hpp"

namespace accord::bench {
namespace {

// Long enough that waking the worker and its final wait are lost in it.
constexpr double kSampleSeconds = 0.02;
constexpr double kMaxRepetitions = 10000;

}  // namespace

Session::Session(std::vector<WorkerSetup> setups, const std::vector<Row>& rows, Method method)
    : setups_(std::move(setups)), rows_(rows), method_(method) {
  for (const WorkerSetup& setup : setups_) {
    try {
      workers_.push_back(std::make_unique<Worker>(setup, rows_));
    } catch (const std::runtime_error& error) {
      throw support::InputError(fmt::format("cannot use the backend {}: {}", setup.backend, error.what()));
    }
  }
}

/// A backend that fails is out for this row, and gets a fresh process for the next.
template <class Step>
void Session::on_each_backend(Line& line, const Step& step) {
  for (std::size_t i = 0; i < workers_.size(); ++i) {
    if (!line.cells[i].failure.empty()) continue;
    try {
      step(i);
    } catch (const std::runtime_error& error) {
      line.cells[i] = {{}, support::one_line(error.what())};
      workers_[i].reset();
    }
  }
}

Line Session::measure(std::size_t row) { return rows_[row].cold ? measure_cold(row) : measure_warm(row); }

Line Session::measure_warm(std::size_t row) {
  Line line{rows_[row], std::vector<Cell>(workers_.size())};
  std::vector<int> repetitions(workers_.size(), 1);
  const auto calibrate = [&](std::size_t i) {
    repetitions[i] = static_cast<int>(
        std::clamp(kSampleSeconds / workers_[i]->time(repetitions[i]), 1.0, kMaxRepetitions));
  };
  on_each_backend(line, [&](std::size_t i) {
    if (!workers_[i]) workers_[i] = std::make_unique<Worker>(setups_[i], rows_);
    workers_[i]->prepare(row);
    calibrate(i);
  });
  // Kernels may be compiled or replaced during the first launches. Plain calls settle much sooner.
  const double warm_up = method_.warm_up_seconds / (line.row.shapes.empty() ? 10 : 1);
  const auto start = std::chrono::steady_clock::now();
  do {
    on_each_backend(line, calibrate);
  } while (seconds_since(start) < warm_up);
  for (int round = 0; round < method_.rounds; ++round) {
    on_each_backend(
        line, [&](std::size_t i) { line.cells[i].seconds.push_back(workers_[i]->time(repetitions[i])); });
  }
  on_each_backend(line, [&](std::size_t i) { workers_[i]->verify(); });
  return line;
}

Line Session::measure_cold(std::size_t row) {
  Line line{rows_[row], std::vector<Cell>(workers_.size())};
  on_each_backend(line, [&](std::size_t i) {
    const support::TemporaryFolder caches;
    WorkerSetup setup = setups_[i];
    setup.cache_folder = caches.path();
    Worker fresh(setup, rows_);
    fresh.prepare(row);
    line.cells[i].seconds = {fresh.time(1)};
    fresh.verify();
  });
  return line;
}

}  // namespace accord::bench
