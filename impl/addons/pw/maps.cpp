#include "maps.hpp"

#include <atomic>

#include "../parallel.hpp"

namespace accord::impl::pw {
namespace {

/// Both directions on the four to eight levels of CP2K's multigrid.
constexpr size_t kMaxMaps = 16;
constexpr size_t kPlacesPerThread = 1 << 16;

bool same_places(std::span<const int> first, std::span<const int> second) {
  if (first.size() != second.size()) return false;
  std::atomic<bool> same = true;
  in_pieces(first.size(), kPlacesPerThread, [&](size_t begin, size_t end) {
    if (same && !std::equal(&first[begin], first.data() + end, &second[begin])) same = false;
  });
  return same;
}

std::vector<int> sources_of(std::span<const int> places, int ngpts, size_t length) {
  std::vector<int> sources(length);
  for (int i = 0; i < ngpts; ++i) sources[places[i]] = i + 1;
  for (size_t i = ngpts; i < places.size(); ++i) sources[places[i]] = -static_cast<int>(i - ngpts) - 1;
  return sources;
}

}  // namespace

cl_mem Maps::find(const Waves& waves, size_t length, bool scatters) {
  const std::span places(waves.map, size_t(waves.ngpts) * waves.nmaps);
  const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.scatters == scatters && entry.length == length && entry.ngpts == waves.ngpts &&
           same_places(entry.places, places);
  });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
    return known->array.buffer();
  }
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] < 0 || size_t(places[i]) >= length)
      throw Error(text("map[", i, "] is ", places[i], ", outside 0 to ", length - 1));
  }
  if (entries_.size() == kMaxMaps) entries_.pop_back();
  Entry& entry =
      entries_.emplace_front(Entry{scatters, length, waves.ngpts, {places.begin(), places.end()}, {}});
  work_.upload(entry.array, scatters ? sources_of(places, waves.ngpts, length) : entry.places);
  return entry.array.buffer();
}

}  // namespace accord::impl::pw
