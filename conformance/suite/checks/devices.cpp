#include <climits>

#include "checks/common.hpp"
#include "harness/mock.hpp"

namespace accord::check {
namespace {

int last_device() { return *runtime().device_count() - 1; }

int other_device() { return job().device == 0 ? 1 : 0; }

// Starts as a rank that was given this device would.
void start_on(int device) {
  if (job().interface == Interface::offload) api().libxstream_init.must();
  runtime().device_count();
  runtime().activate(device);
  if (job().interface == Interface::acc) api().c_dbcsr_acc_init.must();
}

// Large enough that a pool cannot serve it from memory that it already holds.
constexpr std::size_t kCountedSize = 32 * MiB;

}  // namespace

CHECK(ActivatingAgainChangesNothing, "ACTIVATE-AGAIN-KEEPS-STATE") {
  const DeviceMemory kept(pattern(1));
  const DeviceMemory queued(pattern(2));
  const HostMemory source(pattern(3));
  const Stream stream;
  const Event event;
  Filler filler;
  filler.hold(stream);
  stream.upload(queued, source);
  stream.record(event);

  in_team([](int) {
    for (int repeat = 0; repeat < 500; ++repeat) runtime().activate();
  });

  event.sync();
  filler.settle();
  expect("memory from before the activations", read(kept), HasBytes(pattern(1)));
  expect("an upload queued before the activations", read(queued), HasBytes(pattern(3)));
  expect_round_trip("on a stream from before the activations", stream);
}

CHECK(ActivatingAgainDoesNotWait, "ACTIVATE-DOES-NOT-BLOCK") {
  const Stream stream;
  expect_no_blocking(
      runtime().names().activate, [&](Filler& filler) { filler.hold_watched(stream); },
      [] { runtime().activate(); });
}

CHECK(BadDeviceNumberIsRefused, "ACTIVATE-REJECTS-BAD-ID") {
  const DeviceMemory memory(pattern(1));
  for (const int device : {last_device() + 1, INT_MAX, -2}) {
    expect(fmt::format("{}({})", runtime().names().activate, device), runtime().try_activate(device), Ne(0));
  }
  if (job().interface == Interface::acc) {
    api().c_dbcsr_acc_clear_errors();
  } else {
    api().offloadGetLastError();
  }
  expect("memory from before the refusals", read(memory), HasBytes(pattern(1)));
  expect_round_trip("after the refusals", Stream());
}

CHECK(BothCountsAgree, "INTERFACES-AGREE-ON-DEVICES") {
  expect("c_dbcsr_acc_get_ndevices, against libxstream_device_count", *acc_runtime().device_count(),
         Eq(*offload_runtime().device_count()));
}

CHECK(NoDeviceIsNoError, "NO-DEVICE-IS-HARMLESS", .cold = true, .own_process = true) {
  const int count = *runtime().device_count();
  if (count > 0 && !job().on_mock) not_applicable("the backend's devices cannot be hidden from it");
  expect("c_dbcsr_acc_get_ndevices", count, Eq(0));
  api().c_dbcsr_acc_init.must();
  expect("c_dbcsr_acc_get_ndevices after init", *runtime().device_count(), Eq(0));
  api().c_dbcsr_acc_dev_mem_deallocate.must(nullptr);
  api().c_dbcsr_acc_host_mem_deallocate.must(nullptr, nullptr);
  api().c_dbcsr_acc_stream_destroy.must(nullptr);
  api().c_dbcsr_acc_clear_errors();
  api().c_dbcsr_acc_finalize.must();
}

CHECK(LastDeviceWorks, "EVERY-DEVICE-WORKS", .cold = true) {
  if (job().interface == Interface::offload) api().libxstream_init.must();
  start_on(last_device());
  expect_round_trip(fmt::format("on device {}", last_device()), Stream());
}

CHECK(HandlesSurviveASwitch, "HANDLES-SURVIVE-DEVICE-SWITCH") {
  const DeviceMemory memory(pattern(1));
  const Stream stream;
  const Event event;
  stream.record(event);

  runtime().activate(other_device());
  DeviceMemory().destroy();
  runtime().activate();

  event.sync();
  expect("memory from before the switch", read(memory), HasBytes(pattern(1)));
  expect_round_trip("on a stream from before the switch", stream);
}

CHECK(OtherDevicesStreamLosesNothing, "OTHER-DEVICE-WORKS-OR-FAILS") {
  const DeviceMemory memory(pattern(1));
  const HostMemory source(pattern(2));
  const Stream stream;

  runtime().activate(other_device());
  try {
    stream.upload(memory, source);
    stream.sync();
  } catch (const CallFailed&) {
    return note("the backend refuses it");
  }
  runtime().activate();
  expect("an upload that succeeded while another device was active", read(memory), HasBytes(pattern(2)));
}

CHECK(ObjectsFollowTheChoice, "OBJECTS-ON-CHOSEN-DEVICE", .cold = true) {
  start_on(1);
  const DeviceMemory memory(pattern(1, kCountedSize));
  expect("bytes in use on device 1", mock().counter(1, ACCORD_MOCK_DEVICE_BYTES), Ge(kCountedSize));
  expect("commands that device 1 accepted", mock().counter(1, ACCORD_MOCK_COMMANDS), Gt(0U));
}

CHECK(FirstDeviceStaysIdle, "UNUSED-DEVICE-UNTOUCHED", .cold = true) {
  start_on(1);
  expect_round_trip("on device 1", Stream());
  expect("contexts on device 0", mock().counter(0, ACCORD_MOCK_CONTEXTS), Eq(0U));
  expect("queues on device 0", mock().counter(0, ACCORD_MOCK_QUEUES), Eq(0U));
  expect("bytes in use on device 0", mock().counter(0, ACCORD_MOCK_DEVICE_BYTES), Eq(0U));
}

CHECK(NewThreadGetsTheChoice, "NEW-THREAD-INHERITS-DEVICE", .cold = true) {
  start_on(1);
  in_plain_threads(1, [](int) {
    const DeviceMemory memory(kCountedSize);
    const Stream stream;
    stream.zero(memory);
    stream.sync();
    expect("bytes in use on device 1", mock().counter(1, ACCORD_MOCK_DEVICE_BYTES), Ge(kCountedSize));
  });
}

}  // namespace accord::check
