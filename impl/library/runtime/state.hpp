// The state that all interfaces share: the devices, which one is active, and the caller's objects.
#pragma once

#include <atomic>
#include <deque>

#include "runtime/device.hpp"
#include "runtime/handles.hpp"
#include "runtime/memory.hpp"

namespace accord::impl {

class LibraryState {
 public:
  LibraryState();

  std::deque<Device>& devices() { return devices_; }
  void activate(int number);
  /// The calling thread's choice, or else the latest choice of any thread, or else device 0.
  Device& active();
  Device& device_of(const Stream& stream);

  /// Waits for all work, and closes each device on which the caller has no stream or memory left.
  void finalize();

  void* create_stream(const char* name, int priority = kDefaultPriority);
  void destroy_stream(void* handle);
  std::shared_ptr<Stream> stream(void* handle) const { return streams_.get(handle).stream; }

  /// Runs work(stream). A null handle means the active device's default stream, which blocks.
  template <class Work>
  void on_stream(void* handle, const Work& work) {
    if (handle == nullptr) return active().run_alone(work);
    work(*stream(handle));
  }
  void synchronize(void* handle);

  void* create_event();
  void destroy_event(void* handle);
  void record_event(void* event, void* stream);
  void wait_for_event(void* stream, void* event);
  Record latest_record(void* event) const { return events_.get(event)->get(); }

  Memory& memory() { return memory_; }
  void* allocate(Place place, size_t size);

 private:
  struct DeviceStream {
    Device* device;
    std::shared_ptr<Stream> stream;
  };

  void require_device(int number) const;

  std::deque<Device> devices_;
  std::atomic<int> latest_choice_ = 0;
  Handles<DeviceStream> streams_{"stream", 0x51, CL_INVALID_COMMAND_QUEUE};
  Handles<std::shared_ptr<Event>> events_{"event", 0x5E, CL_INVALID_EVENT};
  Memory memory_;
};

/// Made on first use and never destroyed, since drivers may be gone before static destructors run.
LibraryState& start_library();
/// Null until then.
inline std::atomic<LibraryState*> started_library = nullptr;

inline LibraryState& library() {
  LibraryState* const state = started_library.load(std::memory_order_acquire);
  return state != nullptr ? *state : start_library();
}

struct FreeOnDevice {
  void operator()(void* pointer) const { library().memory().free(Place::device, pointer); }
};

/// Device memory that the library allocates for itself.
using OwnedMemory = std::unique_ptr<void, FreeOnDevice>;

}  // namespace accord::impl
