#include <algorithm>
#include <bit>

#include "opencl/answer.hpp"
#include "opencl/compiler.hpp"
#include "opencl/entry.hpp"
#include "opencl/platform.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

// Every query whose answer is a number. cl_bool and the enumerations are cl_uint; bit fields are cl_ulong.
struct NumericQuery {
  cl_device_info name;
  std::size_t size;
  std::uint64_t value;
};

void add_queries(std::vector<NumericQuery>& all, std::size_t size, std::uint64_t value,
                 std::initializer_list<cl_device_info> names) {
  for (const cl_device_info name : names) all.push_back({name, size, value});
}

void add_modern_queries(std::vector<NumericQuery>& all, const DeviceSettings& d) {
  add_queries(
      all, sizeof(cl_uint), 0,
      {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, CL_DEVICE_IMAGE_PITCH_ALIGNMENT,
       CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
       CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, CL_DEVICE_MAX_ON_DEVICE_QUEUES, CL_DEVICE_MAX_ON_DEVICE_EVENTS,
       CL_DEVICE_MAX_PIPE_ARGS, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, CL_DEVICE_PIPE_MAX_PACKET_SIZE,
       CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT,
       CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, CL_DEVICE_MAX_NUM_SUB_GROUPS,
       CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
       CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
       CL_DEVICE_PIPE_SUPPORT});
  add_queries(all, sizeof(size_t), 0,
              {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE});
  add_queries(all, sizeof(cl_ulong), 0,
              {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES});
  constexpr cl_ulong kAtomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  all.insert(
      all.end(),
      {{CL_DEVICE_NUMERIC_VERSION, sizeof(cl_version), CL_MAKE_VERSION(3, 0, 0)},
       {CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_ulong), d.svm ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0U},
       {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, sizeof(cl_ulong), kAtomics},
       {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, sizeof(cl_ulong), kAtomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
       {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(size_t), preferred_group_multiple(d)}});
}

std::vector<NumericQuery> numeric_queries(const DeviceSettings& d) {
  constexpr size_t kWord = sizeof(cl_uint);
  constexpr size_t kWide = sizeof(cl_ulong);
  constexpr cl_ulong kIeee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                             CL_FP_ROUND_TO_INF | CL_FP_FMA;
  const cl_ulong queues =
      CL_QUEUE_PROFILING_ENABLE | (d.out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
  std::vector<NumericQuery> all = {
      {CL_DEVICE_TYPE, kWide, CL_DEVICE_TYPE_GPU},
      {CL_DEVICE_VENDOR_ID, kWord, 0xACC0D},
      {CL_DEVICE_MAX_COMPUTE_UNITS, kWord, static_cast<cl_uint>(d.compute_units)},
      {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, kWord, 3},
      {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), static_cast<size_t>(d.max_work_group_size)},
      {CL_DEVICE_MAX_CLOCK_FREQUENCY, kWord, 1000},
      {CL_DEVICE_ADDRESS_BITS, kWord, 8 * sizeof(void*)},
      {CL_DEVICE_MAX_MEM_ALLOC_SIZE, kWide, std::min(d.max_allocation, d.memory)},
      {CL_DEVICE_MAX_PARAMETER_SIZE, sizeof(size_t), 1024},
      {CL_DEVICE_MEM_BASE_ADDR_ALIGN, kWord, 8 * d.alignment},
      {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, kWord, 128},
      {CL_DEVICE_SINGLE_FP_CONFIG, kWide, kIeee},
      {CL_DEVICE_DOUBLE_FP_CONFIG, kWide, d.fp64 ? kIeee : 0},
      {CL_DEVICE_HALF_FP_CONFIG, kWide, 0},
      {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, kWord, CL_READ_WRITE_CACHE},
      {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, kWord, 128},
      {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, kWide, 1 << 20},
      {CL_DEVICE_GLOBAL_MEM_SIZE, kWide, d.memory},
      {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, kWide, 64 << 10},
      {CL_DEVICE_MAX_CONSTANT_ARGS, kWord, 8},
      {CL_DEVICE_LOCAL_MEM_TYPE, kWord, CL_LOCAL},
      {CL_DEVICE_LOCAL_MEM_SIZE, kWide, d.local_memory},
      {CL_DEVICE_HOST_UNIFIED_MEMORY, kWord, d.unified_memory},
      {CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof(size_t), 1},
      {CL_DEVICE_ENDIAN_LITTLE, kWord, std::endian::native == std::endian::little},
      {CL_DEVICE_EXECUTION_CAPABILITIES, kWide, CL_EXEC_KERNEL},
      {CL_DEVICE_QUEUE_PROPERTIES, kWide, queues},
      {CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof(size_t), 1 << 20},
      {CL_DEVICE_PARTITION_AFFINITY_DOMAIN, kWide, 0},
      {CL_DEVICE_PARTITION_PROPERTIES, sizeof(cl_device_partition_property), 0},
      {CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), 0}};
  add_queries(
      all, kWord, 1,
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT,
       CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG,
       CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,
       CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
       CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, CL_DEVICE_COMPILER_AVAILABLE,
       CL_DEVICE_LINKER_AVAILABLE, CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, CL_DEVICE_REFERENCE_COUNT});
  add_queries(all, kWord, d.fp64,
              {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE});
  add_queries(
      all, kWord, 0,
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, CL_DEVICE_IMAGE_SUPPORT,
       CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, CL_DEVICE_MAX_SAMPLERS,
       CL_DEVICE_ERROR_CORRECTION_SUPPORT, CL_DEVICE_PARTITION_MAX_SUB_DEVICES});
  add_queries(all, sizeof(size_t), 0,
              {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH,
               CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
               CL_DEVICE_IMAGE_MAX_ARRAY_SIZE});
  if (d.compute_capability > 0) {
    add_queries(all, kWord, d.compute_capability / 10, {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV});
    add_queries(all, kWord, d.compute_capability % 10, {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV});
    add_queries(all, kWord, 32, {CL_DEVICE_WARP_SIZE_NV});
  }
  if (d.version >= 300) add_modern_queries(all, d);
  return all;
}

