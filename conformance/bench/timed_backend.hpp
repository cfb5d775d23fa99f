// A backend library loaded into a worker process, and memory and streams on it.
#pragma once

#include <accord/dbm.h>
#include <accord/libsmm.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace accord::bench {

/// An exported function with its declared type. Throws if the backend has none of that name.
#define BENCH_FUNCTION(backend, name) reinterpret_cast<decltype(&(name))>((backend).require(#name))

bool is_library_path(const std::string& what);

class TimedBackend {
 public:
  /// Loads and starts the library. what is a path, or else a backend name of the reference library.
  TimedBackend(const std::string& what, int device);

  void* require(const char* name) const;

 private:
  void* find(const char* name) const;

  void* library_;
};

/// Throws unless an ACC call returned 0.
void expect_success(int status, const char* call);

using Handle = std::shared_ptr<void>;

/// One stream and the memory calls of one interface. The handles of the two interfaces do not mix.
class Lane {
 public:
  enum class Interface { acc, offload };

  Lane(const TimedBackend& backend, Interface interface);

  void* stream() const { return stream_.get(); }
  Handle device_memory(std::size_t bytes) const;
  Handle pinned_memory(std::size_t bytes) const;
  void wait() const;
  /// These three return when the data has arrived.
  void upload(void* device, const void* host, std::size_t bytes) const;
  void download(void* host, const void* device, std::size_t bytes) const;
  void clear(void* device, std::size_t bytes) const;

 private:
  const TimedBackend& backend_;
  bool acc_;
  Handle stream_;
};

}  // namespace accord::bench
