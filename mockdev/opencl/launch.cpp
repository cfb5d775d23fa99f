// Kernel launches. Both engines get plain addresses, so they work in place on the mock's memory.
#include <utility>

#include "opencl/enqueue.hpp"
#include "opencl/entry.hpp"
#include "opencl/kernel.hpp"
#include "opencl/pocl.hpp"

namespace accord::mock {
namespace {

using exact::Grid;

constexpr KernelWords kOpenclWords{"work-item", "work-group", "local memory", "constant memory"};

void choose_group(Grid& grid, const size_t* local, const KernelCode& code) {
  const auto most = static_cast<size_t>(machine().settings.device.max_work_group_size);
  const bool fixed = code.required_group[0] != 0;
  if (local != nullptr) {
    std::copy_n(local, grid.dimensions, grid.local.begin());
  } else if (fixed) {
    require(machine().settings.device.version >= 300 || code.required_group == grid.local,
            CL_INVALID_WORK_GROUP_SIZE, "the kernel requires a work-group size");
    grid.local = code.required_group;
  } else {
    // Powers of two only, since PoCL compiles a kernel again for each size.
    while (grid.local[0] * 2 <= std::min<size_t>(most, 64) && grid.global[0] % (grid.local[0] * 2) == 0) {
      grid.local[0] *= 2;
    }
  }
  require(!fixed || grid.local == code.required_group, CL_INVALID_WORK_GROUP_SIZE,
          "the work-group size is not the one that the kernel requires");
  for (size_t i = 0; i < grid.local.size(); ++i) {
    require(grid.local[i] > 0 && grid.global[i] % grid.local[i] == 0, CL_INVALID_WORK_GROUP_SIZE,
            "the work-group size does not divide the global size");
    require(grid.local[i] <= most, CL_INVALID_WORK_ITEM_SIZE, "above CL_DEVICE_MAX_WORK_ITEM_SIZES");
  }
  require(grid.local[0] * grid.local[1] * grid.local[2] <= most, CL_INVALID_WORK_GROUP_SIZE,
          "above CL_DEVICE_MAX_WORK_GROUP_SIZE");
}

Grid grid_of(cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local,
             const KernelCode& code) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION, "not 1, 2 or 3 dimensions");
  Grid grid{.dimensions = dimensions};
  std::uint64_t items = 1;
  for (cl_uint i = 0; i < dimensions; ++i) {
    grid.global[i] = global != nullptr ? global[i] : 0;
    grid.offset[i] = offset != nullptr ? offset[i] : 0;
    require(!__builtin_mul_overflow(items, grid.global[i], &items), CL_INVALID_GLOBAL_WORK_SIZE,
            "too many work-items");
    require(grid.offset[i] <= SIZE_MAX - grid.global[i], CL_INVALID_GLOBAL_OFFSET, "the offset is too large");
  }
  require(items > 0 || machine().settings.device.version >= 300, CL_INVALID_GLOBAL_WORK_SIZE,
          "OpenCL 1.2 has no empty launch");
  if (items > 0) choose_group(grid, local, code);
  return grid;
}

// A kernel may reach any byte of the allocation that a pointer leads into.
const Storage& touch_svm(Enqueue& enqueue, const void* pointer, bool write) {
  std::shared_ptr<Storage> storage = machine().memory.find(pointer);
  if (!storage) storage = machine().memory.find(static_cast<const char*>(pointer) - 1);
  require(storage && storage->kind == Storage::Kind::shared, CL_INVALID_KERNEL_ARGS,
          "a pointer is not to live SVM");
  enqueue.touch(storage->data, storage->size, write).exact = false;
  return *storage;
}

std::vector<Argument> bind_arguments(Enqueue& enqueue, const Kernel& kernel) {
  std::vector<Argument> arguments = kernel.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    Argument& argument = arguments[i];
    const Parameter& parameter = kernel.code->parameters[i];
    require(argument.kind != Argument::Kind::unset, CL_INVALID_KERNEL_ARGS, "an argument is not set");
    const bool write = parameter.space == CL_KERNEL_ARG_ADDRESS_GLOBAL &&
                       (parameter.qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
    if (argument.kind == Argument::Kind::svm) {
      const Storage& storage = touch_svm(enqueue, argument.pointer, write);
      argument.reach = {&storage, storage.data, storage.size, false};
    }
    if (argument.kind != Argument::Kind::buffer) continue;
    const std::shared_ptr<Buffer> buffer = argument.buffer.lock();
    if (!buffer) {
      report_use_after_release(argument.handle,
                               "argument " + parameter.name + " of kernel " + *kernel.code->name +
                                   " is a buffer that has been released",
                               "clSetKernelArg does not retain a buffer: keep it until the launch.");
      throw Refusal{CL_INVALID_KERNEL_ARGS, "an argument's buffer was released"};
    }
    argument.pointer = buffer->body->data;
    argument.reach = {&buffer->body->storage(), buffer->body->data, buffer->body->size,
                      (buffer->flags & CL_MEM_READ_ONLY) != 0};
    enqueue.touch(buffer->body, 0, buffer->body->size, write && (buffer->flags & CL_MEM_READ_ONLY) == 0)
        .exact = false;
  }
  for (const void* pointer : kernel.indirect_svm) touch_svm(enqueue, pointer, true);
  return arguments;
}

