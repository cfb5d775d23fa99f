// Failures of the driver have to reach the caller.
#include "checks/common.hpp"
#include "harness/mock.hpp"

namespace accord::check {
namespace {

// The offload interface reports by aborting or through the last error, and ACC by a code.
bool reports_failure(const std::function<void()>& calls) {
  const bool offload = job().interface == Interface::offload;
  if (offload) journal(Entry::stop_is_right);
  try {
    calls();
  } catch (const CallFailed&) {
    return true;
  }
  if (offload && api().offloadGetLastError() != 0) return true;
  journal(Entry::stop_is_crash);
  if (!ArmedFault::fired()) not_applicable("the backend made no driver call that this fault applies to");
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

CHECK(RefusedCommandIsNotLost, "FAILED-CALL-REPORTED", .variants = refused_commands) {
  const DeviceMemory device(pattern(1));
  const DeviceMemory other(pattern(2));
  const HostMemory host(pattern(2));
  const Stream stream;
  const std::string& command = job().variant;
  {
    const ArmedFault fault("clEnqueue*");
    const auto calls = [&] {
      if (command == "upload") stream.upload(device, host);
      if (command == "download") stream.download(host, device);
      if (command == "copy") stream.copy(device, other);
      if (command == "memset") stream.zero(device);
      stream.sync();
    };
    if (reports_failure(calls)) return;
  }
  expect("the refused " + command + ", for which no failure was reported",
         command == "download" ? host.bytes() : read(device),
         HasBytes(command == "memset" ? Bytes(kSmall) : pattern(command == "download" ? 1 : 2)));
}

CHECK(FailedCommandIsNotLost, "FAILED-COMMAND-REPORTED", .variants = waits_after_failure) {
  const DeviceMemory device(pattern(1));
  const HostMemory host(pattern(2));
  const Stream stream;
  const Event event;
  const ArmedFault fault("command:on=download");
  const std::string& wait = job().variant;
  const auto calls = [&] {
    stream.download(host, device);
    stream.record(event);
    if (wait == "stream synchronize") stream.sync();
    if (wait == "event synchronize") event.sync();
    if (wait == "device synchronize") runtime().sync_device();
    // The offload query answers "not done" for a failed event, as on CUDA, so the loop also asks for the
    // error.
    while (wait == "polling" && !event.done()) {
      if (job().interface == Interface::offload) api().offloadGetLastError.must();
    }
  };
  if (reports_failure(calls)) return;
  expect("the failed download, after " + wait + " reported nothing", host.bytes(), HasBytes(pattern(1)));
}

CHECK(LostDeviceIsNoticed, "LOST-DEVICE-REPORTED") {
  const DeviceMemory device(pattern(1));
  const HostMemory host(pattern(2));
  const Stream stream;
  const ArmedFault fault("device-lost");
  const auto calls = [&] {
    stream.upload(device, host);
    stream.download(host, device);
    stream.sync();
  };
  if (!reports_failure(calls))
    fail("an upload, a download and a stream synchronize on a lost device all succeeded");
}

CHECK(LateExhaustionIsNoticed, "LATE-OUT-OF-MEMORY-REPORTED") {
  {
    const Stream stream;
    const ArmedFault fault("late-oom:persist,min-size=8MiB");
    const auto calls = [&] {
      const DeviceMemory memory(16 * MiB);
      stream.zero(memory);
      stream.sync();
    };
    if (!reports_failure(calls))
      return fail("allocating, clearing and synchronizing all succeeded, with no memory behind them");
  }
  if (job().interface != Interface::acc) return;
  api().c_dbcsr_acc_clear_errors();
  expect_round_trip("after the failure", Stream());
}

CHECK(RefusedObjectGivesACode, "REFUSED-OBJECT-REPORTED", .cold = true, .variants = refused_objects) {
  const ArmedFault fault(job().variant + ":persist");
  const auto calls = [] {
    if (*runtime().device_count() == 0) throw CallFailed("no device");
    runtime().activate();
    api().c_dbcsr_acc_init.must();
    expect_round_trip("with no failure reported", Stream());
  };
  reports_failure(calls);
  api().c_dbcsr_acc_finalize();
}

}  // namespace accord::check
