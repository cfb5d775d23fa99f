#include "cuda/runtime/device.hpp"

#include <cuda.h>

#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/memory.hpp"
#include "cuda/runtime/stream.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

thread_local int device_of_thread = 0;
thread_local bool has_context = false;
bool driver_started = false;

int device_count() { return machine().settings.device.count; }

// Never destroyed, since programs make calls from their own exit handlers.
std::array<Device, kMaxDevices>& all_devices() {
  static auto& devices = *new std::array<Device, kMaxDevices>;
  return devices;
}

void count_devices(int* count) {
  result(count) = device_count();
  driver_started = true;
  require(*count > 0, cudaErrorNoDevice, "the profile has no device");
}

void get_device(int* index) {
  result(index) = current_device().index;
  driver_started = true;
}

void set_device(int index) {
  device_of_thread = device_at(index).index;
  activate_device();
}

void set_device_flags(unsigned flags) {
  require_value(flags < 32, "unknown flags");
  current_device().flags = flags;
}

void get_device_flags(unsigned* flags) { result(flags) = current_device().flags | cudaDeviceMapHost; }

std::size_t& limit_of(cudaLimit limit) {
  require(static_cast<unsigned>(limit) < current_device().limits.size(), cudaErrorUnsupportedLimit,
          "no such limit");
  return current_device().limits.at(limit);
}

void set_limit(cudaLimit limit, size_t value) { limit_of(limit) = value; }
void get_limit(size_t* value, cudaLimit limit) { result(value) = limit_of(limit); }

// A preference, which a device is free to ignore.
void prefer_cache(cudaFuncCache preference) {
  require_value(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual, "not a preference");
}

// They do nothing on a GPU either, unless a profiler runs.
void switch_profiler() {}

void get_version(int* version) { result(version) = spelling().hip ? 60300000 : CUDART_VERSION; }

void can_access_peer(int* can, int index, int peer) {
  result(can) = &device_at(index) != &device_at(peer) ? 1 : 0;
}

void enable_peer(int peer, unsigned flags) {
  Device& device = current_device();
  require(&device_at(peer) != &device, cudaErrorPeerAccessUnsupported, "a device is not its own peer");
  require_value(flags == 0, "the flags must be 0");
  require(!device.peers[peer], cudaErrorPeerAccessAlreadyEnabled, "it is enabled already");
  device.peers[peer] = true;
}

void disable_peer(int peer) {
  Device& device = current_device();
  require(device.peers[device_at(peer).index], cudaErrorPeerAccessNotEnabled, "it is not enabled");
  device.peers[peer] = false;
}

void synchronize_device() {
  Device& device = current_device();
  wait_for_device(device, Promise::documented);
  device.require_sound();
}

void reset(Device& device) {
  wait_for_device(device, Promise::documented);
  destroy_streams_and_events(device.index);
  free_all_memory(device.index);
  const Device old = std::exchange(device, {});
  device.index = old.index;
  device.sticky = old.sticky;
  device.resets = old.resets + 1;
}

void reset_device() { reset(current_device()); }

void start_driver(unsigned flags) {
  require_value(flags == 0, "the flags must be 0");
  int count = 0;
  count_devices(&count);
}

void require_driver() {
  require(driver_started || spelling().hip, cudaErrorInitializationError, "cuInit has not been called");
}

void count_driver_devices(int* count) {
  require_driver();
  count_devices(count);
}

void device_of_ordinal(int* device, int ordinal) {
  require_driver();
  result(device) = device_at(ordinal).index;
}

// Each context of a device is its primary one.
Device& device_of(const void* context) {
  auto* found =
      std::ranges::find_if(all_devices(), [context](const Device& device) { return &device == context; });
  require(found != all_devices().end(), cudaErrorDeviceUninitialized, "not a context");
  return *found;
}

void retain_context(void** context, int index) {
  require_driver();
  result(context) = &device_at(index);
  ++device_at(index).contexts;
}

// The runtime holds a reference of its own, so this frees nothing.
void release_context(int index) {
  require(device_at(index).contexts > 0, cudaErrorDeviceUninitialized, "it has not been retained");
  --device_at(index).contexts;
}

