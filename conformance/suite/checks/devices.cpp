#include <climits>

#include "checks/common.hpp"
#include "programs/bursts.hpp"

namespace accord::check {
namespace {

int last_device(Backend& backend) { return *backend.device_count() - 1; }

int other_device(Backend& backend) { return backend.job().device == 0 ? 1 : 0; }

// Starts as a rank that was given this device would.
void start_on(Backend& backend, int device) {
  if (backend.job().interface == Interface::offload) backend.api().libxstream_init.must();
  backend.device_count();
  backend.activate(device);
  if (backend.job().interface == Interface::acc) backend.api().c_dbcsr_acc_init.must();
}

// Large enough that a pool cannot serve it from memory that it already holds.
constexpr std::size_t kCountedSize = 32 * kMiB;

}  // namespace

using Devices = CheckTest;
CHECKS_OF(Devices);

TEST_P(Devices, ActivatingAgainChangesNothing) {
  COVERS("ACTIVATE-AGAIN-KEEPS-STATE", .judges_order = true);
  const DeviceMemory kept(backend, pattern(1));
  const DeviceMemory queued(backend);
  const HostMemory source(backend, pattern(3));
  const Stream stream(backend);
  const Event event(backend);
  const auto queue_upload = [&](Filler& filler) {
    queued.assign(pattern(2));
    filler.hold_watched(stream);
    stream.upload(queued, source);
    stream.record(event);
  };
  const auto activate_often = [&] {
    in_team([&](int) {
      for (int repeat = 0; repeat < 500; ++repeat) backend.activate();
    });
  };
  const auto verify = [&] {
    event.sync();
    EXPECT_THAT(kept.bytes(), HasBytes(pattern(1))) << "memory from before the activations";
    EXPECT_THAT(queued.bytes(), HasBytes(pattern(3))) << "an upload queued before the activations";
  };
  verify_while_busy(backend, {queue_upload, activate_often, verify});
  expect_round_trip("on a stream from before the activations", stream);
}

TEST_P(Devices, ActivatingAgainDoesNotWait) {
  COVERS("ACTIVATE-DOES-NOT-BLOCK");
  const Stream stream(backend);
  expect_no_blocking(backend, backend.name_of(Op::activate),
                     {[&](Filler& filler) { filler.hold_watched(stream); }, [&] { backend.activate(); }});
  if (!HasFailure()) expect_bursts_do_not_block(backend, {Op::activate});
  // A thread's first choice is no change of device either.
  expect_no_blocking(backend, fmt::format("{} on a new thread", backend.name_of(Op::activate)),
                     {[&](Filler& filler) { filler.hold_watched(stream); },
                      [&] { in_plain_threads(1, [&](int) { backend.activate(); }); }});
  const Interface neighbour = backend.is_acc() ? Interface::offload : Interface::acc;
  if (!api().offers(neighbour)) return;
  Backend& other = backend.through(neighbour);
  other.start();
  expect_no_blocking(
      backend, "activating through the two interfaces in turn",
      {[&](Filler& filler) { filler.hold_watched(stream); }, [&] { other.activate(), backend.activate(); }});
}

TEST_P(Devices, BadDeviceNumberIsRefused) {
  COVERS("ACTIVATE-REJECTS-BAD-ID");
  const DeviceMemory memory(backend, pattern(1));
  for (const int device :
       {last_device(backend) + 1, last_device(backend) + 1, INT_MAX, -2, -2, 1 << 8, 1 << 16, INT_MIN}) {
    EXPECT_THAT(backend.try_activate(device), Ne(0))
        << fmt::format("{}({})", backend.name_of(Op::activate), device);
  }
  if (job().interface == Interface::acc) {
    api().c_dbcsr_acc_clear_errors();
  } else {
    api().offloadGetLastError();
  }
  EXPECT_THAT(memory.bytes(), HasBytes(pattern(1))) << "memory from before the refusals";
  expect_round_trip("after the refusals", Stream(backend));
}

TEST_P(Devices, BothCountsAgree) {
  COVERS("INTERFACES-AGREE-ON-DEVICES");
  EXPECT_THAT(*backend.through(Interface::acc).device_count(),
              Eq(*backend.through(Interface::offload).device_count()))
      << "c_dbcsr_acc_get_ndevices, against libxstream_device_count";
}

TEST_P(Devices, NoDeviceIsNoError) {
  COVERS("NO-DEVICE-IS-HARMLESS", .cold = true, .own_process = true);
  const int count = *backend.device_count();
  if (count > 0 && !job().on_mock)
    not_applicable("the backend finds a device although those of OpenCL, CUDA and HIP are hidden");
  EXPECT_THAT(count, Eq(0)) << "c_dbcsr_acc_get_ndevices";
  api().c_dbcsr_acc_init.must();
  EXPECT_THAT(*backend.device_count(), Eq(0)) << "c_dbcsr_acc_get_ndevices after init";
  api().c_dbcsr_acc_dev_mem_deallocate.must(nullptr);
  api().c_dbcsr_acc_host_mem_deallocate.must(nullptr, nullptr);
  api().c_dbcsr_acc_stream_destroy.must(nullptr);
  api().c_dbcsr_acc_clear_errors();
  api().c_dbcsr_acc_finalize.must();
}

TEST_P(Devices, LastDeviceWorks) {
  COVERS("EVERY-DEVICE-WORKS", .cold = true);
  if (job().interface == Interface::offload) api().libxstream_init.must();
  start_on(backend, last_device(backend));
  expect_round_trip(fmt::format("on device {}", last_device(backend)), Stream(backend));
}

TEST_P(Devices, HandlesSurviveASwitch) {
  COVERS("HANDLES-SURVIVE-DEVICE-SWITCH");
  const DeviceMemory memory(backend, pattern(1));
  const Stream stream(backend);
  const Event event(backend);
  stream.record(event);

  backend.activate(other_device(backend));
  DeviceMemory(backend).destroy();
  backend.activate();

  event.sync();
  EXPECT_THAT(memory.bytes(), HasBytes(pattern(1))) << "memory from before the switch";
  expect_round_trip("on a stream from before the switch", stream);
}

TEST_P(Devices, OtherDevicesStreamLosesNothing) {
  COVERS("OTHER-DEVICE-WORKS-OR-FAILS");
  const DeviceMemory memory(backend, pattern(1));
  const HostMemory source(backend, pattern(2));
  const Stream stream(backend);

  backend.activate(other_device(backend));
  try {
    stream.upload(memory, source);
    stream.sync();
  } catch (const CallFailed&) {
    return add_note("the backend refuses it");
  }
  backend.activate();
  EXPECT_THAT(memory.bytes(), HasBytes(pattern(2)))
      << "an upload that succeeded while another device was active";
}

TEST_P(Devices, ObjectsFollowTheChoice) {
  COVERS("OBJECTS-ON-CHOSEN-DEVICE", .cold = true);
  start_on(backend, 1);
  const DeviceMemory memory(backend, pattern(1, kCountedSize));
  EXPECT_THAT(mock().counter(1, ACCORD_MOCK_DEVICE_BYTES), Ge(kCountedSize)) << "bytes in use on device 1";
  EXPECT_THAT(mock().counter(1, ACCORD_MOCK_COMMANDS), Gt(0U)) << "commands that device 1 accepted";
}

TEST_P(Devices, FirstDeviceStaysIdle) {
  COVERS("UNUSED-DEVICE-UNTOUCHED", .cold = true);
  start_on(backend, 1);
  expect_round_trip("on device 1", Stream(backend));
  EXPECT_THAT(mock().counter(0, ACCORD_MOCK_CONTEXTS), Eq(0U)) << "contexts on device 0";
  EXPECT_THAT(mock().counter(0, ACCORD_MOCK_QUEUES), Eq(0U)) << "queues on device 0";
  EXPECT_THAT(mock().counter(0, ACCORD_MOCK_DEVICE_BYTES), Eq(0U)) << "bytes in use on device 0";
}

TEST_P(Devices, NewThreadGetsTheChoice) {
  COVERS("NEW-THREAD-INHERITS-DEVICE", .cold = true);
  start_on(backend, 1);
  in_plain_threads(1, [&](int) {
    const DeviceMemory memory(backend, kCountedSize);
    const Stream stream(backend);
    stream.zero(memory);
    stream.sync();
    EXPECT_THAT(mock().counter(1, ACCORD_MOCK_DEVICE_BYTES), Ge(kCountedSize)) << "bytes in use on device 1";
  });
}

}  // namespace accord::check
