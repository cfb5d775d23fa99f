// Failures of the driver have to reach the caller.
#include "checks/common.hpp"

namespace accord::check {
namespace {

// The offload interface reports by aborting or through the last error, and ACC by a code.
bool reports_failure(Backend& backend, const ArmedFault& fault, const std::function<void()>& calls) {
  const bool offload = backend.job().interface == Interface::offload;
  if (offload) journal(Entry::stop_is_right);
  try {
    calls();
  } catch (const CallFailed&) {
    return true;
  }
  if (offload && backend.api().offloadGetLastError() != 0) return true;
  journal(Entry::stop_is_crash);
  if (!fault.fired()) not_applicable("the backend made no driver call that this fault applies to");
  return false;
}

std::vector<std::string> refused_commands(bool /*full*/) { return {"upload", "download", "copy", "memset"}; }

std::vector<std::string> waits_after_failure(bool /*full*/) {
  return {"stream synchronize", "event synchronize", "polling", "device synchronize"};
}

std::vector<std::string> refused_objects(bool /*full*/) {
  return {"clCreateContext*", "clCreateCommandQueue*", "oom"};
}

}  // namespace

using MockFaults = CheckTest;
CHECKS_OF(MockFaults);

TEST_P(MockFaults, RefusedCommandIsNotLost) {
  COVERS("FAILED-CALL-REPORTED", .variants = refused_commands);
  const DeviceMemory device(backend, pattern(1));
  const DeviceMemory other(backend, pattern(2));
  const HostMemory host(backend, pattern(2));
  const Stream stream(backend);
  const std::string& command = job().variant;
  {
    const ArmedFault fault(job(), "clEnqueue*");
    const auto calls = [&] {
      if (command == "upload") stream.upload(device, host);
      if (command == "download") stream.download(host, device);
      if (command == "copy") stream.copy(device, other);
      if (command == "memset") stream.zero(device);
      stream.sync();
    };
    if (reports_failure(backend, fault, calls)) return;
  }
  EXPECT_THAT(command == "download" ? host.bytes() : device.bytes(),
              HasBytes(command == "memset" ? Bytes(kSmall) : pattern(command == "download" ? 1 : 2)))
      << "the refused " << command << ", for which no failure was reported";
}

TEST_P(MockFaults, FailedCommandIsNotLost) {
  COVERS("FAILED-COMMAND-REPORTED", .variants = waits_after_failure);
  const DeviceMemory device(backend, pattern(1));
  const HostMemory host(backend, pattern(2));
  const Stream stream(backend);
  const Event event(backend);
  const ArmedFault fault(job(), "command:on=download");
  const std::string& wait = job().variant;
  const auto calls = [&] {
    stream.download(host, device);
    stream.record(event);
    if (wait == "stream synchronize") stream.sync();
    if (wait == "event synchronize") event.sync();
    if (wait == "device synchronize") backend.sync_device();
    // The offload query answers "not done" for a failed event, as on CUDA, so the loop also asks for the
    // error.
    while (wait == "polling" && !event.done()) {
      if (job().interface == Interface::offload) api().offloadGetLastError.must();
    }
  };
  if (reports_failure(backend, fault, calls)) return;
  EXPECT_THAT(host.bytes(), HasBytes(pattern(1)))
      << "the failed download, after " << wait << " reported nothing";
}

TEST_P(MockFaults, LostDeviceIsNoticed) {
  COVERS("LOST-DEVICE-REPORTED");
  const DeviceMemory device(backend, pattern(1));
  const HostMemory host(backend, pattern(2));
  const Stream stream(backend);
  const ArmedFault fault(job(), "device-lost");
  const auto calls = [&] {
    stream.upload(device, host);
    stream.download(host, device);
    stream.sync();
  };
  if (!reports_failure(backend, fault, calls))
    ADD_FAILURE() << "an upload, a download and a stream synchronize on a lost device all succeeded";
}

TEST_P(MockFaults, LateExhaustionIsNoticed) {
  COVERS("LATE-OUT-OF-MEMORY-REPORTED");
  {
    const Stream stream(backend);
    const ArmedFault fault(job(), "late-oom:persist,min-size=8MiB");
    const auto calls = [&] {
      const DeviceMemory memory(backend, 16 * kMiB);
      stream.zero(memory);
      stream.sync();
    };
    if (!reports_failure(backend, fault, calls))
      FAIL() << "allocating, clearing and synchronizing all succeeded, with no memory behind them";
  }
  if (job().interface != Interface::acc) return;
  api().c_dbcsr_acc_clear_errors();
  expect_round_trip("after the failure", Stream(backend));
}

TEST_P(MockFaults, RefusedObjectGivesACode) {
  COVERS("REFUSED-OBJECT-REPORTED", .cold = true, .variants = refused_objects);
  const ArmedFault fault(job(), job().variant + ":persist");
  const auto calls = [&] {
    if (*backend.device_count() == 0) throw CallFailed("no device");
    backend.activate();
    api().c_dbcsr_acc_init.must();
    expect_round_trip("with no failure reported", Stream(backend));
  };
  reports_failure(backend, fault, calls);
  api().c_dbcsr_acc_finalize();
}

}  // namespace accord::check
