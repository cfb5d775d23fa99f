#include "timed_backend.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "support/files.hpp"

// DBCSR supplies these to its backend, which may import them. Here there is no timer, and then DBCSR's own
// give the handle -1.
extern "C" void c_dbcsr_timeset(const char** /*name*/, const int* /*length*/, int* handle) { *handle = -1; }
extern "C" void c_dbcsr_timestop(const int* /*handle*/) {}

#define CALL_ACC(backend, name, ...) expect_success(BENCH_FUNCTION(backend, name)(__VA_ARGS__), #name)

namespace accord::bench {

bool is_library_path(const std::string& what) { return what.find_first_of("/.") != std::string::npos; }

void expect_success(int status, const char* call) {
  if (status != 0) throw std::runtime_error(fmt::format("{} returned {}", call, status));
}

TimedBackend::TimedBackend(const std::string& what, int device) {
  if (!is_library_path(what)) setenv("ACCORD_BACKEND", what.c_str(), 1);
  const std::string path = !is_library_path(what) ? support::in_library_folder(ACCORD_REFERENCE_LIBRARY)
                           : what.find('/') == std::string::npos ? "./" + what
                                                                 : what;
  library_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library_ == nullptr) throw std::runtime_error(dlerror());
  if (find("c_dbcsr_acc_init") != nullptr) {
    int devices = 0;
    CALL_ACC(*this, c_dbcsr_acc_get_ndevices, &devices);
    if (device >= devices)
      throw std::runtime_error(fmt::format("it has {} devices, so no device {}", devices, device));
    CALL_ACC(*this, c_dbcsr_acc_set_active_device, device);
    expect_success(BENCH_FUNCTION(*this, c_dbcsr_acc_init)(), "c_dbcsr_acc_init");
    if (find("libsmm_acc_init") != nullptr)
      expect_success(BENCH_FUNCTION(*this, libsmm_acc_init)(), "libsmm_acc_init");
  } else if (find("offloadMalloc") == nullptr) {
    throw std::runtime_error("it exports neither the ACC nor the offload interface");
  } else if (find("libxstream_init") != nullptr) {
    expect_success(BENCH_FUNCTION(*this, libxstream_init)(), "libxstream_init");
    CALL_ACC(*this, libxstream_device_set_active, device);
  }
}

void* TimedBackend::find(const char* name) const { return dlsym(library_, name); }

void* TimedBackend::require(const char* name) const {
  void* function = find(name);
  if (function == nullptr) throw std::runtime_error(fmt::format("{} is not exported", name));
  return function;
}

Lane::Lane(const TimedBackend& backend, Interface interface)
    : backend_(backend), acc_(interface == Interface::acc) {
  void* stream = nullptr;
  if (acc_) {
    CALL_ACC(backend, c_dbcsr_acc_stream_create, &stream, "bench", -1);
    stream_.reset(stream, BENCH_FUNCTION(backend, c_dbcsr_acc_stream_destroy));
  } else {
    BENCH_FUNCTION(backend, offloadStreamCreate)(&stream);
    stream_.reset(stream, BENCH_FUNCTION(backend, offloadStreamDestroy));
  }
}

Handle Lane::device_memory(std::size_t bytes) const {
  void* memory = nullptr;
  if (acc_) {
    CALL_ACC(backend_, c_dbcsr_acc_dev_mem_allocate, &memory, bytes);
    return {memory, BENCH_FUNCTION(backend_, c_dbcsr_acc_dev_mem_deallocate)};
  }
  BENCH_FUNCTION(backend_, offloadMalloc)(&memory, bytes);
  return {memory, BENCH_FUNCTION(backend_, offloadFree)};
}

Handle Lane::pinned_memory(std::size_t bytes) const {
  void* memory = nullptr;
  CALL_ACC(backend_, c_dbcsr_acc_host_mem_allocate, &memory, bytes, stream());
  const auto release = BENCH_FUNCTION(backend_, c_dbcsr_acc_host_mem_deallocate);
  return {memory, [release, stream = stream_](void* pinned) { release(pinned, stream.get()); }};
}

void Lane::wait() const {
  if (acc_) return CALL_ACC(backend_, c_dbcsr_acc_stream_sync, stream());
  BENCH_FUNCTION(backend_, offloadStreamSynchronize)(stream());
}

void Lane::upload(void* device, const void* host, std::size_t bytes) const {
  if (acc_) {
    CALL_ACC(backend_, c_dbcsr_acc_memcpy_h2d, host, device, bytes, stream());
  } else {
    BENCH_FUNCTION(backend_, offloadMemcpyAsyncHtoD)(device, host, bytes, stream());
  }
  wait();
}

void Lane::download(void* host, const void* device, std::size_t bytes) const {
  if (acc_) {
    CALL_ACC(backend_, c_dbcsr_acc_memcpy_d2h, device, host, bytes, stream());
  } else {
    BENCH_FUNCTION(backend_, offloadMemcpyAsyncDtoH)(host, device, bytes, stream());
  }
  wait();
}

void Lane::clear(void* device, std::size_t bytes) const {
  if (acc_) {
    CALL_ACC(backend_, c_dbcsr_acc_memset_zero, device, 0, bytes, stream());
  } else {
    BENCH_FUNCTION(backend_, offloadMemsetAsync)(device, 0, bytes, stream());
  }
  wait();
}

}  // namespace accord::bench
