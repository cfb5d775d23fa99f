#include "cuda/runtime/stream.hpp"

#include <algorithm>
#include <utility>

#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/handles.hpp"
#include "cuda/runtime/unpromised.hpp"
#include "host/annotations.hpp"
#include "host/machine.hpp"
#include "host/waiting.hpp"

namespace accord::mock::cuda {
namespace {

constexpr int kGreatestPriority = -5;
// Beyond this many, the oldest counts as awaited once it has finished. That keeps memory and time flat.
constexpr std::size_t kMaxBusyStreams = 1024;

struct CreatedStream {
  explicit CreatedStream(StreamPtr made)
      : stream(std::move(made)), device(stream->device), held("stream", device, ACCORD_MOCK_QUEUES) {}

  StreamPtr stream;
  int device;
  Held held;
};

auto& created_streams() {
  static auto& handles = *new Handles<CreatedStream, cudaStream_t>("a stream");
  return handles;
}

StreamPtr make_stream(unsigned flags, const char* name) {
  auto stream = std::make_shared<Stream>();
  stream->device = current_device().index;
  stream->resets = current_device().resets;
  stream->flags = flags;
  stream->queue = machine().simulator.make_queue(stream->device, true);
  stream->queue->noun = "stream";
  if (name != nullptr) stream->queue->name = std::make_shared<const std::string>(name);
  return stream;
}

StreamPtr stream_of_thread() {
  // Numbers, since a thread's destructors run without the lock.
  static auto& all = *new std::vector<StreamPtr>(1);
  thread_local std::array<std::size_t, kMaxDevices> places{};
  std::size_t& place = places.at(current_device().index);
  if (place == 0 || all[place]->resets != current_device().resets) {
    all.push_back(make_stream(cudaStreamDefault, "per-thread"));
    place = all.size() - 1;
  }
  return all[place];
}

bool is_blocking(const Stream& stream) { return (stream.flags & cudaStreamNonBlocking) == 0; }

// What a new command of the stream must follow, besides the stream's own last.
std::vector<CommandPtr> implied_predecessors(const Stream& stream) {
  const Device& device = device_at(stream.device);
  std::vector<CommandPtr> commands;
  if (device.barrier && device.barrier->id > stream.followed_barrier) commands.push_back(device.barrier);
  if (&stream == device.legacy.get()) {
    for (const auto& [id, other] : device.busy) {
      if (other != device.legacy && is_blocking(*other) && other->last->id > other->awaited_by_legacy)
        commands.push_back(other->last);
    }
  } else if (is_blocking(stream) && device.legacy && device.legacy->last &&
             device.legacy->last->id > stream.followed_legacy) {
    commands.push_back(device.legacy->last);
  }
  return commands;
}

void remember_implied_waits(Stream& stream) {
  Device& device = device_at(stream.device);
  if (device.barrier) stream.followed_barrier = device.barrier->id;
  if (device.legacy && device.legacy->last) stream.followed_legacy = device.legacy->last->id;
  if (&stream != device.legacy.get()) return;
  for (const auto& [id, other] : device.busy) other->awaited_by_legacy = other->last->id;
}

// What a wait for the stream waits for. Only the legacy stream answers for others too.
std::vector<CommandPtr> frontier_of(const Stream& stream) {
  std::vector<CommandPtr> commands;
  if (&stream == device_at(stream.device).legacy.get()) commands = implied_predecessors(stream);
  if (stream.last) commands.push_back(stream.last);
  return commands;
}

void retire_awaited(std::span<const CommandPtr> commands, Promise promise) {
  for (const CommandPtr& command : commands) {
    Device& device = device_at(command->queue->device);
    device.fail(command->failure);
    const auto busy = device.busy.find(command->queue->id);
    if (promise == Promise::documented && busy != device.busy.end() && busy->second->last == command)
      device.busy.erase(busy);
  }
}

void wait_for_all(std::span<const CommandPtr> commands, Promise promise) {
  if (promise == Promise::documented) {
    wait_for(commands);
  } else {
    wait_without_promise(commands);
  }
  retire_awaited(commands, promise);
}

void create_with_priority(cudaStream_t* handle, unsigned flags, int priority) {
  cudaStream_t& place = result(handle);
  require_value(flags <= cudaStreamNonBlocking, "unknown flags");
  const StreamPtr stream = make_stream(flags, nullptr);
  stream->priority = std::clamp(priority, kGreatestPriority, 0);
  place = created_streams().add(std::make_shared<CreatedStream>(stream));
}

void create_with_flags(cudaStream_t* handle, unsigned flags) { create_with_priority(handle, flags, 0); }
void create_stream(cudaStream_t* handle) { create_with_flags(handle, cudaStreamDefault); }
void destroy_stream(cudaStream_t handle) { created_streams().remove(handle); }
void get_stream_flags(cudaStream_t handle, unsigned* flags) { result(flags) = stream_of(handle)->flags; }
void get_priority(cudaStream_t handle, int* priority) { result(priority) = stream_of(handle)->priority; }

void get_priority_range(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = kGreatestPriority;
}

void synchronize_stream(cudaStream_t handle) { wait_for_stream(stream_of(handle)); }

void query_stream(cudaStream_t handle) {
  for (const CommandPtr& command : frontier_of(*stream_of(handle))) require_finished(command);
}

// Later work of the stream waits at a gate until the function has returned.
void run_on_host(cudaStream_t handle, std::function<void(cudaError_t)> function) {
  Machine& m = machine();
  const StreamPtr stream = stream_of(handle);
  const CommandPtr reached = make_command(*stream, CommandKind::marker);
  submit(stream, reached);
  const CommandPtr gate = m.simulator.make_gate(cudaErrorLaunchFailure);
  const CommandPtr returned = make_command(*stream, CommandKind::marker);
  returned->dependencies.push_back({gate, true});
  submit(stream, returned);
  m.expect_callback();
  m.simulator.listen(*reached, Stage::finished, [reached, gate, function = std::move(function)] {
    function(static_cast<cudaError_t>(reached->failure >= 0 ? reached->failure : cudaErrorLaunchFailure));
    const EntryLock lock(reached->call);
    --machine().callbacks_expected;
    // A deadlock may have opened it already.
    if (!gate->timed) machine().simulator.open(*gate, 0);
  });
}

void launch_host_function(cudaStream_t handle, cudaHostFn_t function, void* data) {
  require_value(function != nullptr, "no function");
  run_on_host(handle, [=](cudaError_t status) {
    if (status == cudaSuccess) function(data);
  });
}

void add_callback(cudaStream_t handle, cudaStreamCallback_t callback, void* data, unsigned flags) {
  require_value(callback != nullptr && flags == 0, "no callback, or flags other than 0");
  run_on_host(handle, [=](cudaError_t status) { callback(handle, status, data); });
}

}  // namespace

StreamPtr stream_of(cudaStream_t handle) {
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (number > 2) return created_streams().at(handle)->stream;
  if (number == 2 || (number == 0 && spelling().per_thread)) return stream_of_thread();
  StreamPtr& legacy = current_device().legacy;
  if (!legacy) legacy = make_stream(cudaStreamDefault, "default");
  return legacy;
}

CommandPtr make_command(const Stream& stream, CommandKind kind, bool pageable) {
  auto command = std::make_shared<Command>();
  command->kind = kind;
  command->call = current_call();
  command->queue = stream.queue;
  command->cost = &cost_of(machine().settings.timing, kind, pageable);
  command->usual_failure = cudaErrorLaunchFailure;
  return command;
}

void submit(const StreamPtr& stream, const CommandPtr& command) {
  Device& device = device_at(stream->device);
  device.require_sound();
  for (CommandPtr& earlier : implied_predecessors(*stream))
    command->dependencies.push_back({std::move(earlier), true});
  remember_implied_waits(*stream);
  apply_annotations(*command);
  machine().simulator.accept(command);
  machine().simulator.flush(*stream->queue);
  stream->last = command;
  device.busy.emplace(stream->queue->id, stream);
  if (const CommandPtr oldest = device.busy.begin()->second->last;
      device.busy.size() > kMaxBusyStreams && oldest->finished())
    wait_for_all({&oldest, 1}, Promise::documented);
}

void wait_for_command(const CommandPtr& command, Promise promise) {
  wait_for_all({&command, 1}, promise);
  device_at(command->queue->device).require_sound();
}

void wait_for_stream(const StreamPtr& stream) {
  wait_for_all(frontier_of(*stream), Promise::documented);
  device_at(stream->device).require_sound();
}

void wait_for_device(Device& device, Promise promise) {
  std::vector<CommandPtr> commands;
  if (device.barrier) commands.push_back(device.barrier);
  for (const auto& [id, stream] : device.busy) commands.push_back(stream->last);
  wait_for_all(commands, promise);
}

void require_finished(const CommandPtr& command) {
  query(command);
  // Nothing else would let a host function in its way run.
  if (!command->finished()) machine().simulator.serve_listeners();
  require(command->finished(), cudaErrorNotReady, "its work has not finished");
  retire_awaited({&command, 1}, Promise::documented);
  device_at(command->queue->device).require_sound();
}

void destroy_streams_and_events(int device) {
  created_streams().remove_all_of(device);
  destroy_events(device);
}

ACCORD_TWINS(StreamCreate, create_stream, 1)
ACCORD_TWINS(StreamCreateWithFlags, create_with_flags, 2)
ACCORD_TWINS(StreamCreateWithPriority, create_with_priority, 3)
ACCORD_TWINS(StreamDestroy, destroy_stream, 1)
ACCORD_TWINS(DeviceGetStreamPriorityRange, get_priority_range, 2)
ACCORD_TWINS_STREAMED(StreamGetFlags, get_stream_flags, 2)
ACCORD_TWINS_STREAMED(StreamGetPriority, get_priority, 2)
ACCORD_TWINS_STREAMED(StreamSynchronize, synchronize_stream, 1)
ACCORD_TWINS_STREAMED(StreamQuery, query_stream, 1)
ACCORD_TWINS_STREAMED(StreamAddCallback, add_callback, 4)
ACCORD_TWINS_STREAMED(LaunchHostFunc, launch_host_function, 3)
ACCORD_EXPORT(cuStreamCreate, create_with_flags, 2)
ACCORD_EXPORT(cuStreamDestroy, destroy_stream, 1)
ACCORD_EXPORT_STREAMED(cuStreamSynchronize, synchronize_stream, 1)
ACCORD_EXPORT_STREAMED(cuStreamQuery, query_stream, 1)

}  // namespace accord::mock::cuda
