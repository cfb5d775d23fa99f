// The untyped layer under <accord/paged.hpp>: a pool of tiers, and control over where pages are.
//
// Every function throws accord::paged::Error when it fails, and then no data is lost. A pool and its vectors
// may be used from any thread, and serve one call at a time.
#pragma once

#include <accord/opencl.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#define ACCORD_PAGED_API __attribute__((visibility("default")))

namespace accord::paged {

enum class Tier { device, host, file };
enum class Access { read, write, overwrite };
enum class Route { upload, download, file_read, file_write };
/// `capacity` is a page that made room for another. The rest name the call that asked for the page.
enum class Reason { view, prefetch, pin, copy, flush, evict, capacity };

struct ACCORD_PAGED_API Error : std::runtime_error {
  enum class Cause { usage, capacity, device, file };
  Error(Cause why, const std::string& message) : std::runtime_error(message), cause(why) {}
  Cause cause;
};

/// Capacities are rounded down to whole pages. The lowest tier holds every page, and those above are caches.
struct Config {
  std::size_t page_bytes = std::size_t{16} << 20;  ///< A multiple of 4096.
  std::size_t device_bytes = 0;                    ///< Ignored if there is no device.
  std::size_t host_bytes = 0;
  std::size_t file_bytes = 0;
  std::string folder = {};  ///< Where the file tier goes.
};

/// Elements from `first` on: `count` of them, or all the rest.
struct Range {
  static constexpr std::size_t rest = SIZE_MAX;
  std::size_t first = 0;
  std::size_t count = rest;
};

struct Moved {
  std::uint64_t pages = 0, bytes = 0;
};

namespace detail {
class Pager;
struct Storage;
struct Lease;
}  // namespace detail

/// Tiers on the calling thread's active device, shared by any number of vectors. A copy is another handle to
/// the same tiers, which last until their last vector and view has gone.
class ACCORD_PAGED_API Pool {
 public:
  explicit Pool(const Config& config);

  /// In pages. The device's capacity is 0 if there is no device.
  std::size_t capacity(Tier tier) const;
  std::size_t used(Tier tier) const;
  /// Transfers started so far, for one reason or for all.
  Moved moved(Route route, std::optional<Reason> reason = {}) const;
  /// Pages that a view found in place or on their way.
  std::uint64_t hits() const;
  /// Pages that left a tier.
  std::uint64_t evictions(Tier tier) const;
  /// Page transfers that failed, or were given up because one before them had.
  std::uint64_t failures() const;
  /// The counters that are not zero, one a line.
  std::string report() const;

 private:
  friend class Pages;
  std::shared_ptr<detail::Pager> pager_;
};

/// The pages of a vector. An operation on a range applies to each page that the range touches.
class ACCORD_PAGED_API Pages {
 public:
  Pages(const Pool& pool, std::size_t size, std::size_t element_bytes);
  Pages(Pages&&) noexcept = default;
  Pages& operator=(Pages&&) noexcept = default;

  std::size_t size() const;
  /// The elements in a page.
  std::size_t page_size() const;
  /// Whether the tier has the latest value of the element. A page that is still on its way does not count.
  bool is_in(Tier tier, std::size_t element) const;

  /// Starts to bring pages to the device or the host.
  void prefetch(Tier tier, Range range = {}) const;
  /// Brings pages to the device or the host, where they keep their room until as many calls of unpin.
  void pin(Tier tier, Range range = {});
  void unpin(Tier tier, Range range = {});
  /// Frees the pages' room on the device or the host, after saving changes in the tier below.
  void evict(Tier tier, Range range = {});
  /// Saves changes in the lowest tier, and waits. The pages stay where they are.
  void flush(Range range = {});
  /// Starts to download changes from the device, so that a later eviction need not wait for that.
  void write_back(Range range = {});

 protected:
  void copy_from(const Pages& source, Range range, std::size_t first, void* stream);

 private:
  friend class View;
  const std::shared_ptr<detail::Storage>& storage() const;
  std::shared_ptr<detail::Storage> storage_;
};

/// Keeps a range on the host, or on the device for the work that is put on one stream while the view lives.
class ACCORD_PAGED_API View {
 public:
  View(View&&) noexcept;
  View& operator=(View&&) noexcept;
  ~View();

  std::size_t size() const { return size_; }
  /// A piece is the part of the range that lies in one page.
  std::size_t pieces() const;

 protected:
  View(const Pages& pages, Range range, Access access, Tier tier, void* stream);
  std::pair<void*, std::size_t> raw_piece(std::size_t index) const;
  cl_uint bind(cl_kernel kernel, cl_uint first) const;

  void* const* page_starts_ = nullptr;
  std::size_t page_size_ = 1, offset_ = 0, size_ = 0;

 private:
  std::unique_ptr<detail::Lease> lease_;
};

/// OpenCL C to put before a kernel that takes views: see DeviceView::bind.
ACCORD_PAGED_API const char* kernel_source();

}  // namespace accord::paged
