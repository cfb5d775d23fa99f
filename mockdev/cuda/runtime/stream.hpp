// Streams: queues in order that need no flush, with the rules of the default streams on top.
#pragma once

#include <cuda_runtime.h>

#include "cuda/runtime/device.hpp"

namespace accord::mock::cuda {

struct Stream {
  int device = 0;
  unsigned flags = 0;
  int priority = 0;
  std::shared_ptr<Queue> queue;
  CommandPtr last;
  // The ids of the latest commands that it has been made to follow, and of its own that the legacy stream
  // has.
  std::uint64_t followed_legacy = 0, followed_barrier = 0, awaited_by_legacy = 0;
  std::uint64_t resets = 0;  // of its device, when it was made
};

// Also for 0, cudaStreamLegacy and cudaStreamPerThread.
StreamPtr stream_of(cudaStream_t handle);

// A command for the stream. Nothing reaches the simulator before submit(), so a refusal leaves no trace.
CommandPtr make_command(const Stream& stream, CommandKind kind, bool pageable = false);
void submit(const StreamPtr& stream, const CommandPtr& command);

// Whether the API promises a wait, or real drivers only happen to make it.
enum class Promise { documented, none };

// A failure of what they wait for spoils the device. Only the first two throw it.
void wait_for_command(const CommandPtr& command, Promise promise);
void wait_for_stream(const StreamPtr& stream);
void wait_for_device(Device& device, Promise promise);
// Throws cudaErrorNotReady unless the command has finished.
void require_finished(const CommandPtr& command);

void destroy_streams_and_events(int device);
void destroy_events(int device);

}  // namespace accord::mock::cuda
