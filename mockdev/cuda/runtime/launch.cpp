// Kernel launches. What a kernel may touch is declared from its arguments, and the engine then tells what it
// did.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/module.hpp"
#include "cuda/runtime/properties.hpp"
#include "cuda/runtime/stream.hpp"
#include "exact/abi.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

using exact::Space;

constexpr KernelWords kCudaWords = {"thread", "block", "shared memory", "constant memory"};

struct Configuration {
  dim3 grid, block;
  std::size_t shared_memory = 0;
  cudaStream_t stream = nullptr;
};

// A kernel's arguments may themselves launch one.
thread_local std::vector<Configuration> pushed_configurations;

std::size_t most_threads(Kernel& kernel) {
  const std::size_t own = kernel.signature().most_items, any = device_properties().maxThreadsPerBlock;
  return own != 0 ? std::min(own, any) : any;
}

std::size_t most_dynamic_memory(Kernel& kernel) {
  const std::size_t usual = device_properties().sharedMemPerBlock;
  return kernel.most_dynamic_memory.value_or(usual - std::min(usual, kernel.signature().local_memory));
}

exact::Grid grid_of(const Configuration& given, Kernel& kernel) {
  const cudaDeviceProp& device = device_properties();
  const int refusal = spelling().hip ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
  const std::array<std::size_t, 3> blocks = {given.grid.x, given.grid.y, given.grid.z};
  exact::Grid grid{.local = {given.block.x, given.block.y, given.block.z}};
  for (unsigned i = 0; i < 3; ++i) {
    require(blocks[i] > 0 && std::cmp_less_equal(blocks[i], device.maxGridSize[i]), refusal,
            "no blocks, or too many");
    require(grid.local[i] > 0 && std::cmp_less_equal(grid.local[i], device.maxThreadsDim[i]), refusal,
            "no threads, or too many");
    grid.global[i] = blocks[i] * grid.local[i];
    if (grid.global[i] > 1) grid.dimensions = i + 1;
  }
  require(grid.local[0] * grid.local[1] * grid.local[2] <= most_threads(kernel), refusal,
          "too many threads in a block");
  require_value(given.shared_memory <= most_dynamic_memory(kernel), "too much dynamic shared memory");
  return grid;
}

