// Whole-grid transforms, between pageable arrays as in CP2K.
#include <accord/pw.h>

#include <algorithm>
#include <numbers>

#include "grids/plane_waves.hpp"
#include "trial.hpp"

namespace accord::bench {
namespace {

/// The grid is a sum of a few plane waves, so that every number of either result is known.
class TransformTrial : public Trial {
 public:
  TransformTrial(const TimedBackend& backend, const Row& row)
      : forward_(row.kind == Kind::to_waves),
        to_waves_(BENCH_FUNCTION(backend, pw_gpu_cfffg)),
        from_waves_(BENCH_FUNCTION(backend, pw_gpu_sfffc)),
        finalize_(BENCH_FUNCTION(backend, pw_gpu_finalize)),
        points_{row.edge, row.edge, row.edge},
        map_(grids::wave_map(points_, false, false)),
        grid_(map_.places.size()),
        waves_(grid_.size()),
        out_(2 * grid_.size(), NAN) {
    grids::Complexes spectrum(grid_.size());
    const int n = row.edge;
    add_wave(spectrum, {1, 0, 0}, {0.5, 0.25});
    add_wave(spectrum, {2, n - 1, n / 3}, {-1, 0.75});
    add_wave(spectrum, {n / 2, n / 2 + 1, n - 3}, {0.125, -2});
    std::ranges::transform(map_.places, waves_.begin(), [&](int place) { return spectrum[place]; });
    BENCH_FUNCTION(backend, pw_gpu_init)();
  }
  ~TransformTrial() override { finalize_(); }

  void run(int repetitions) override {
    for (int i = 0; i < repetitions; ++i) {
      if (forward_) {
        to_waves_(grid_.data(), out_.data(), map_.places.data(), points_.data(), map_.ngpts(),
                  1.0 / map_.ngpts());
      } else {
        from_waves_(grids::as_doubles(waves_), out_.data(), map_.places.data(), points_.data(), map_.ngpts(),
                    1, 1);
      }
    }
  }

  void verify() override {
    const double* expected = forward_ ? grids::as_doubles(waves_) : grid_.data();
    if (!std::equal(expected, expected + (forward_ ? 2 : 1) * grid_.size(), out_.begin(),
                    [](double a, double b) { return std::abs(a - b) < 1e-12; })) {
      throw std::runtime_error("wrong result");
    }
  }

 private:
  /// With its opposite, which makes the sum real.
  void add_wave(grids::Complexes& spectrum, const grids::Points& k, std::complex<double> amplitude) {
    const size_t n = points_[0];
    spectrum[(k[2] * n + k[1]) * n + k[0]] += amplitude;
    spectrum[((n - k[2]) % n * n + (n - k[1]) % n) * n + (n - k[0]) % n] += conj(amplitude);
    grids::Reals values(n);
    for (size_t i = 0; i < n; ++i)
      values[i] = 2 * real(amplitude * std::polar(1.0, 2 * std::numbers::pi * double(i) / double(n)));
    for (size_t i = 0; i < grid_.size(); ++i)
      grid_[i] += values[(i % n * k[0] + i / n % n * k[1] + i / n / n * k[2]) % n];
  }

  bool forward_;
  decltype(&pw_gpu_cfffg) to_waves_;
  decltype(&pw_gpu_sfffc) from_waves_;
  decltype(&pw_gpu_finalize) finalize_;
  grids::Points points_;
  grids::WaveMap map_;
  grids::Reals grid_;
  grids::Complexes waves_;
  grids::Reals out_;
};

}  // namespace

std::unique_ptr<Trial> transform_trial(const TimedBackend& backend, const Row& row) {
  return std::make_unique<TransformTrial>(backend, row);
}

}  // namespace accord::bench