cl_int set_native_argument(cl_kernel kernel, cl_uint index, const Argument& argument) {
  const cl_icd_dispatch& cl = *pocl().cl;
  switch (argument.kind) {
    case Argument::Kind::value:
      return cl.clSetKernelArg(kernel, index, argument.bytes.size(), argument.bytes.data());
    case Argument::Kind::local:
      return cl.clSetKernelArg(kernel, index, argument.local_size, nullptr);
    case Argument::Kind::null:
      return cl.clSetKernelArg(kernel, index, sizeof(cl_mem), nullptr);
    default:
      return cl.clSetKernelArgSVMPointer(kernel, index, argument.pointer);
  }
}

exact::Launch exact_launch(const Command& command, const std::vector<Argument>& arguments, const Grid& grid) {
  exact::Launch launch{grid};
  for (const Argument& argument : arguments) {
    exact::Operand& operand =
        launch.operands.emplace_back(exact::Operand{argument.bytes, {}, argument.local_size});
    if (argument.kind == Argument::Kind::value) continue;
    const auto& [storage, start, size, read_only] = argument.reach;
    const void* pointer = storage != nullptr ? argument.pointer : nullptr;
    operand.bytes.assign(reinterpret_cast<const char*>(&pointer), sizeof pointer);
    if (storage != nullptr) operand.view = view_of(command, *storage, start, size, read_only);
  }
  launch.find = [&command](const void* address) -> std::optional<exact::View> {
    const std::shared_ptr<Storage> storage = machine().memory.find(address);
    if (!storage) return std::nullopt;
    return view_of(command, *storage, storage->data, storage->size, false);
  };
  return launch;
}

cl_int refuse_to_run(const std::string& message, const char* cure) {
  machine().journal.report({.id = "KERNEL-NOT-RUN", .message = message, .cure = cure});
  return CL_OUT_OF_RESOURCES;
}

cl_int run_kernel(Command& command, KernelCode& code, const std::vector<Argument>& arguments,
                  const Grid& grid) {
  Machine& m = machine();
  if (m.exiting) {
    m.journal.report({.id = "KERNEL-AT-EXIT",
                      .level = Level::warning,
                      .message = "kernel " + *code.name + " was skipped, because the process is exiting",
                      .cure = "Wait for kernels before main returns."});
    return CL_SUCCESS;
  }
  try {
    if (run_exactly(command, code.exact, kOpenclWords,
                    [&] { return exact_launch(command, arguments, grid); }))
      return CL_SUCCESS;
  } catch (const std::exception& error) {
    return refuse_to_run("the exact engine could not run kernel " + *code.name + ": " + error.what(), "");
  }
  if (code.exact.sole_engine)
    return refuse_to_run("kernel " + *code.name + " cannot run: " + code.exact.module->description.problem,
                         "");
  const Pocl& p = pocl();
  cl_int status = CL_SUCCESS;
  const auto run = [&] {
    for (cl_uint i = 0; i < arguments.size() && status == CL_SUCCESS; ++i) {
      status = set_native_argument(code.native.get(), i, arguments[i]);
    }
    if (status != CL_SUCCESS) return;
    status = p.cl->clEnqueueNDRangeKernel(p.queue, code.native.get(), grid.dimensions, grid.offset.data(),
                                          grid.global.data(), grid.local.data(), 0, nullptr, nullptr);
    if (status == CL_SUCCESS) status = p.cl->clFinish(p.queue);
  };
  // By reference, so that std::function allocates nothing for each launch.
  const auto shielded = [&] { with_pocl(!std::exchange(code.launched, true), std::cref(run)); };
  run_fast(command, std::cref(shielded));
  if (status == CL_SUCCESS) return status;
  return refuse_to_run("PoCL refused kernel " + *code.name + " with error " + std::to_string(status),
                       "Run with POCL_DEBUG=err to see why.");
}

template <cl_command_type Type>
void launch_kernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const size_t* offset,
                   const size_t* global, const size_t* local, cl_uint count, const cl_event* list,
                   cl_event* event) {
  Enqueue enqueue(queue, CommandKind::kernel, Type);
  const Kernel& kernel = Kernel::from(handle);
  require(kernel.program->context == enqueue.queue().context, CL_INVALID_CONTEXT,
          "the kernel is another context's");
  require(kernel.program->attempted_on(enqueue.queue().device), CL_INVALID_PROGRAM_EXECUTABLE,
          "the program was not built for the queue's device");
  std::vector<Argument> arguments = bind_arguments(enqueue, kernel);
  const Grid grid = grid_of(dimensions, offset, global, local, *kernel.code);
  enqueue.after(count, list);
  require(kernel.local_memory() <= machine().settings.device.local_memory, CL_OUT_OF_RESOURCES,
          "the kernel needs more local memory than the device has");
  Command& command = enqueue.command();
  command.kernel = kernel.code->name;
  command.amount = grid.items();
  if (grid.items() == 0) {
    command.accesses.clear();
  } else {
    command.effect = [&command, code = kernel.code, arguments = std::move(arguments), grid] {
      return run_kernel(command, *code, arguments, grid);
    };
  }
  enqueue.submit(event);
}

void launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* list,
                 cl_event* event) {
  const size_t one = 1;
  launch_kernel<CL_COMMAND_TASK>(queue, kernel, 1, nullptr, &one, &one, count, list, event);
}

}  // namespace

void bind_launch_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clEnqueueNDRangeKernel, launch_kernel<CL_COMMAND_NDRANGE_KERNEL>);
  ACCORD_BIND(table, clEnqueueTask, launch_task);
}

}  // namespace accord::mock