// A launch while it is built and until it has run.
class PendingLaunch {
 public:
  PendingLaunch(KernelPtr kernel, Command& command, const Configuration& configuration,
                void* const* arguments)
      : kernel_(std::move(kernel)), command_(command), device_(current_device()) {
    launch_.grid = grid_of(configuration, *kernel_);
    launch_.warp_size = device_properties().warpSize;
    launch_.exit_passes_barriers = launch_.warps_may_move_in_step = true;
    const exact::Signature& signature = kernel_->signature();
    require_value(arguments != nullptr || signature.given == 0, "no arguments");
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
      const exact::Signature::Parameter& parameter = signature.parameters[i];
      if (parameter.space == Space::local) {
        launch_.operands.push_back({.local_size = configuration.shared_memory});
      } else if (i < signature.given) {
        require_value(arguments[i] != nullptr, "an argument is missing");
        add_operand(parameter, {static_cast<const char*>(arguments[i]), parameter.size});
      } else {
        const Buffer* variable = kernel_->module->variable(parameter.type);
        require(variable != nullptr, cudaErrorNotSupported,
                "a variable of the kernel starts with an address");
        add_operand(parameter, {reinterpret_cast<const char*>(&variable->storage().data), sizeof(void*)});
      }
    }
    if (signature.follows_pointers || displaced_) declare_all_device_memory();
  }

  int run() {
    // Views are made now, since they hold what has been written by now.
    const auto describe = [this] {
      exact::Launch launch = launch_;
      for (const auto& [number, storage] : operand_storages_) {
        launch.operands[number].view = whole(*storage);
        launch.operands[number].view.read_only =
            kernel_->signature().parameters[number].space == Space::constant;
      }
      launch.find = [this](const void* address) { return find(address); };
      return launch;
    };
    std::optional<exact::Result> result = run_exactly(command_, kernel_->exact, kCudaWords, describe);
    if (!result) {
      kernel_->put_in_step();
      result = run_exactly(command_, kernel_->exact, kCudaWords, describe);
    }
    if (!result) return cudaErrorLaunchFailure;
    // A GPU lets a kernel run a little past a buffer, so only an address that is far from any is fatal.
    const bool wild = std::ranges::any_of(result->defects, [](const exact::Defect& defect) {
      constexpr std::int64_t kPageOfDevice = 2 << 20;
      return defect.kind == exact::Defect::Kind::outside &&
             (defect.view.size == 0 || defect.start < -kPageOfDevice ||
              defect.end > static_cast<std::int64_t>(defect.view.size) + kPageOfDevice);
    });
    return result->trap != 0 ? result->trap : wild ? cudaErrorIllegalAddress : 0;
  }

 private:
  bool writes_region(int region) const {
    return std::ranges::count(kernel_->description().written_regions, region) > 0;
  }

  bool reachable(const Buffer& buffer) const {
    const int owner = buffer.storage().device;
    return buffer.kind >= Buffer::Kind::managed || owner == device_.index || device_.peers[owner];
  }

  // A pointer may also be one past the end.
  const Buffer* buffer_of(const std::byte* pointer) const {
    const Buffer* buffer = buffer_at(pointer);
    if (buffer == nullptr && pointer != nullptr) buffer = buffer_at(pointer - 1);
    return buffer != nullptr && reachable(*buffer) ? buffer : nullptr;
  }

  void declare(const Buffer& buffer, bool write) {
    Storage& storage = buffer.storage();
    const auto [place, fresh] = declared_.try_emplace(storage.data, command_.accesses.size());
    if (fresh) command_.accesses.push_back(buffer.access(storage.data, storage.size, false));
    Access& access = command_.accesses[place->second];
    access.exact = false;
    access.write = access.write || write;
  }

  void add_operand(const exact::Signature::Parameter& parameter, std::string bytes) {
    const int region = static_cast<int>(launch_.operands.size()) + 1;
    const bool writes = writes_region(exact::kUnknownRegion) || writes_region(region);
    // Any word of a structure may be a pointer.
    for (std::size_t at = 0; at + sizeof(void*) <= bytes.size(); at += sizeof(void*)) {
      const std::byte* pointer = nullptr;
      std::memcpy(&pointer, &bytes[at], sizeof pointer);
      const Buffer* buffer = buffer_of(pointer);
      if (buffer != nullptr) declare(*buffer, writes && parameter.space != Space::constant);
      if (parameter.space == Space::own) continue;
      if (buffer != nullptr) operand_storages_.emplace_back(launch_.operands.size(), &buffer->storage());
      if (buffer != nullptr || pointer == nullptr) continue;
      check_not_freed(pointer);
      displaced_ = true;
    }
    launch_.operands.push_back({.bytes = std::move(bytes)});
  }

  // Not the host's too: its use of that would look like a race until the kernel has run.
  void declare_all_device_memory() {
    for_each_buffer([this](const Buffer& buffer) {
      if (buffer.kind < Buffer::Kind::managed && reachable(buffer)) declare(buffer, true);
    });
  }

  exact::View whole(const Storage& storage) const {
    return view_of(command_, storage, storage.data, storage.size, false);
  }

  std::optional<exact::View> find(const void* address) {
    const auto* byte = static_cast<const std::byte*>(address);
    if (const auto after = declared_.upper_bound(byte); after != declared_.begin()) {
      const Access& access = command_.accesses[std::prev(after)->second];
      if (byte < access.data + access.size) return whole(*access.storage);
    }
    const Buffer* buffer = buffer_at(address);
    if (buffer == nullptr || !reachable(*buffer)) return std::nullopt;
    const Storage& storage = buffer->storage();
    for (Observer* observer : machine().observers) observer->staging(storage.data, storage.size);
    return whole(storage);
  }

  KernelPtr kernel_;
  Command& command_;
  const Device& device_;
  exact::Launch launch_;
  std::vector<std::pair<std::size_t, const Storage*>> operand_storages_;
  std::map<const std::byte*, std::size_t> declared_;  // positions among the command's accesses
  bool displaced_ = false;  // an argument points outside all buffers, as one for indices from 1 does
};

void launch(const KernelPtr& kernel, const Configuration& configuration, void* const* arguments) {
  const StreamPtr stream = stream_of(configuration.stream);
  require(stream->device == current_device().index, cudaErrorInvalidResourceHandle,
          "the stream is another device's");
  const CommandPtr command = make_command(*stream, CommandKind::kernel);
  command->kernel = kernel->name;
  command->effect = [pending = std::make_shared<PendingLaunch>(kernel, *command, configuration, arguments)] {
    return pending->run();
  };
  const auto count = [](const dim3& size) { return static_cast<double>(size.x) * size.y * size.z; };
  command->amount =
      static_cast<std::uint64_t>(std::min(count(configuration.grid) * count(configuration.block), 1e18));
  submit(stream, command);
}

void launch_function(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared_memory,
                     cudaStream_t stream) {
  require(function != nullptr, cudaErrorInvalidDeviceFunction, "no kernel");
  launch(kernel_of(function), {grid, block, shared_memory, stream}, arguments);
}

