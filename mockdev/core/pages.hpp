// Host memory that stands for a device's. A large range is a private mapping of one small template, so it
// reads as poison and costs only the pages that are written.
#pragma once

#include <cstddef>
#include <span>

namespace accord::mock {

// What memory holds that is new, that a download has yet to fill, or that was freed.
struct Poison {
  // As float and double these are huge and finite: a NaN would slip through `error > tolerance`.
  std::byte fresh{0x7B}, pending{0x7C}, freed{0x7D};
};
// But a NaN survives a multiplication by zero.
inline constexpr Poison kNanPoison{std::byte{0xFF}, std::byte{0xFF}, std::byte{0xFF}};

// The process's, which is set before any memory is allocated.
Poison& poison();

class Pages {
 public:
  // Bytes behind the end that belong to nothing else, so that a short overrun harms no other data.
  static constexpr std::size_t kGuard = 256;

  // Whole pages, so that a checker can protect them. Throws std::bad_alloc.
  explicit Pages(std::size_t size);
  // The poison stays readable for a while, as stale memory of a device would.
  ~Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  std::byte* data() const { return data_; }
  // `size` is a multiple of the pattern's, which is a power of two up to 128.
  void fill(std::byte* start, std::size_t size, std::span<const std::byte> pattern) const;
  void poison_as_new(std::byte* start, std::size_t size) const { fill(start, size, {&poison().fresh, 1}); }
  void poison_as_freed() const;

 private:
  std::byte* data_ = nullptr;
  std::size_t capacity_;
};

void fill_bytes(std::byte* start, std::size_t size, std::span<const std::byte> pattern);
// Like memmove, but a large copy does not write pages that are equal already.
void copy_bytes(std::byte* target, const std::byte* source, std::size_t size);

}  // namespace accord::mock
