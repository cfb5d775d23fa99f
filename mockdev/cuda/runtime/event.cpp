// Events. A record is a marker in a stream, and a wait binds to the latest record.
#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/handles.hpp"
#include "cuda/runtime/stream.hpp"

namespace accord::mock::cuda {
namespace {

struct Event {
  explicit Event(unsigned given)
      : device(current_device().index), flags(given), held("event", device, ACCORD_MOCK_EVENTS) {}

  int device;
  unsigned flags;
  Held held;
  CommandPtr record;  // with none, the event is complete
};

auto& events() {
  static auto& handles = *new Handles<Event, cudaEvent_t>("an event");
  return handles;
}

void create_event_with_flags(cudaEvent_t* handle, unsigned flags) {
  cudaEvent_t& place = result(handle);
  require_value(flags <= (cudaEventBlockingSync | cudaEventDisableTiming), "unknown flags");
  place = events().add(std::make_shared<Event>(flags));
}

void create_event(cudaEvent_t* handle) { create_event_with_flags(handle, cudaEventDefault); }
void destroy_event(cudaEvent_t handle) { events().remove(handle); }

void record_event(cudaEvent_t handle, cudaStream_t stream_handle) {
  const std::shared_ptr<Event> event = events().at(handle);
  const StreamPtr stream = stream_of(stream_handle);
  require(stream->device == event->device, cudaErrorInvalidResourceHandle, "the stream is another device's");
  const CommandPtr marker = make_command(*stream, CommandKind::marker);
  submit(stream, marker);
  event->record = marker;
}

void wait_for_event(cudaStream_t stream_handle, cudaEvent_t handle, unsigned flags) {
  const StreamPtr stream = stream_of(stream_handle);
  const CommandPtr record = events().at(handle)->record;
  require_value(flags == 0, "the flags must be 0");
  const CommandPtr marker = make_command(*stream, CommandKind::marker);
  if (record) marker->dependencies.push_back({record, true});
  submit(stream, marker);
}

void query_event(cudaEvent_t handle) {
  if (const CommandPtr record = events().at(handle)->record) require_finished(record);
}

void synchronize_event(cudaEvent_t handle) {
  if (const CommandPtr record = events().at(handle)->record) wait_for_command(record, Promise::documented);
}

void elapsed_time(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  float& place = result(milliseconds);
  const std::array both = {events().at(start), events().at(end)};
  for (const auto& event : both) {
    require(event->record && (event->flags & cudaEventDisableTiming) == 0 && event->device == both[0]->device,
            cudaErrorInvalidResourceHandle,
            "an event is not recorded, has no timing, or is another device's");
  }
  for (const auto& event : both) require_finished(event->record);
  place =
      static_cast<float>(static_cast<std::int64_t>(both[1]->record->ended_at - both[0]->record->ended_at)) /
      1e6F;
}

}  // namespace

void destroy_events(int device) { events().remove_all_of(device); }

ACCORD_TWINS(EventCreate, create_event, 1)
ACCORD_TWINS(EventCreateWithFlags, create_event_with_flags, 2)
ACCORD_TWINS(EventDestroy, destroy_event, 1)
ACCORD_TWINS(EventQuery, query_event, 1)
ACCORD_TWINS(EventSynchronize, synchronize_event, 1)
ACCORD_TWINS(EventElapsedTime, elapsed_time, 3)
ACCORD_TWINS_STREAMED(EventRecord, record_event, 2)
ACCORD_TWINS_STREAMED(StreamWaitEvent, wait_for_event, 3)
ACCORD_EXPORT(cuEventCreate, create_event_with_flags, 2)
ACCORD_EXPORT(cuEventDestroy, destroy_event, 1)
ACCORD_EXPORT(cuEventQuery, query_event, 1)
ACCORD_EXPORT(cuEventSynchronize, synchronize_event, 1)
ACCORD_EXPORT(cuEventElapsedTime, elapsed_time, 3)
ACCORD_EXPORT_STREAMED(cuEventRecord, record_event, 2)
ACCORD_EXPORT_STREAMED(cuStreamWaitEvent, wait_for_event, 3)

}  // namespace accord::mock::cuda
