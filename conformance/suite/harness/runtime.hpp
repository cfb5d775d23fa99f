// The operations that the offload and ACC interfaces share, so that a check is written once for both.
#pragma once

#include <cstddef>
#include <optional>

#include "harness/interface.hpp"
#include "harness/team.hpp"

namespace accord::check {

struct MemoryInfo {
  std::size_t free;
  std::size_t total;
};

// The C names, for messages.
struct CallNames {
  const char *activate, *allocate, *allocate_pinned, *upload, *download, *copy, *zero, *query;
};

// A call that reports a failure throws CallFailed.
class Runtime {
 public:
  virtual ~Runtime() = default;

  virtual const CallNames& names() const = 0;
  // Brings the job's device up, or down, in the way that CP2K does.
  virtual void start(int team_size = kTeamSize) = 0;
  virtual void stop(int team_size = kTeamSize) = 0;
  // Returns the backend's code. Does nothing on an offload backend without device calls.
  virtual int try_activate(int device) = 0;
  void activate(int device);
  void activate();
  // Nothing on an offload backend without device calls.
  virtual std::optional<int> device_count() = 0;
  virtual std::optional<MemoryInfo> memory_info() = 0;
  virtual void sync_device() = 0;

  virtual void* create_stream() = 0;
  virtual void destroy_stream(void* stream) = 0;
  virtual void sync_stream(void* stream) = 0;
  virtual void wait(void* stream, void* event) = 0;

  virtual void* create_event() = 0;
  virtual void destroy_event(void* event) = 0;
  virtual void record(void* event, void* stream) = 0;
  virtual void sync_event(void* event) = 0;
  virtual int query(void* event) = 0;

  virtual void* allocate(std::size_t size) = 0;
  virtual void release(void* memory) = 0;
  virtual void* allocate_pinned(std::size_t size) = 0;
  virtual void release_pinned(void* memory) = 0;

  virtual void upload(void* to, const void* from, std::size_t size, void* stream) = 0;
  virtual void download(void* to, const void* from, std::size_t size, void* stream) = 0;
  virtual void copy(void* to, const void* from, std::size_t size, void* stream) = 0;
  virtual void zero(void* base, std::size_t offset, std::size_t size, void* stream) = 0;

  // A stream for set-up and read-back, which lives until stop().
  void* setup_stream();

 protected:
  void drop_setup_stream();

 private:
  void* setup_stream_ = nullptr;
};

Runtime& offload_runtime();
Runtime& acc_runtime();
// The one that the job's interface works with.
Runtime& runtime();

}  // namespace accord::check
