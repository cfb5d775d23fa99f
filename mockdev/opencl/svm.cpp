// Coarse-grain shared virtual memory.
#include <bit>

#include "opencl/enqueue.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

using SvmFreeCallback = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

void require_svm() { require(machine().settings.device.svm, CL_INVALID_OPERATION, "the profile has no SVM"); }

bool is_svm(const Access& access) {
  return access.storage != nullptr && access.storage->kind == Storage::Kind::shared;
}

void* svm_allocate(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  Context& context = Context::from(handle);
  const DeviceSettings& device = machine().settings.device;
  require_svm();
  require(
      (flags & ~(CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)) == 0 && std::popcount(flags) <= 1,
      CL_INVALID_VALUE, "the flags are not those of coarse-grain memory");
  require(size > 0 && size <= device.max_allocation, CL_INVALID_VALUE, "the size is 0 or above the limit");
  require(std::popcount(alignment) <= 1 && alignment <= device.alignment, CL_INVALID_VALUE,
          "the alignment is not a power of two up to the device's");
  const std::shared_ptr<Allocation> allocation =
      allocate_in(context, Storage::Kind::shared, size, nullptr, true);
  context.svm.emplace(allocation->storage()->data,
                      SvmAllocation{allocation, std::make_unique<PossibleLeak>(Buffer::kType.noun, size)});
  Counters& counters = machine().ledger.devices[context.home()];
  ++counters[ACCORD_MOCK_BUFFERS];
  counters[kHeldBytes] += size;
  return allocation->storage()->data;
}

// Takes the allocation from the program. It ends when the result is dropped.
std::shared_ptr<Allocation> take_svm(Context& context, const void* pointer) {
  if (pointer == nullptr) return nullptr;
  auto node = context.svm.extract(pointer);
  if (node.empty()) {
    machine().journal.report({.id = "BAD-SVM-FREE",
                              .message = std::string(current_call()) + " was given no live SVM allocation",
                              .cure = "Free the address that clSVMAlloc returned, once, in its context.",
                              .steps = {host_step("free")}});
    return nullptr;
  }
  const Storage& storage = *node.mapped().allocation->storage();
  Counters& counters = machine().ledger.devices[context.home()];
  --counters[ACCORD_MOCK_BUFFERS];
  counters[kHeldBytes] -= storage.size;
  auto& mappings = context.svm_mappings;
  mappings.erase(mappings.lower_bound(storage.data), mappings.lower_bound(storage.data + storage.size));
  return node.mapped().allocation;
}

void svm_free(cl_context context, void* pointer) { take_svm(Context::from(context), pointer); }

void svm_free_later(cl_command_queue queue, cl_uint pointer_count, void** pointers, SvmFreeCallback notify,
                    void* data, cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::marker, CL_COMMAND_SVM_FREE);
  require_svm();
  require((pointer_count == 0) == (pointers == nullptr), CL_INVALID_VALUE, "the count does not fit the list");
  enqueue.after(count, list);
  enqueue.queue().device.require_present();
  std::vector<void*> copy(pointers, pointers + pointer_count);
  if (notify != nullptr) {
    enqueue.command().listeners.push_back(
        {Stage::finished, [=]() mutable { notify(queue, pointer_count, copy.data(), data); }});
  } else {
    std::vector<std::shared_ptr<Allocation>> leaving(copy.size());
    for (size_t i = 0; i < copy.size(); ++i) leaving[i] = take_svm(*enqueue.queue().context, copy[i]);
    for (const std::shared_ptr<Allocation>& allocation : leaving) {
      if (allocation)
        enqueue.command().accesses.push_back({.storage = allocation->storage().get(), .owner = allocation});
    }
  }
  enqueue.submit(event);
}