// `extra` lists keys and values, which give all arguments in one buffer.
std::vector<void*> unpack_arguments(const exact::Signature& signature, void** extra) {
  char* buffer = nullptr;
  std::size_t size = 0;
  for (; reinterpret_cast<std::uintptr_t>(extra[0]) == 1 || reinterpret_cast<std::uintptr_t>(extra[0]) == 2;
       extra += 2) {
    if (reinterpret_cast<std::uintptr_t>(extra[0]) == 1) {
      buffer = static_cast<char*>(extra[1]);
    } else {
      size = result(static_cast<std::size_t*>(extra[1]));
    }
  }
  std::vector<void*> arguments;
  for (std::size_t i = 0, offset = 0; i < signature.given; offset += signature.parameters[i++].size) {
    const std::size_t alignment = signature.parameters[i].alignment;
    offset = (offset + alignment - 1) / alignment * alignment;
    require_value(buffer != nullptr && offset + signature.parameters[i].size <= size,
                  "the buffer lacks an argument");
    arguments.push_back(buffer + offset);
  }
  return arguments;
}

void launch_loaded(const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_memory, cudaStream_t stream,
                   void** arguments, void** extra) {
  const KernelPtr kernel = kernel_of(function);
  require_value(arguments == nullptr || extra == nullptr, "the arguments are given twice");
  const std::vector<void*> unpacked =
      extra != nullptr ? unpack_arguments(kernel->signature(), extra) : std::vector<void*>();
  launch(kernel, {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_memory, stream},
         extra != nullptr ? unpacked.data() : arguments);
}

void get_kernel_attributes(cudaFuncAttributes* attributes, const void* function) {
  const KernelPtr kernel = kernel_of(function);
  result(attributes) = {kernel->signature().local_memory, static_cast<int>(most_threads(*kernel)),
                        static_cast<int>(most_dynamic_memory(*kernel))};
}

void set_kernel_attribute(const void* function, cudaFuncAttribute attribute, int value) {
  const KernelPtr kernel = kernel_of(function);
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
    return require_value(value >= -1 && value <= 100, "not a percentage");
  require_value(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
                    value + kernel->signature().local_memory <= device_properties().sharedMemPerBlockOptin,
                "no such attribute, or more shared memory than the device has");
  kernel->most_dynamic_memory = value;
}

// Of a cache or of a width of banks. A device is free to ignore it.
void set_kernel_preference(const void* function, cudaFuncCache preference) {
  kernel_of(function);
  require_value(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual, "not a preference");
}

void count_resident_blocks(int* blocks, const void* function, int threads, size_t shared_memory) {
  const KernelPtr kernel = kernel_of(function);
  const cudaDeviceProp& device = device_properties();
  require_value(threads > 0, "no threads");
  result(blocks) = 0;
  if (std::cmp_greater(threads, most_threads(*kernel)) || shared_memory > most_dynamic_memory(*kernel))
    return;
  const std::size_t bytes = shared_memory + kernel->signature().local_memory + (1 << 10);
  const int rounded = (threads + device.warpSize - 1) / device.warpSize * device.warpSize;
  *blocks = std::min({device.maxBlocksPerMultiProcessor, device.maxThreadsPerMultiProcessor / rounded,
                      static_cast<int>(device.sharedMemPerMultiprocessor / bytes)});
}

}  // namespace

ACCORD_TWINS_STREAMED(LaunchKernel, launch_function, 6)
ACCORD_TWINS(FuncGetAttributes, get_kernel_attributes, 2)
ACCORD_TWINS(FuncSetAttribute, set_kernel_attribute, 3)
ACCORD_TWINS(FuncSetCacheConfig, set_kernel_preference, 2)
ACCORD_TWINS(OccupancyMaxActiveBlocksPerMultiprocessor, count_resident_blocks, 4)
ACCORD_EXPORT(cuFuncSetAttribute, set_kernel_attribute, 3)
ACCORD_EXPORT(cuFuncSetSharedMemConfig, set_kernel_preference, 2)
ACCORD_EXPORT_STREAMED(cuLaunchKernel, launch_loaded, 11)
ACCORD_EXPORT_STREAMED(hipModuleLaunchKernel, launch_loaded, 11)

// The code that clang makes calls these.
ACCORD_PUBLIC unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_memory,
                                                   cudaStream_t stream) {
  pushed_configurations.push_back({grid, block, shared_memory, stream});
  return 0;
}

ACCORD_PUBLIC unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_memory,
                                                        cudaStream_t stream) {
  return __cudaPushCallConfiguration(grid, block, shared_memory,
                                     stream != nullptr ? stream : cudaStreamPerThread);
}

ACCORD_PUBLIC int __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_memory,
                                             cudaStream_t* stream) {
  Configuration top{{0, 0, 0}, {0, 0, 0}};
  if (!pushed_configurations.empty()) {
    top = pushed_configurations.back();
    pushed_configurations.pop_back();
  }
  std::tie(*grid, *block, *shared_memory, *stream) =
      std::tie(top.grid, top.block, top.shared_memory, top.stream);
  return 0;
}

// Only nvcc's code has these two. It must link, to be told at its first launch how to rebuild.
ACCORD_PUBLIC int __cudaGetKernel(const void** kernel, const void* function) { return *kernel = function, 0; }
ACCORD_SYMBOL(__cudaLaunchKernel, cudaLaunchKernel, false, launch_function, 6)

}  // namespace accord::mock::cuda