void modern_device_info(const DeviceSettings& d, cl_device_info name, const Answer& answer) {
  std::vector<cl_name_version> languages = with_versions({4, "OpenCL C"}, CL_MAKE_VERSION(3, 0, 0));
  for (cl_uint minor = 0; minor < 3; ++minor) languages[minor].version = CL_MAKE_VERSION(1, minor, 0);
  std::vector<std::string> features = {"__opencl_c_int64"};
  if (d.fp64) features.emplace_back("__opencl_c_fp64");
  switch (name) {
    case CL_DEVICE_IL_VERSION:
      return answer.text("");
    case CL_DEVICE_ILS_WITH_VERSION:
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
      return answer.nothing();
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return answer.list(with_versions(device_extensions(machine().settings), CL_MAKE_VERSION(1, 0, 0)));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return answer.list(languages);
    case CL_DEVICE_OPENCL_C_FEATURES:
      return answer.list(with_versions(features, CL_MAKE_VERSION(3, 0, 0)));
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
      return answer.text("v0000-01-01-00");
    default:
      Answer::unknown();
  }
}

void device_info(cl_device_id handle, cl_device_info name, size_t capacity, void* target, size_t* size) {
  const Device& device = Device::from(handle);
  const DeviceSettings& d = machine().settings.device;
  const Answer answer{capacity, target, size};
  static const auto& numeric = *new std::vector<NumericQuery>(numeric_queries(d));
  for (const NumericQuery& query : numeric) {
    if (query.name != name) continue;
    return query.size == sizeof(cl_uint) ? answer.value<cl_uint>(query.value)
                                         : answer.value<cl_ulong>(query.value);
  }
  switch (name) {
    case CL_DEVICE_NAME:
      return answer.text(d.name);
    case CL_DEVICE_VENDOR:
      return answer.text("Accord");
    case CL_DRIVER_VERSION:
      return answer.text(ACCORD_VERSION);
    case CL_DEVICE_PROFILE:
      return answer.text("FULL_PROFILE");
    case CL_DEVICE_VERSION:
      return answer.text(version_text());
    case CL_DEVICE_OPENCL_C_VERSION:
      return answer.text("OpenCL C 1.2 Accord");
    case CL_DEVICE_EXTENSIONS:
      return answer.text(support::join(device_extensions(machine().settings), " "));
    case CL_DEVICE_BUILT_IN_KERNELS:
      return answer.text("");
    case CL_DEVICE_PLATFORM:
      return answer.value<cl_platform_id>(the_platform().handle());
    case CL_DEVICE_AVAILABLE:
      return answer.value<cl_bool>(!machine().simulator.lost(device.index));
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return answer.list(std::vector<size_t>(3, d.max_work_group_size));
    case CL_DEVICE_PARTITION_TYPE:
      return answer.nothing();
    default:
      return d.version >= 300 ? modern_device_info(d, name, answer) : Answer::unknown();
  }
}

void keep_root_device(cl_device_id device) { Device::from(device); }

}  // namespace

void Device::require_present() const {
  require(!machine().simulator.lost(index), CL_OUT_OF_RESOURCES, "the device is lost");
}

void bind_device_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clGetDeviceInfo, device_info);
  ACCORD_BIND(table, clRetainDevice, keep_root_device);
  ACCORD_BIND(table, clReleaseDevice, keep_root_device);
}

}  // namespace accord::mock
