// The memory and the file behind a pool, cut into slots of one page.
#pragma once

#include <array>
#include <vector>

#include "handles.hpp"

namespace accord::paged::detail {

/// An array with an entry for each value of an enumeration.
template <class Enum, class T, std::size_t size>
struct Per : std::array<T, size> {
  T& operator[](Enum key) { return this->at(static_cast<std::size_t>(key)); }
  const T& operator[](Enum key) const { return this->at(static_cast<std::size_t>(key)); }
};

/// It has no name, so it disappears with the process however that ends.
class SpillFile {
 public:
  SpillFile(std::string folder, std::size_t bytes);
  SpillFile(const SpillFile&) = delete;
  ~SpillFile();

  void read(void* target, std::size_t offset, std::size_t bytes) const;
  void write(void* source, std::size_t offset, std::size_t bytes) const;

 private:
  std::string folder_;
  int descriptor_ = -1;
};

class Tiers {
 public:
  /// Refuses a configuration that cannot work, and takes all the memory at once.
  explicit Tiers(const Config& config);

  std::size_t page_bytes() const { return page_bytes_; }
  std::size_t capacity(Tier tier) const { return capacity_[tier]; }
  Tier lowest() const { return file_ ? Tier::file : Tier::host; }
  void* address(Tier tier, std::size_t slot) const;
  const SpillFile& file() const { return *file_; }

 private:
  std::size_t page_bytes_;
  Per<Tier, std::size_t, 3> capacity_{};
  Handle device_;
  std::size_t slots_per_chunk_ = 1;
  std::vector<Handle> host_chunks_;
  std::optional<SpillFile> file_;
};

}  // namespace accord::paged::detail
