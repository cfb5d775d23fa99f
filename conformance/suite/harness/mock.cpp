#include "harness/mock.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>

#include "accord/testing/library.hpp"
#include "harness/verdict.hpp"

namespace accord::check {
namespace {

// Loaded on demand, so that accord-check also runs where there is no OpenCL.
template <class Function>
Function* opencl_function(const char* name) {
  static const testing::Library loader("libOpenCL.so.1");
  return reinterpret_cast<Function*>(loader.find(name));
}

#define OPENCL(name) opencl_function<decltype(name)>(#name)

// accord-mock hides every other platform.
cl_platform_id mock_platform(const Job& job) {
  cl_platform_id platform = nullptr;
  if (!job.on_mock || OPENCL(clGetPlatformIDs)(1, &platform, nullptr) != CL_SUCCESS) {
    blocked("the mock device is not there");
  }
  return platform;
}

}  // namespace

const accord_mock_control& mock_control(const Job& job) {
  static const auto entry = reinterpret_cast<accord_mock_entry>(
      OPENCL(clGetExtensionFunctionAddressForPlatform)(mock_platform(job), ACCORD_MOCK_ENTRY));
  if (entry == nullptr) blocked("the OpenCL platform is not the mock");
  return *entry();
}

bool mock_has_fp64(const Job& job) {
  cl_device_id device = nullptr;
  cl_device_fp_config config = 0;
  if (OPENCL(clGetDeviceIDs)(mock_platform(job), CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS)
    return false;
  OPENCL(clGetDeviceInfo)(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, nullptr);
  return config != 0;
}

#undef OPENCL

ArmedFault::ArmedFault(const Job& job, const std::string& spec) : mock_(mock_control(job)) {
  std::array<char, 256> error{};
  if (mock_.arm_fault(spec.c_str(), error.data(), error.size()) != 0) blocked(error.data());
}

UnreportedRace::UnreportedRace(const Job& job, bool racing)
    : paused_(racing && job.on_mock ? &mock_control(job) : nullptr) {
  if (paused_ != nullptr) paused_->pause_findings();
}

UnreportedRace::~UnreportedRace() {
  if (paused_ != nullptr) paused_->resume_findings();
}

}  // namespace accord::check
