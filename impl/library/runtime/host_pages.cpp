#include "runtime/host_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace accord::impl {
namespace {

constexpr size_t kSmallestPage = 4096;

class Pages {
 public:
  explicit Pages(size_t size)
      : size_(size), start_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (start_ == MAP_FAILED) throw Error(CL_OUT_OF_HOST_MEMORY, "the host has no room for it");
    madvise(start_, size, MADV_HUGEPAGE);
    // After a fork, a write would move the process to a copy of the page that the device goes on using.
    madvise(start_, size, MADV_DONTFORK);
    for (size_t at = 0; at < size; at += kSmallestPage) static_cast<volatile char*>(start_)[at] = 0;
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
