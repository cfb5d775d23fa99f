// A program's own ranges and names, for the trace. These calls take no virtual time and never fail.
#include <nvToolsExt.h>
#include <unistd.h>

#include "checkers/tracer.hpp"
#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/stream.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

struct OpenRange {
  std::string name;
  Nanoseconds start;
};

// Never destroyed, since programs end ranges in their exit handlers.
std::vector<OpenRange>& open_ranges() {
  static auto& all = *new std::map<pid_t, std::vector<OpenRange>>;
  return all[gettid()];
}

auto& thread_names() {
  static auto& all = *new std::map<std::uint32_t, std::string>;
  return all;
}

// These two return the depth of the range.
int push_range(const char* name) {
  const EntryLock lock("nvtxRangePush");
  open_ranges().push_back({name != nullptr ? name : "", machine().simulator.now()});
  return static_cast<int>(open_ranges().size()) - 1;
}

int pop_range() {
  const EntryLock lock("nvtxRangePop");
  std::vector<OpenRange>& ranges = open_ranges();
  if (ranges.empty()) return -1;
  if (Tracer* tracer = machine().tracer)
    tracer->add_range(ranges.back().name, ranges.back().start, thread_names()[gettid()]);
  ranges.pop_back();
  return static_cast<int>(ranges.size());
}

void mark(const char* name) {
  push_range(name);
  pop_range();
}

void name_thread(std::uint32_t thread, const char* name) {
  const EntryLock lock("nvtxNameOsThread");
  thread_names()[thread] = name != nullptr ? name : "";
}

void name_stream(cudaStream_t handle, const char* name) {
  const EntryLock lock("nvtxNameCudaStreamA");
  try {
    stream_of(handle)->queue->name = std::make_shared<const std::string>(name != nullptr ? name : "");
  } catch (const Refusal&) {
    // It has no way to say so, and a destroyed stream has been reported.
  }
}

}  // namespace
}  // namespace accord::mock::cuda

namespace front = accord::mock::cuda;

ACCORD_PUBLIC int nvtxRangePushA(const char* name) { return front::push_range(name); }
ACCORD_PUBLIC int roctxRangePushA(const char* name) { return front::push_range(name); }
ACCORD_PUBLIC int nvtxRangePop() { return front::pop_range(); }
ACCORD_PUBLIC int roctxRangePop() { return front::pop_range(); }
ACCORD_PUBLIC void nvtxMarkA(const char* name) { front::mark(name); }
ACCORD_PUBLIC void roctxMarkA(const char* name) { front::mark(name); }
ACCORD_PUBLIC void nvtxNameOsThreadA(uint32_t thread, const char* name) { front::name_thread(thread, name); }
ACCORD_PUBLIC void nvtxNameCudaStreamA(cudaStream_t stream, const char* name) {
  front::name_stream(stream, name);
}

ACCORD_PUBLIC int nvtxRangePushEx(const nvtxEventAttributes_t* attributes) {
  const bool named = attributes != nullptr && attributes->messageType == NVTX_MESSAGE_TYPE_ASCII;
  return front::push_range(named ? attributes->message.ascii : nullptr);
}
