#include "grids/plane_waves.hpp"

#include <algorithm>
#include <cstdint>
#include <numbers>

namespace accord::grids {
namespace {

Complexes to_complexes(const Reals& numbers) { return {numbers.begin(), numbers.end()}; }

Reals real_parts(const Complexes& numbers) {
  Reals parts;
  parts.reserve(numbers.size());
  for (const std::complex<double>& number : numbers) parts.push_back(number.real());
  return parts;
}

Complexes gather_waves(const Complexes& array, const WaveMap& map, double scale) {
  Complexes waves(map.ngpts());
  for (size_t i = 0; i < waves.size(); ++i) waves[i] = scale * array.at(map.places[i]);
  return waves;
}

Complexes scatter_waves(const Complexes& waves, const WaveMap& map, size_t length, double scale) {
  Complexes array(length);
  const size_t count = map.ngpts();
  for (size_t i = 0; i < count; ++i) array.at(map.places[i]) = scale * waves.at(i);
  for (size_t i = count; i < map.places.size(); ++i) array.at(map.places[i]) = scale * conj(waves[i - count]);
  return array;
}

}  // namespace

WaveMap wave_map(const Points& npts, bool sphere, bool half_space) {
  const auto [nx, ny, nz] = npts;
  const auto square = [](int64_t index, int64_t n) {
    return std::min(index, n - index) * std::min(index, n - index);
  };
  const int64_t radius = (std::min({nx, ny, nz}) - 1) / 2;
  struct Wave {
    int64_t squared_length;
    int place, opposite;
  };
  std::vector<Wave> waves;
  for (int place = 0; place < nx * ny * nz; ++place) {
    const int x = place % nx, y = place / nx % ny, z = place / nx / ny;
    const Wave wave{square(x, nx) + square(y, ny) + square(z, nz), place,
                    ((nz - z) % nz * ny + (ny - y) % ny) * nx + (nx - x) % nx};
    if (sphere && wave.squared_length > radius * radius) continue;
    if (!half_space || wave.place <= wave.opposite) waves.push_back(wave);
  }
  std::stable_sort(waves.begin(), waves.end(),
                   [](const Wave& a, const Wave& b) { return a.squared_length < b.squared_length; });
  WaveMap map{{}, half_space ? 2 : 1};
  for (const Wave& wave : waves) map.places.push_back(wave.place);
  if (half_space) {
    for (const Wave& wave : waves) map.places.push_back(wave.opposite);
  }
  return map;
}

Complexes f_on_host(const Complexes& in, int dir, int n, int m) {
  const size_t length = n, lines = m;
  const bool forward = dir > 0;
  Complexes roots(length), line(length), out(length * lines);
  for (size_t k = 0; k < length; ++k) {
    roots[k] = std::polar(1.0L, (forward ? -2 : 2) * std::numbers::pi_v<long double> * k / length);
  }
  for (size_t j = 0; j < lines; ++j) {
    for (size_t k = 0; k < length; ++k) line[k] = in.at(forward ? k * lines + j : j * length + k);
    for (size_t k = 0; k < length; ++k) {
      std::complex<double> sum = 0;
      for (size_t i = 0; i < length; ++i) sum += line[i] * roots[i * k % length];
      out[forward ? j * length + k : k * lines + j] = sum;
    }
  }
  return out;
}

Complexes cf_on_host(const Reals& in, const Points& npts) {
  return f_on_host(to_complexes(in), 1, npts[2], npts[0] * npts[1]);
}

Reals fc_on_host(const Complexes& in, const Points& npts) {
  return real_parts(f_on_host(in, -1, npts[2], npts[0] * npts[1]));
}

Complexes cff_on_host(const Reals& in, const Points& npts) {
  return f_on_host(cf_on_host(in, npts), 1, npts[1], npts[0] * npts[2]);
}

Reals ffc_on_host(const Complexes& in, const Points& npts) {
  return fc_on_host(f_on_host(in, -1, npts[1], npts[0] * npts[2]), npts);
}

Complexes fg_on_host(const Complexes& in, const WaveMap& map, int nx, int mmax, double scale) {
  return gather_waves(f_on_host(in, 1, nx, mmax), map, scale);
}

Complexes sf_on_host(const Complexes& in, const WaveMap& map, int nx, int mmax, double scale) {
  return f_on_host(scatter_waves(in, map, size_t(nx) * mmax, scale), -1, nx, mmax);
}

// Each step makes the slowest axis the fastest, so three of them restore the grid's layout.
Complexes cfffg_on_host(const Reals& in, const WaveMap& map, const Points& npts, double scale) {
  return fg_on_host(cff_on_host(in, npts), map, npts[0], npts[1] * npts[2], scale);
}

Reals sfffc_on_host(const Complexes& in, const WaveMap& map, const Points& npts, double scale) {
  return ffc_on_host(sf_on_host(in, map, npts[0], npts[1] * npts[2], scale), npts);
}

}  // namespace accord::grids
