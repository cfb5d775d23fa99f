// What the runner has to know before it can plan a run. These have no requirement and no verdict.
#include "checks/common.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

void fact(const std::string& key, const std::string& value) { journal(Entry::fact, key + "=" + value); }

// The descriptive calls of <accord/accord.h>. Any backend may export them; they only label its report.
template <class Signature>
Function<Signature> optional_call(Backend& backend, const char* name) {
  return {backend.api().library, name};
}

// `touch` makes a backend call that needs the device.
void report_devices(Backend& backend, const std::function<std::optional<int>()>& touch) {
  const std::uint64_t calls_before = backend.job().on_mock ? mock_control(backend.job()).calls(nullptr) : 0;
  fact("devices", std::to_string(touch().value_or(1)));
  if (backend.job().on_mock && mock_control(backend.job()).calls(nullptr) > calls_before)
    fact("used-mock", "yes");
}

}  // namespace

using Probes = CheckTest;
CHECKS_OF(Probes);

TEST_P(Probes, ProbeMock) {
  COVERS("", .cold = true);
  fact("devices", std::to_string(mock().device_count()));
  if (mock_has_fp64(job())) fact("fp64", "yes");
}

TEST_P(Probes, ProbeExports) {
  COVERS("", .cold = true);
  std::vector<std::string> missing;
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    const auto interface = static_cast<Interface>(i);
    if (!api().offers(interface)) continue;
    fact(name_of(interface), "offered");
    for (const Symbol* function : api().functions_of(interface)) {
      if (!function->exported()) missing.emplace_back(function->name());
    }
  }
  if (!missing.empty()) fact("missing", support::join(missing, ","));
  if (api().has_device_calls()) fact("device-calls", "offered");
}

TEST_P(Probes, ProbeBackendNames) {
  COVERS("", .cold = true);
  std::vector<std::string> names(optional_call<int()>(backend, "accord_backend_count")());
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = optional_call<const char*(int)>(backend, "accord_backend_name")(static_cast<int>(i));
  }
  fact("names", support::join(names, ","));
}

TEST_P(Probes, ProbeLabels) {
  COVERS("", .cold = true);
  if (const char* version = optional_call<const char*()>(backend, "accord_version")())
    fact("version", version);
  if (const char* device = optional_call<const char*(int)>(backend, "accord_device_name")(job().device))
    fact("device", device);
}

// Two routes, so that a defect on one of them costs a verdict and not the run.
TEST_P(Probes, ProbeDevicesFirst) {
  COVERS("", .cold = true);
  report_devices(backend, [&] {
    const std::optional<int> count = backend.device_count();
    if (!count) backend.allocate(1);
    return count;
  });
}

TEST_P(Probes, ProbeDevicesAfterInit) {
  COVERS("", .cold = true);
  report_devices(backend, [&] {
    if (job().interface == Interface::acc) {
      api().c_dbcsr_acc_init();
    } else if (api().has_device_calls()) {
      api().libxstream_init();
    } else {
      backend.create_stream();
    }
    return backend.device_count();
  });
}

}  // namespace accord::check