void set_context(void* context) {
  require_driver();
  if (context != nullptr) device_of_thread = device_of(context).index;
  has_context = context != nullptr;
}

void create_context(void** context, const CUctxCreateParams* parameters, unsigned, int index) {
  require(parameters == nullptr || parameters->numExecAffinityParams == 0, cudaErrorNotSupported,
          "the mock has no execution affinity");
  retain_context(context, index);
  set_context(*context);
}

void destroy_context(void* context) {
  Device& device = device_of(context);
  release_context(device.index);
  if (device.contexts == 0) reset(device);
  if (device_of_thread == device.index) has_context = false;
}

void get_context(void** context) {
  require_driver();
  result(context) = has_context ? &current_device() : nullptr;
}

void device_of_context(int* index) {
  require_context();
  get_device(index);
}

}  // namespace

// A fault may name one of OpenCL's codes.
void Device::fail(int code) {
  if (sticky == 0 && code != 0) sticky = names_of(code) != nullptr ? code : cudaErrorLaunchFailure;
}

void Device::require_sound() {
  if (machine().simulator.lost(index)) fail(cudaErrorLaunchFailure);
  require(sticky == 0, sticky, "an earlier failure has spoilt the device");
}

Device& device_at(int index) {
  require(device_count() > 0, cudaErrorNoDevice, "the profile has no device");
  require(index >= 0 && index < device_count(), cudaErrorInvalidDevice, "the profile has no such device");
  all_devices()[index].index = index;
  return all_devices()[index];
}

Device& current_device() { return device_at(device_of_thread); }

Device& activate_device() {
  Device& device = current_device();
  driver_started = has_context = true;
  return device;
}

void require_context() {
  require_driver();
  require(has_context, cudaErrorDeviceUninitialized, "the thread has no current context");
}

ACCORD_TWINS(RuntimeGetVersion, get_version, 1)
ACCORD_TWINS(DriverGetVersion, get_version, 1)
ACCORD_TWINS(ProfilerStart, switch_profiler, 0)
ACCORD_TWINS(ProfilerStop, switch_profiler, 0)
ACCORD_TWINS(GetDeviceCount, count_devices, 1)
ACCORD_TWINS(GetDevice, get_device, 1)
ACCORD_TWINS(SetDevice, set_device, 1)
ACCORD_TWINS(SetDeviceFlags, set_device_flags, 1)
ACCORD_TWINS(GetDeviceFlags, get_device_flags, 1)
ACCORD_TWINS(DeviceSetLimit, set_limit, 2)
ACCORD_TWINS(DeviceGetLimit, get_limit, 2)
ACCORD_TWINS(DeviceSetCacheConfig, prefer_cache, 1)
ACCORD_TWINS(DeviceCanAccessPeer, can_access_peer, 3)
ACCORD_TWINS(DeviceEnablePeerAccess, enable_peer, 2)
ACCORD_TWINS(DeviceDisablePeerAccess, disable_peer, 1)
ACCORD_TWINS(DeviceSynchronize, synchronize_device, 0)
ACCORD_TWINS(DeviceReset, reset_device, 0)
ACCORD_EXPORT(cuInit, start_driver, 1)
ACCORD_EXPORT(hipInit, start_driver, 1)
ACCORD_EXPORT(cuDriverGetVersion, get_version, 1)
ACCORD_EXPORT(cuDeviceGet, device_of_ordinal, 2)
ACCORD_EXPORT(hipDeviceGet, device_of_ordinal, 2)
ACCORD_EXPORT(cuDeviceGetCount, count_driver_devices, 1)
ACCORD_EXPORT(cuDevicePrimaryCtxRetain, retain_context, 2)
ACCORD_EXPORT(cuDevicePrimaryCtxRelease, release_context, 1)
ACCORD_EXPORT(cuCtxCreate, create_context, 4)
ACCORD_EXPORT(cuCtxDestroy, destroy_context, 1)
ACCORD_EXPORT(cuCtxSetCurrent, set_context, 1)
ACCORD_EXPORT(cuCtxGetCurrent, get_context, 1)
ACCORD_EXPORT(cuCtxGetDevice, device_of_context, 1)
ACCORD_EXPORT(cuCtxSynchronize, synchronize_device, 0)

}  // namespace accord::mock::cuda
