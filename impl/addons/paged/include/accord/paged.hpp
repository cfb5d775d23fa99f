// Vectors that are larger than the device's memory, and the views through which they are read and written.
#pragma once

#include <accord/paged_pool.hpp>
#include <span>
#include <type_traits>

namespace accord::paged {

template <class T>
class Vector;

/// Indices count from the start of the view, and are not checked.
template <class T>
class HostView : public View {
 public:
  T& operator[](std::size_t index) const {
    index += offset_;
    return static_cast<T*>(page_starts_[index / page_size_])[index % page_size_];
  }

  std::span<T> piece(std::size_t index) const {
    const auto [start, count] = raw_piece(index);
    return {static_cast<T*>(start), count};
  }

 private:
  friend class Vector<std::remove_const_t<T>>;
  HostView(const Pages& pages, Range range, Access access)
      : View(pages, range, access, Tier::host, nullptr) {}
};

/// It may end as soon as the work is enqueued. Its stream must outlive it.
template <class T>
class DeviceView : public View {
 public:
  struct Piece {
    T* data;  ///< A device pointer, for the offload, ACC and LIBSMM calls.
    std::size_t size;
  };

  Piece piece(std::size_t index) const {
    const auto [start, count] = raw_piece(index);
    return {static_cast<T*>(start), count};
  }

  /// bind(kernel, first) sets the arguments that ACCORD_IN or ACCORD_OUT declares from index `first` on, and
  /// returns the index after them.
  using View::bind;

 private:
  friend class Vector<std::remove_const_t<T>>;
  DeviceView(const Pages& pages, Range range, Access access, void* stream)
      : View(pages, range, access, Tier::device, stream) {}
};

/// Starts with every byte zero. The size of T must divide the pool's page size.
template <class T>
class Vector : public Pages {
  static_assert(std::is_trivially_copyable_v<T>, "pages are moved as bytes");

 public:
  Vector(const Pool& pool, std::size_t size) : Pages(pool, size, sizeof(T)) {}

  HostView<const T> read(Range range = {}) const { return {*this, range, Access::read}; }
  HostView<T> write(Range range = {}) { return {*this, range, Access::write}; }
  /// Does not fetch the old values, so the caller must set every element of the range.
  HostView<T> overwrite(Range range = {}) { return {*this, range, Access::overwrite}; }

  DeviceView<const T> read_on(void* stream, Range range = {}) const {
    return {*this, range, Access::read, stream};
  }
  DeviceView<T> write_on(void* stream, Range range = {}) { return {*this, range, Access::write, stream}; }
  DeviceView<T> overwrite_on(void* stream, Range range = {}) {
    return {*this, range, Access::overwrite, stream};
  }

  /// Copies a range of any size to the elements from `first` on: on the host, or with a stream on the device.
  void copy(const Vector& source, Range range = {}, std::size_t first = 0, void* stream = nullptr) {
    copy_from(source, range, first, stream);
  }
};

}  // namespace accord::paged
