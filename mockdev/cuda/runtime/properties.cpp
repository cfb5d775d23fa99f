#include "cuda/runtime/properties.hpp"

#include <algorithm>
#include <climits>
#include <cstdio>

#include "cuda/runtime/device.hpp"
#include "cuda/runtime/entry.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

// What a profile leaves open is as on an H100. Programs take 1024 threads and 48 KiB for granted.
cudaDeviceProp properties_for(bool hip) {
  const DeviceSettings& device = machine().settings.device;
  cudaDeviceProp p{};
  device.name.copy(p.name, sizeof p.name - 1);
  std::snprintf(p.gcnArchName, sizeof p.gcnArchName, "%s", hip ? "gfx90a" : "");
  p.warpSize = hip ? device.warp_size : 32;
  p.totalGlobalMem = device.memory;
  p.totalConstMem = 64 << 10;
  p.memPitch = INT_MAX;
  p.sharedMemPerBlock = std::max<std::size_t>(device.local_memory, 48 << 10);
  p.sharedMemPerBlockOptin = std::max<std::size_t>(p.sharedMemPerBlock, p.warpSize == 32 ? 227 << 10 : 0);
  p.sharedMemPerMultiprocessor = p.sharedMemPerBlockOptin + (1 << 10);
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024;
  p.maxThreadsDim[2] = hip ? 1024 : 64;
  p.maxGridSize[0] = INT_MAX;
  p.maxGridSize[1] = p.maxGridSize[2] = 65535;
  p.maxThreadsPerMultiProcessor = 2048;
  p.maxBlocksPerMultiProcessor = 32;
  p.regsPerBlock = 64 << 10;
  p.multiProcessorCount = device.compute_units;
  const int capability = device.compute_capability != 0 ? device.compute_capability : 90;
  p.major = capability / 10;
  p.minor = capability % 10;
  p.clockRate = 1'980'000;
  p.memoryClockRate = 2'619'000;
  p.memoryBusWidth = 5120;
  p.l2CacheSize = 50 << 20;
  p.asyncEngineCount = device.copy_engines;
  p.deviceOverlap = device.copy_engines > 0 ? 1 : 0;
  p.integrated = device.unified_memory ? 1 : 0;
  p.concurrentKernels = p.canMapHostMemory = p.unifiedAddressing = p.managedMemory =
      p.concurrentManagedAccess = p.streamPrioritiesSupported = p.memoryPoolsSupported = 1;
  return p;
}

void get_properties(cudaDeviceProp* properties, int device) {
  const int bus = device_at(device).index + 1;
  result(properties) = device_properties();
  properties->pciBusID = bus;
}

void get_attribute(int* value, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp p{};
  get_properties(&p, device);
  const auto bytes = [](std::size_t size) { return static_cast<int>(std::min<std::size_t>(size, INT_MAX)); };
  const std::initializer_list<std::pair<cudaDeviceAttr, int>> all = {
      {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, bytes(p.sharedMemPerBlock)},
      {cudaDevAttrTotalConstantMemory, bytes(p.totalConstMem)},
      {cudaDevAttrWarpSize, p.warpSize},
      {cudaDevAttrMaxPitch, bytes(p.memPitch)},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrClockRate, p.clockRate},
      {cudaDevAttrGpuOverlap, p.deviceOverlap},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrKernelExecTimeout, p.kernelExecTimeoutEnabled},
      {cudaDevAttrIntegrated, p.integrated},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrComputeMode, p.computeMode},
      {cudaDevAttrConcurrentKernels, p.concurrentKernels},
      {cudaDevAttrEccEnabled, p.ECCEnabled},
      {cudaDevAttrPciBusId, p.pciBusID},
      {cudaDevAttrPciDeviceId, p.pciDeviceID},
      {cudaDevAttrPciDomainId, p.pciDomainID},
      {cudaDevAttrMemoryClockRate, p.memoryClockRate},
      {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, bytes(p.sharedMemPerMultiprocessor)},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrPageableMemoryAccess, p.pageableMemoryAccess},
      {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
      {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, bytes(p.sharedMemPerBlockOptin)},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
      {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported}};
  const auto* found = std::ranges::find(all, attribute, &std::pair<cudaDeviceAttr, int>::first);
  require_value(found != all.end(), "the mock has no such attribute");
  result(value) = found->second;
}

void get_device_name(char* name, int size, int device) {
  device_at(device);
  require_value(name != nullptr && size > 0, "there is no room for the name");
  std::snprintf(name, size, "%s", device_properties().name);
}

void get_total_memory(size_t* bytes, int device) {
  device_at(device);
  result(bytes) = device_properties().totalGlobalMem;
}

}  // namespace

const cudaDeviceProp& device_properties() {
  static const std::array<cudaDeviceProp, 2> both = {properties_for(false), properties_for(true)};
  return both[spelling().hip ? 1 : 0];
}

ACCORD_TWINS(GetDeviceProperties, get_properties, 2)
ACCORD_TWINS(DeviceGetAttribute, get_attribute, 3)
ACCORD_EXPORT(cuDeviceGetAttribute, get_attribute, 3)
ACCORD_EXPORT(cuDeviceGetName, get_device_name, 3)
ACCORD_EXPORT(hipDeviceGetName, get_device_name, 3)
ACCORD_EXPORT(cuDeviceTotalMem, get_total_memory, 2)
ACCORD_EXPORT(hipDeviceTotalMem, get_total_memory, 2)

}  // namespace accord::mock::cuda
