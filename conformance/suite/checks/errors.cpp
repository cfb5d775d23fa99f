#include "checks/common.hpp"

namespace accord::check {
namespace {

// Beyond any device, and beyond the address space of the host.
constexpr std::size_t kImpossibleSize = std::size_t{1} << 58;

void expect_no_error(const std::string& when) {
  expect("offloadGetLastError " + when, api().offloadGetLastError(), Eq(0));
}

// An offload function aborts instead of storing an error, so only a call that returns a code can leave one.
void make_a_call_fail() {
  journal(Entry::stop_means_skip, "a failing call ends the process, so no error can be stored");
  if (api().has_device_calls()) {
    api().libxstream_device_set_active(1 << 20);
  } else if (api().offers(Interface::acc)) {
    api().c_dbcsr_acc_memset_zero(nullptr, 0, 64, acc_runtime().setup_stream());
  }
  journal(Entry::stop_is_crash);
}

void require_stored_errors() {
  if (api().offers(Interface::acc) && job().interface == Interface::offload) acc_runtime().start();
  if (api().has_device_calls()) api().libxstream_init.must();
  make_a_call_fail();
  if (api().offloadGetLastError() == 0) not_applicable("no failing call was found that stores an error");
}

// SIZE_MAX catches a size that wraps round when it is aligned.
std::vector<std::string> impossible_requests(bool /*full*/) {
  return {"device memory", "device memory of SIZE_MAX", "pinned memory", "pinned memory of SIZE_MAX"};
}

int acc_allocate_impossible(bool pinned) {
  void* memory = nullptr;
  return pinned ? api().c_dbcsr_acc_host_mem_allocate(&memory, kImpossibleSize, runtime().setup_stream())
                : api().c_dbcsr_acc_dev_mem_allocate(&memory, kImpossibleSize);
}

}  // namespace

CHECK(ValidCallsStoreNoError, "LAST-ERROR-STAYS-CLEAR") {
  expect_no_error("after start-up");
  in_team([](int thread) {
    expect_no_error("on a worker, before its first call");
    runtime().activate();
    const DeviceMemory memory;
    const Stream stream;
    const Event event;
    Filler filler;
    filler.lengthen_to(16 * MiB);
    event.done();
    event.sync();
    expect_no_error("after asking about an event that was never recorded");
    filler.hold(stream);
    stream.record(event);
    event.done();
    stream.wait(event);
    expect_no_error("after a query of a pending event");
    stream.upload({nullptr, 0}, {nullptr, 0});
    stream.download({nullptr, 0}, {nullptr, 0});
    stream.copy(memory, {nullptr, 0});
    stream.zero(memory.part(0, 0));
    runtime().release(nullptr);
    expect_no_error("after empty copies and freeing NULL");
    stream.zero(memory.part(1, 7));
    expect_round_trip("on a worker", stream, thread);
    Stream().destroy();
    Event().destroy();
    runtime().sync_device();
    expect_no_error("after copies, waits and releases");
  });
}

CHECK(ReadingClearsTheError, "LAST-ERROR-CLEARS", .own_process = true) {
  require_stored_errors();
  expect_no_error("for the second time after one failure");
}

CHECK(ErrorStaysOnItsThread, "LAST-ERROR-PER-THREAD", .own_process = true) {
  require_stored_errors();
  make_a_call_fail();
  in_plain_threads(1, [](int) { expect_no_error("on a thread that made no call"); });
  expect("offloadGetLastError on the thread that failed", api().offloadGetLastError(), Ne(0));
}

CHECK(ClearingForgetsTheError, "CLEAR-ERRORS-FORGETS", .own_process = true) {
  require_stored_errors();
  make_a_call_fail();
  api().c_dbcsr_acc_clear_errors();
  expect_no_error("after c_dbcsr_acc_clear_errors");
}

CHECK(ClearingDisturbsNothing, "CLEAR-ERRORS-IS-HARMLESS") {
  const DeviceMemory memory(pattern(1));
  const HostMemory source(pattern(2));
  const Stream stream;
  Filler filler;
  filler.hold(stream);
  stream.upload(memory, source);
  api().c_dbcsr_acc_clear_errors();
  filler.settle();
  expect("an upload queued before c_dbcsr_acc_clear_errors", read(memory), HasBytes(pattern(2)));
}

CHECK(EveryCodeHasAName, "ERROR-NAME-FOR-ANY-CODE") {
  for (const int code : {0, 1, 2, -1, -4, -30, -9999, 123456, INT32_MIN, INT32_MAX}) {
    const char* name = api().offloadGetErrorName(code);
    if (expect(fmt::format("offloadGetErrorName({})", code), static_cast<const void*>(name), NotNull())) {
      expect(fmt::format("the length of offloadGetErrorName({})", code), strnlen(name, kSmall), Lt(kSmall));
    }
  }
}

CHECK(ImpossibleRequestNeverSucceeds, "OUT-OF-MEMORY-STOPS", .own_process = true,
      .variants = impossible_requests) {
  const bool pinned = job().variant.starts_with("pinned");
  const std::size_t size = job().variant.ends_with("SIZE_MAX") ? SIZE_MAX : kImpossibleSize;
  runtime().setup_stream();
  journal(Entry::stop_is_right);
  try {
    const void* memory = pinned ? runtime().allocate_pinned(size) : runtime().allocate(size);
    fail(fmt::format("{} of {} bytes gave {} and reported no failure",
                     pinned ? runtime().names().allocate_pinned : runtime().names().allocate, size,
                     memory == nullptr ? "NULL" : "a pointer"));
  } catch (const CallFailed&) {
  }
}

CHECK(AbortSaysWhy, "ABORT-NAMES-REASON", .own_process = true) {
  journal(Entry::stop_needs_message);
  runtime().allocate(kImpossibleSize);
  not_applicable("the impossible allocation did not stop the process");
}

CHECK(BackendOutlivesARefusal, "OUT-OF-MEMORY-RETURNS") {
  const DeviceMemory memory(pattern(1));
  for (const bool pinned : {false, true}) {
    expect(fmt::format("allocating {} bytes of {} memory", kImpossibleSize, pinned ? "pinned" : "device"),
           acc_allocate_impossible(pinned), Ne(0));
  }
  api().c_dbcsr_acc_clear_errors();
  const MemoryInfo info = *runtime().memory_info();
  expect("the free amount after the refusals", info.free, AllOf(Gt(0U), Le(info.total)));
  expect("memory from before the refusals", read(memory), HasBytes(pattern(1)));
  expect_round_trip("after the refusals", Stream());
}

CHECK(CodesAreNegative, "FAILURE-IS-NEGATIVE", .own_process = true) {
  journal(Entry::stop_means_skip, "a failing call ends the process instead of returning a code");
  expect("c_dbcsr_acc_dev_mem_allocate of an impossible size", acc_allocate_impossible(false), Le(0));
  expect("c_dbcsr_acc_host_mem_allocate of an impossible size", acc_allocate_impossible(true), Le(0));
  expect("c_dbcsr_acc_set_active_device of a device that does not exist", runtime().try_activate(1 << 20),
         Le(0));
}

CHECK(OverlongCopyIsRefused, "COPY-PAST-END-REFUSED", .own_process = true) {
  const DeviceMemory memory(pattern(1, 1000));
  const HostMemory target;
  const Stream stream;
  expect("c_dbcsr_acc_memcpy_d2h of 1008 bytes from an allocation of 1000",
         api().c_dbcsr_acc_memcpy_d2h(memory.data(), target.data(), 1008, stream.handle()), Ne(0));
}

}  // namespace accord::check
