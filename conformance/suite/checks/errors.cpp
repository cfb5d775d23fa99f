#include "checks/common.hpp"
#include "programs/batch.hpp"

namespace accord::check {
namespace {

constexpr int kMissingDevice = 1 << 20;
constexpr const char* kNoErrorStored = "an impossible allocation stores no error";

void expect_no_error(Backend& backend, const std::string& when) {
  EXPECT_THAT(backend.api().offloadGetLastError(), Eq(0)) << "offloadGetLastError " << when;
}

// The one valid call that has to fail. An offload function may abort instead of storing an error, so ACC's
// is tried if there is one.
void ask_for_too_much(Backend& backend) {
  Backend& allocator =
      backend.through(backend.api().offers(Interface::acc) ? Interface::acc : Interface::offload);
  if (&allocator != &backend) allocator.start();
  journal(Entry::stop_means_skip,
          "an impossible allocation ends the process, so no valid call can store an error");
  try {
    allocator.allocate(kImpossibleSize);
  } catch (const CallFailed&) {
  }
  journal(Entry::stop_is_crash);
}

// Only a recommended rule obliges a backend to refuse this, so no required one may use it.
void choose_missing_device(Backend& backend) {
  journal(Entry::stop_means_skip, "choosing a device that does not exist ends the process");
  backend.api().libxstream_device_set_active(kMissingDevice);
  journal(Entry::stop_is_crash);
}

constexpr const char* kByMissingDevice = "after a missing device";
std::vector<std::string> failing_calls(bool /*full*/) {
  return {kByMissingDevice, "after an impossible allocation"};
}

// For recommended rules: gives the job's failing call if that is seen to store an error, and leaves none
// stored.
std::function<void()> call_that_stores_an_error(Backend& backend) {
  const bool by_device = backend.job().variant == kByMissingDevice;
  if (by_device && !backend.api().has_device_calls())
    not_applicable("offload has no call that chooses a device");
  if (by_device) backend.api().libxstream_init.must();
  const auto call = [&backend, by_device] {
    by_device ? choose_missing_device(backend) : ask_for_too_much(backend);
  };
  call();
  if (backend.api().offloadGetLastError() == 0)
    not_applicable(by_device ? "a missing device stores no error" : kNoErrorStored);
  return call;
}

// SIZE_MAX catches a size that wraps round when it is aligned.
std::vector<std::string> impossible_requests(bool /*full*/) {
  return {"device memory", "device memory of SIZE_MAX", "pinned memory", "pinned memory of SIZE_MAX"};
}

// Makes the job's request, and says what came of it.
std::string allocate_impossible(Backend& backend) {
  const bool pinned = backend.job().variant.starts_with("pinned");
  const std::size_t size = backend.job().variant.ends_with("SIZE_MAX") ? SIZE_MAX : kImpossibleSize;
  const void* memory = pinned ? backend.allocate_pinned(size) : backend.allocate(size);
  return fmt::format("{} of {} bytes gave {}", backend.name_of(pinned ? Op::allocate_pinned : Op::allocate),
                     size, memory == nullptr ? "NULL" : "a pointer");
}

int acc_allocate_impossible(Backend& backend, bool pinned) {
  void* memory = nullptr;
  return pinned
             ? backend.api().c_dbcsr_acc_host_mem_allocate(&memory, kImpossibleSize, backend.setup_stream())
             : backend.api().c_dbcsr_acc_dev_mem_allocate(&memory, kImpossibleSize);
}

}  // namespace

using Errors = CheckTest;
CHECKS_OF(Errors);

TEST_P(Errors, ValidCallsStoreNoError) {
  COVERS("LAST-ERROR-STAYS-CLEAR", .judges_order = true);
  expect_no_error(backend, "after start-up");
  in_team([&](int thread) {
    expect_no_error(backend, "on a worker, before its first call");
    backend.activate();
    const DeviceMemory memory(backend);
    const Stream stream(backend);
    const Event event(backend);
    event.done();
    event.sync();
    expect_no_error(backend, "after asking about an event that was never recorded");
    const auto hold_and_record = [&](Filler& filler) { filler.hold_watched(stream), stream.record(event); };
    const auto ask = [&] { event.done(), stream.wait(event); };
    // One worker does it, since four fillers would only crowd the device.
    if (thread == 1)
      verify_while_busy(backend, {hold_and_record, ask,
                                  [&] { expect_no_error(backend, "after a query of a pending event"); }});
    stream.upload({nullptr, 0}, {nullptr, 0});
    stream.download({nullptr, 0}, {nullptr, 0});
    stream.copy(memory, {nullptr, 0});
    stream.zero(memory.part(0, 0));
    backend.release(nullptr);
    expect_no_error(backend, "after empty copies and freeing NULL");
    stream.zero(memory.part(1, 7));
    expect_round_trip("on a worker", stream, thread);
    Stream(backend).destroy();
    Event(backend).destroy();
    backend.sync_device();
    expect_no_error(backend, "after copies, waits and releases");
  });
}

TEST_P(Errors, ReadingClearsTheError) {
  COVERS("LAST-ERROR-CLEARS", .own_process = true);
  ask_for_too_much(backend);
  if (api().offloadGetLastError() == 0) not_applicable(kNoErrorStored);
  expect_no_error(backend, "for the second time after one failure");
}

TEST_P(Errors, ErrorStaysOnItsThread) {
  COVERS("LAST-ERROR-PER-THREAD", .own_process = true, .variants = failing_calls);
  call_that_stores_an_error(backend)();
  in_plain_threads(1, [&](int) {
    expect_no_error(backend, "on a thread that made no call");
    backend.activate();
    expect_round_trip("on another thread", Stream(backend));
    if (api().c_dbcsr_acc_clear_errors.exported()) api().c_dbcsr_acc_clear_errors();
  });
  EXPECT_THAT(api().offloadGetLastError(), Ne(0)) << "offloadGetLastError on the thread that failed";
  const std::function<void()> fail = call_that_stores_an_error(backend);
  in_plain_threads(1, [&](int) { fail(); });
  in_plain_threads(
      1, [&](int) { expect_no_error(backend, "on a new thread, after one that failed has ended"); });
}

TEST_P(Errors, ClearingForgetsTheError) {
  COVERS("CLEAR-ERRORS-FORGETS", .own_process = true, .variants = failing_calls);
  call_that_stores_an_error(backend)();
  api().c_dbcsr_acc_clear_errors();
  expect_no_error(backend, "after c_dbcsr_acc_clear_errors");
}

TEST_P(Errors, ClearingDisturbsNothing) {
  COVERS("CLEAR-ERRORS-IS-HARMLESS", .judges_order = true);
  const DeviceMemory memory(backend);
  const HostMemory source(backend, pattern(2));
  const Stream stream(backend);
  const auto queue_upload = [&](Filler& filler) {
    memory.assign(pattern(1));
    filler.hold_watched(stream);
    stream.upload(memory, source);
  };
  const auto verify = [&] {
    EXPECT_THAT(memory.bytes(), HasBytes(pattern(2))) << "an upload queued before c_dbcsr_acc_clear_errors";
  };
  verify_while_busy(backend, {queue_upload, [&] { api().c_dbcsr_acc_clear_errors(); }, verify});
}

TEST_P(Errors, EveryCodeHasAName) {
  COVERS("ERROR-NAME-FOR-ANY-CODE");
  // The tables of OpenCL, CUDA and HIP all have holes in this range.
  std::vector<int> codes = {123456, INT32_MIN, INT32_MAX};
  for (int code = -10000; code <= 10000; ++code) codes.push_back(code);
  // Level Zero and others have classes of codes in the high bits.
  for (int code = 0; code < 1 << 16; ++code)
    codes.push_back((code >> 8 << 24) + (code >> 6 & 3) * (1 << 16) + (code & 63));
  for (const int code : codes) {
    const char* name = api().offloadGetErrorName(code);
    ASSERT_THAT(name, NotNull()) << "offloadGetErrorName(" << code << ")";
    EXPECT_THAT(strnlen(name, kSmall), Lt(kSmall))
        << fmt::format("the length of offloadGetErrorName({})", code);
  }
}

TEST_P(Errors, ImpossibleRequestNeverSucceeds) {
  COVERS("OUT-OF-MEMORY-STOPS", .own_process = true, .variants = impossible_requests);
  backend.setup_stream();
  journal(Entry::stop_is_right);
  try {
    const std::string outcome = allocate_impossible(backend);
    ADD_FAILURE() << outcome + " and reported no failure";
  } catch (const CallFailed&) {
  }
}

TEST_P(Errors, AbortSaysWhy) {
  COVERS("ABORT-NAMES-REASON", .own_process = true, .variants = impossible_requests);
  journal(Entry::stop_needs_message);
  // As in a job whose output goes to a file, where an abort loses what is not flushed.
  std::setvbuf(stdout, nullptr, _IOFBF, BUFSIZ);
  not_applicable(allocate_impossible(backend) + " and did not stop the process");
}

TEST_P(Errors, BackendOutlivesARefusal) {
  COVERS("OUT-OF-MEMORY-RETURNS", .time_factor = 8);
  const DeviceMemory memory(backend, pattern(1));
  for (const bool pinned : {false, true}) {
    EXPECT_THAT(acc_allocate_impossible(backend, pinned), Ne(0))
        << fmt::format("allocating {} bytes of {} memory", kImpossibleSize, pinned ? "pinned" : "device");
  }
  api().c_dbcsr_acc_clear_errors();
  const MemoryInfo info = *backend.memory_info();
  EXPECT_THAT(info.free, AllOf(Gt(0U), Le(info.total))) << "the free amount after the refusals";
  EXPECT_THAT(memory.bytes(), HasBytes(pattern(1))) << "memory from before the refusals";
  expect_round_trip("after the refusals", Stream(backend));
  if (HasFailure()) return;
  Job with_kernels = job();
  if (api().offers(Interface::libsmm) && !job().on_mock) with_kernels.interface = Interface::libsmm;
  expect_family_matches(*Backend::of(with_kernels), Family::refusals);
}

TEST_P(Errors, CodesAreNegative) {
  COVERS("FAILURE-IS-NEGATIVE", .own_process = true);
  journal(Entry::stop_means_skip, "a failing call ends the process instead of returning a code");
  EXPECT_THAT(acc_allocate_impossible(backend, false), Le(0))
      << "c_dbcsr_acc_dev_mem_allocate of an impossible size";
  EXPECT_THAT(acc_allocate_impossible(backend, true), Le(0))
      << "c_dbcsr_acc_host_mem_allocate of an impossible size";
  EXPECT_THAT(backend.try_activate(kMissingDevice), Le(0))
      << "c_dbcsr_acc_set_active_device of a device that does not exist";
}

TEST_P(Errors, OverlongCopyIsRefused) {
  COVERS("COPY-PAST-END-REFUSED", .own_process = true);
  const DeviceMemory memory(backend, pattern(1, 1000));
  const HostMemory target(backend);
  const Stream stream(backend);
  EXPECT_THAT(api().c_dbcsr_acc_memcpy_d2h(memory.data(), target.data(), 1008, stream.handle()), Ne(0))
      << "c_dbcsr_acc_memcpy_d2h of 1008 bytes from an allocation of 1000";
}

}  // namespace accord::check