void svm_copy(cl_command_queue queue, cl_bool blocking, void* target, const void* source, size_t size,
              cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::copy, CL_COMMAND_SVM_MEMCPY);
  require_svm();
  enqueue.after(count, list);
  require(target != nullptr && source != nullptr, CL_INVALID_VALUE, "a pointer is null");
  const Access from = enqueue.touch(source, size, false);
  const Access to = enqueue.touch(target, size, true);
  require(to.data >= from.data + size || from.data >= to.data + size, CL_MEM_COPY_OVERLAP,
          "source and target overlap");
  if (is_svm(to) && !is_svm(from)) enqueue.classify(CommandKind::upload, from.storage == nullptr);
  if (is_svm(from) && !is_svm(to)) enqueue.classify(CommandKind::download, to.storage == nullptr);
  enqueue.command().amount = size;
  enqueue.command().effect = [into = to.data, out_of = from.data, size] {
    copy_bytes(into, out_of, size);
    return 0;
  };
  enqueue.submit(event, blocking != CL_FALSE);
}

void svm_fill(cl_command_queue queue, void* target, const void* pattern, size_t pattern_size, size_t size,
              cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::fill, CL_COMMAND_SVM_MEMFILL);
  require_svm();
  enqueue.after(count, list);
  require(target != nullptr, CL_INVALID_VALUE, "the pointer is null");
  plan_fill(enqueue, enqueue.touch(target, size, true), reinterpret_cast<size_t>(target), pattern,
            pattern_size);
  enqueue.submit(event);
}

void svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer, size_t size,
             cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::map, CL_COMMAND_SVM_MAP);
  require_svm();
  enqueue.after(count, list);
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || (flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0,
          CL_INVALID_VALUE, "bad map flags");
  const Access& access = enqueue.touch(pointer, size, false);
  require(size > 0 && is_svm(access), CL_INVALID_VALUE, "not a range of SVM");
  enqueue.command().maps = {access.storage, access.data, size, flags != CL_MAP_READ};
  const std::shared_ptr<Context> context = enqueue.queue().context;
  enqueue.submit(event, blocking != CL_FALSE);
  context->svm_mappings.emplace(pointer, enqueue.command().id);
}

void svm_unmap(cl_command_queue queue, void* pointer, cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::map, CL_COMMAND_SVM_UNMAP);
  require_svm();
  enqueue.after(count, list);
  require(is_svm(enqueue.touch(pointer, 0, false)), CL_INVALID_VALUE, "not an SVM pointer");
  auto& mappings = enqueue.queue().context->svm_mappings;
  const auto mapping = mappings.find(pointer);
  if (mapping != mappings.end()) enqueue.command().unmaps = mapping->second;
  enqueue.submit(event);
  if (mapping != mappings.end()) mappings.erase(mapping);
}

void svm_migrate(cl_command_queue queue, cl_uint pointer_count, const void** pointers, const size_t* sizes,
                 cl_mem_migration_flags flags, cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::marker, CL_COMMAND_SVM_MIGRATE_MEM);
  require_svm();
  enqueue.after(count, list);
  constexpr cl_mem_migration_flags kKnown =
      CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  require(pointer_count > 0 && pointers != nullptr && (flags & ~kKnown) == 0, CL_INVALID_VALUE,
          "no pointers, or unknown flags");
  for (cl_uint i = 0; i < pointer_count; ++i) {
    Access& access = enqueue.touch(pointers[i], sizes != nullptr ? sizes[i] : 0, false);
    require(is_svm(access), CL_INVALID_VALUE, "not an SVM pointer");
    access.size = 0;
  }
  enqueue.submit(event);
}

}  // namespace

void bind_svm_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clSVMAlloc, svm_allocate);
  ACCORD_BIND(table, clSVMFree, svm_free);
  ACCORD_BIND(table, clEnqueueSVMFree, svm_free_later);
  ACCORD_BIND(table, clEnqueueSVMMemcpy, svm_copy);
  ACCORD_BIND(table, clEnqueueSVMMemFill, svm_fill);
  ACCORD_BIND(table, clEnqueueSVMMap, svm_map);
  ACCORD_BIND(table, clEnqueueSVMUnmap, svm_unmap);
  ACCORD_BIND(table, clEnqueueSVMMigrateMem, svm_migrate);
}

}  // namespace accord::mock
