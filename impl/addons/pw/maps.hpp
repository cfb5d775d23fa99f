// The maps of the latest gathers and scatters, kept on the device.
#pragma once

#include <list>

#include "../device_work.hpp"

namespace accord::impl::pw {

/// Where a call's plane waves lie in its spectrum.
struct Waves {
  const int* map;
  int ngpts;
  int nmaps;
  double scale;
};

class Maps {
 public:
  explicit Maps(DeviceWork& work) : work_(work) {}

  /// These throw if a place is not below `length`. The second gives the `sources` of pw_scatter.
  cl_mem for_gather(const Waves& waves, size_t length) { return find(waves, length, false); }
  cl_mem for_scatter(const Waves& waves, size_t length) { return find(waves, length, true); }

 private:
  struct Entry {
    bool scatters;
    size_t length;
    int ngpts;
    std::vector<int> places;  ///< A map is known by its contents, since the caller may change them.
    DeviceArray array;
  };

  cl_mem find(const Waves& waves, size_t length, bool scatters);

  DeviceWork& work_;
  std::list<Entry> entries_;  ///< The latest first.
};

}  // namespace accord::impl::pw
