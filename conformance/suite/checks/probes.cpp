// What the runner has to know before it can plan a run. These have no requirement and no verdict.
#include "checks/common.hpp"
#include "harness/mock.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

void fact(const std::string& key, const std::string& value) { journal(Entry::fact, key + "=" + value); }

// The descriptive calls of <accord/accord.h>. Any backend may export them; they only label its report.
template <class Signature>
Function<Signature> optional_call(const char* name) {
  return {api().library, name};
}

// `touch` makes a backend call that needs the device.
void report_devices(const std::function<std::optional<int>()>& touch) {
  const std::uint64_t calls_before = job().on_mock ? mock().calls(nullptr) : 0;
  fact("devices", std::to_string(touch().value_or(1)));
  if (job().on_mock && mock().calls(nullptr) > calls_before) fact("used-mock", "yes");
}

}  // namespace

CHECK(ProbeMock, "", .cold = true) {
  fact("devices", std::to_string(mock().device_count()));
  if (mock_has_fp64()) fact("fp64", "yes");
}

CHECK(ProbeExports, "", .cold = true) {
  std::vector<std::string> missing;
  for (const Interface interface : {Interface::offload, Interface::acc, Interface::libsmm, Interface::dbm}) {
    if (!api().offers(interface)) continue;
    fact(name_of(interface), "offered");
    for (const Symbol* function : api().functions_of(interface)) {
      if (!function->exported()) missing.emplace_back(function->name());
    }
  }
  if (!missing.empty()) fact("missing", support::join(missing, ","));
  if (api().has_device_calls()) fact("device-calls", "offered");
}

CHECK(ProbeBackendNames, "", .cold = true) {
  std::vector<std::string> names(optional_call<int()>("accord_backend_count")());
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = optional_call<const char*(int)>("accord_backend_name")(static_cast<int>(i));
  }
  fact("names", support::join(names, ","));
}

CHECK(ProbeLabels, "", .cold = true) {
  if (const char* version = optional_call<const char*()>("accord_version")()) fact("version", version);
  if (const char* device = optional_call<const char*(int)>("accord_device_name")(job().device))
    fact("device", device);
}

// Two routes, so that a defect on one of them costs a verdict and not the run.
CHECK(ProbeDevicesFirst, "", .cold = true) {
  report_devices([] {
    const std::optional<int> count = runtime().device_count();
    if (!count) runtime().allocate(1);
    return count;
  });
}

CHECK(ProbeDevicesAfterInit, "", .cold = true) {
  report_devices([] {
    if (job().interface == Interface::acc) {
      api().c_dbcsr_acc_init();
    } else if (api().has_device_calls()) {
      api().libxstream_init();
    } else {
      runtime().create_stream();
    }
    return runtime().device_count();
  });
}

}  // namespace accord::check
