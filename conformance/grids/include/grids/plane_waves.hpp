// The transforms of <accord/pw.h> as plain sums, and maps like CP2K's.
#pragma once

#include <array>
#include <complex>
#include <vector>

namespace accord::grids {

using Reals = std::vector<double>;
using Complexes = std::vector<std::complex<double>>;
using Points = std::array<int, 3>;

/// The arguments map, ngpts and nmaps.
struct WaveMap {
  std::vector<int> places;
  int nmaps = 1;

  int ngpts() const { return int(places.size()) / nmaps; }
};

/// Lists the plane waves of a grid by rising length. A sphere leaves out those beyond the shortest axis's
/// last; half a space lists one of each opposite pair, and has the other's place in a second map. CP2K's
/// default is neither. The map also serves pw_gpu_fg and pw_gpu_sf, with mmax = ny * nz.
WaveMap wave_map(const Points& npts, bool sphere, bool half_space);

// Each takes time in step with the number of points times the lengths of the axes that it transforms.
Complexes cfffg_on_host(const Reals& in, const WaveMap& map, const Points& npts, double scale);
Reals sfffc_on_host(const Complexes& in, const WaveMap& map, const Points& npts, double scale);
Complexes cff_on_host(const Reals& in, const Points& npts);
Reals ffc_on_host(const Complexes& in, const Points& npts);
Complexes cf_on_host(const Reals& in, const Points& npts);
Reals fc_on_host(const Complexes& in, const Points& npts);
Complexes f_on_host(const Complexes& in, int dir, int n, int m);
Complexes fg_on_host(const Complexes& in, const WaveMap& map, int nx, int mmax, double scale);
Complexes sf_on_host(const Complexes& in, const WaveMap& map, int nx, int mmax, double scale);

/// The numbers as the interface takes them.
inline double* as_doubles(Complexes& numbers) { return reinterpret_cast<double*>(numbers.data()); }
inline const double* as_doubles(const Complexes& numbers) {
  return reinterpret_cast<const double*>(numbers.data());
}

}  // namespace accord::grids
