// A backend's plane-wave functions on random numbers, against the plain sums.
#pragma once

#include <accord/pw.h>

#include <functional>
#include <random>
#include <string>

#include "grids/plane_waves.hpp"

namespace accord::grids {

struct TransformCalls {
  std::function<decltype(pw_gpu_cfffg)> cfffg;
  std::function<decltype(pw_gpu_sfffc)> sfffc;
  std::function<decltype(pw_gpu_cff)> cff, ffc, cf, fc;
  std::function<decltype(pw_gpu_f)> f;
  std::function<decltype(pw_gpu_fg)> fg;
  std::function<decltype(pw_gpu_sf)> sf;
};

/// FIND(name) gives something that calls the backend's function of that name.
#define ACCORD_TRANSFORM_CALLS(FIND)                                                             \
  accord::grids::TransformCalls {                                                                \
    FIND(pw_gpu_cfffg), FIND(pw_gpu_sfffc), FIND(pw_gpu_cff), FIND(pw_gpu_ffc), FIND(pw_gpu_cf), \
        FIND(pw_gpu_fc), FIND(pw_gpu_f), FIND(pw_gpu_fg), FIND(pw_gpu_sf)                        \
  }

class TransformRig {
 public:
  /// `report` gets a line for each call with a wrong result. The tolerance is a share of the largest number.
  TransformRig(TransformCalls calls, double tolerance, std::uint64_t seed,
               std::function<void(const std::string&)> report)
      : calls_(std::move(calls)), tolerance_(tolerance), random_(seed), report_(std::move(report)) {}

  void whole_forward(const Points& n, const WaveMap& map);
  void whole_backward(const Points& n, const WaveMap& map);
  /// cff, ffc, cf and fc.
  void planes(const Points& n);
  /// f, both ways.
  void lines(int n, int m);
  /// fg and sf.
  void mapped_lines(const Points& n, const WaveMap& map);

 private:
  template <class Number>
  void compare(const char* function, const Points& n, const std::vector<Number>& expected,
               const std::function<void(double*)>& call);
  Complexes complexes(size_t count);

  TransformCalls calls_;
  double tolerance_;
  std::mt19937_64 random_;
  std::function<void(const std::string&)> report_;
};

}  // namespace accord::grids
