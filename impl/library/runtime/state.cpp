#include "runtime/state.hpp"

#include <algorithm>

#include "runtime/background.hpp"
#include "runtime/exit.hpp"

namespace accord::impl {
namespace {

thread_local int thread_choice = -1;

}  // namespace

LibraryState& start_library() {
  static LibraryState* const state = started_library = new LibraryState;
  return *state;
}

LibraryState::LibraryState() {
  if (const DeviceGroup* group = chosen_group()) {
    for (const DeviceInfo& info : group->devices)
      devices_.emplace_back(static_cast<int>(devices_.size()), info, devices_);
    driver_annotations = accord_annotations_find(group->devices.front().platform);
  }
  prepare_for_exit();
}

void LibraryState::require_device(int number) const {
  if (devices_.empty()) {
    throw Error(
        CL_DEVICE_NOT_FOUND,
        "there is no OpenCL device: no driver is installed, or none has a device (clinfo lists them)");
  }
  if (number < 0 || number >= static_cast<int>(devices_.size())) {
    throw Error(CL_INVALID_DEVICE, text("there is no device ", number, ": ", chosen_group()->name,
                                        " has devices 0 to ", devices_.size() - 1));
  }
}

void LibraryState::activate(int number) {
  require_device(number);
  thread_choice = number;
  // Every thread repeats this call all the time. Reading alone keeps the cache line shared.
  if (latest_choice_.load(std::memory_order_relaxed) != number) latest_choice_ = number;
}

Device& LibraryState::active() {
  const int number = thread_choice >= 0 ? thread_choice : latest_choice_.load();
  require_device(number);
  return devices_[number];
}

Device& LibraryState::device_of(const Stream& stream) {
  return *std::find_if(devices_.begin(), devices_.end(),
                       [&](const Device& device) { return &device.info() == &stream.context().info(); });
}

void LibraryState::finalize() {
  finish_background();
  for (Device& device : devices_) device.close();
}

void* LibraryState::create_stream(const char* name, int priority) {
  Device& device = active();
  return streams_.add({&device, device.new_stream(name, priority)});
}

void LibraryState::destroy_stream(void* handle) {
  if (handle == nullptr) return;
  const DeviceStream entry = streams_.remove(handle);
  entry.device->close_stream(entry.stream);
}

void LibraryState::synchronize(void* handle) {
  if (handle == nullptr) return active().synchronize();
  stream(handle)->synchronize();
}

void* LibraryState::create_event() {
  require_device(0);
  return events_.add(std::make_shared<Event>());
}

void LibraryState::destroy_event(void* handle) {
  if (handle != nullptr) events_.remove(handle);
}

void LibraryState::record_event(void* event, void* stream) {
  const std::shared_ptr<Event> target = events_.get(event);
  on_stream(stream, [&](Stream& source) { target->set(source.record(Owner::caller)); });
}

void LibraryState::wait_for_event(void* stream, void* event) {
  const Record record = latest_record(event);
  on_stream(stream, [&](Stream& waiter) { waiter.wait_for(record); });
}

void* LibraryState::allocate(Place place, size_t size) {
  return size == 0 ? nullptr : memory_.allocate(active(), place, size);
}

}  // namespace accord::impl
