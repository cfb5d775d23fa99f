#include "grids/transform_rig.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grids/model.hpp"

namespace accord::grids {
namespace {

constexpr double kScale = 0.375;

size_t size_of(const Points& n) { return size_t(n[0]) * n[1] * n[2]; }

}  // namespace

template <class Number>
void TransformRig::compare(const char* function, const Points& n, const std::vector<Number>& expected,
                           const std::function<void(double*)>& call) {
  constexpr double kUntouched = 1e300;
  const std::span wanted(reinterpret_cast<const double*>(expected.data()),
                         expected.size() * sizeof(Number) / sizeof(double));
  Reals out(wanted.size() + 2, kUntouched);
  call(out.data());
  std::string wrong = difference(std::span(out).first(wanted.size()), wanted, tolerance_);
  if (out[wanted.size()] != kUntouched || out.back() != kUntouched) wrong = "it wrote past the end of out";
  if (!wrong.empty()) report_(fmt::format("pw_gpu_{} on {}: {}", function, fmt::join(n, " x "), wrong));
}

Complexes TransformRig::complexes(size_t count) {
  Complexes numbers(count);
  std::ranges::copy(random_values(2 * count, random_), as_doubles(numbers));
  return numbers;
}

void TransformRig::whole_forward(const Points& n, const WaveMap& map) {
  const Reals in = random_values(size_of(n), random_);
  compare("cfffg", n, cfffg_on_host(in, map, n, kScale), [&](double* out) {
    calls_.cfffg(in.data(), out, map.places.data(), n.data(), map.ngpts(), kScale);
  });
}

void TransformRig::whole_backward(const Points& n, const WaveMap& map) {
  const Complexes in = complexes(map.ngpts());
  compare("sfffc", n, sfffc_on_host(in, map, n, kScale), [&](double* out) {
    calls_.sfffc(as_doubles(in), out, map.places.data(), n.data(), map.ngpts(), map.nmaps, kScale);
  });
}

void TransformRig::planes(const Points& n) {
  const Reals grid = random_values(size_of(n), random_);
  const Complexes in = complexes(grid.size());
  compare("cff", n, cff_on_host(grid, n), [&](double* out) { calls_.cff(grid.data(), out, n.data()); });
  compare("cf", n, cf_on_host(grid, n), [&](double* out) { calls_.cf(grid.data(), out, n.data()); });
  compare("ffc", n, ffc_on_host(in, n), [&](double* out) { calls_.ffc(as_doubles(in), out, n.data()); });
  compare("fc", n, fc_on_host(in, n), [&](double* out) { calls_.fc(as_doubles(in), out, n.data()); });
}

void TransformRig::lines(int n, int m) {
  const Complexes in = complexes(size_t(n) * m);
  for (const int dir : {1, -1}) {
    compare(dir > 0 ? "f forward" : "f backward", {n, m, 1}, f_on_host(in, dir, n, m),
            [&](double* out) { calls_.f(as_doubles(in), out, dir, n, m); });
  }
}

void TransformRig::mapped_lines(const Points& n, const WaveMap& map) {
  const int lines = n[1] * n[2], count = map.ngpts(), *places = map.places.data();
  const Complexes spectrum = complexes(size_of(n)), waves = complexes(count);
  compare("fg", n, fg_on_host(spectrum, map, n[0], lines, kScale),
          [&](double* out) { calls_.fg(as_doubles(spectrum), out, places, n.data(), lines, count, kScale); });
  compare("sf", n, sf_on_host(waves, map, n[0], lines, kScale), [&](double* out) {
    calls_.sf(as_doubles(waves), out, places, n.data(), lines, count, map.nmaps, kScale);
  });
}

}  // namespace accord::grids
