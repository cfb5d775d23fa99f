// The library under test, as the offload interface or ACC reaches it. The operations that both have are
// methods, so that a check is written once.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "harness/api.hpp"
#include "harness/bytes.hpp"
#include "harness/job.hpp"
#include "harness/team.hpp"

namespace accord::check {

struct MemoryInfo {
  std::size_t free;
  std::size_t total;
};

struct DeviceSpan {
  Byte* data;
  std::size_t size;
};

struct HostSpan {
  Byte* data;
  std::size_t size;
};

enum class Op;

// A call that reports a failure throws CallFailed.
class Backend {
 public:
  // Through the interface that the job's works with. The job has to outlive it.
  static std::unique_ptr<Backend> of(const Job& job);
  virtual ~Backend() = default;

  const Job& job() const { return job_; }
  // Offload or ACC.
  Interface interface() const { return interface_; }
  bool is_acc() const { return interface_ == Interface::acc; }
  // The C function, for messages.
  const char* name_of(Op op) const;
  // The same library through either of the two.
  Backend& through(Interface interface);
  // Loads the library on first use, so that a check can prepare for what its constructors do.
  const Api& api();

  // Brings the job's device up, or down, in the way that CP2K does.
  virtual void start(int team_size = kTeamSize) = 0;
  virtual void stop(int team_size = kTeamSize) = 0;
  // Calls libsmm_acc_init once beside ACC's own, as DBCSR's benchmark does. DBM needs nothing.
  void start_kernels();
  // Returns the backend's code. Does nothing on an offload backend without device calls.
  virtual int try_activate(int device) = 0;
  void activate(int device);
  void activate() { activate(job_.device); }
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
  // Waits by queries alone.
  void poll(void* event);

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
  // Set-up and read-back by the plainest route: pinned memory, that stream, and a wait for it.
  void write(DeviceSpan to, const Bytes& contents);
  Bytes read(DeviceSpan from);

 protected:
  Backend(const Job& job, Interface interface) : job_(job), interface_(interface) {}
  void drop_setup_stream();

 private:
  const Job& job_;
  Interface interface_;
  std::once_flag loaded_;
  std::optional<Api> api_;
  std::unique_ptr<Backend> other_;
  std::once_flag kernels_started_;
  std::mutex setup_mutex_;
  void* setup_stream_ = nullptr;
};

std::unique_ptr<Backend> make_offload_backend(const Job& job);
std::unique_ptr<Backend> make_acc_backend(const Job& job);

}  // namespace accord::check
