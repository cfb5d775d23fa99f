#include "runtime/host_pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <future>
#include <memory>
#include <vector>

namespace accord::impl {
namespace {

constexpr size_t kSmallestPage = 4096;
constexpr size_t kBytesWorthAThread = size_t{8} << 20;
constexpr size_t kMostThreads = 4;

/// Clearing new pages takes longer than pinning them, and DBM's other threads wait for it in their pool.
void touch_pages(void* start, size_t size) {
  const size_t pages = (size + kSmallestPage - 1) / kSmallestPage;
  const size_t parts = std::clamp<size_t>(size / kBytesWorthAThread, 1, kMostThreads);
  const auto touch = [=](size_t part) {
    for (size_t page = pages * part / parts; page < pages * (part + 1) / parts; ++page)
      static_cast<volatile char*>(start)[page * kSmallestPage] = 0;
  };
  std::vector<std::future<void>> others(parts - 1);
  for (size_t part = 1; part < parts; ++part) others[part - 1] = std::async(touch, part);
  touch(0);
  for (std::future<void>& other : others) other.get();
}

class Pages {
 public:
  explicit Pages(size_t size)
      : size_(size), start_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (start_ == MAP_FAILED) throw Error(CL_OUT_OF_HOST_MEMORY, "the host has no room for it");
    madvise(start_, size, MADV_HUGEPAGE);
    // After a fork, a write would move the process to a copy of the page that the device goes on using.
    madvise(start_, size, MADV_DONTFORK);
  }
  ~Pages() { munmap(start_, size_); }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  void* start() const { return start_; }

 private:
  size_t size_;
  void* start_;
};

}  // namespace

cl::Buffer buffer_on_own_pages(cl_context context, size_t size) {
  auto pages = std::make_unique<Pages>(size);
  touch_pages(pages->start(), size);
  cl::Buffer buffer =
      create<cl::Buffer>("clCreateBuffer", clCreateBuffer, context,
                         cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR}, size, pages->start());
  const auto unmap = [](cl_mem, void* owned) { delete static_cast<Pages*>(owned); };
  check(clSetMemObjectDestructorCallback(buffer.get(), unmap, pages.get()),
        "clSetMemObjectDestructorCallback");
  [[maybe_unused]] const Pages* owned_by_the_buffer = pages.release();
  return buffer;
}

}  // namespace accord::impl
