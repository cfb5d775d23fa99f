#include "opencl/buffer.hpp"

#include <bit>

#include "opencl/answer.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

constexpr cl_mem_flags kKernelAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags kHostAccess = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kHostPointer = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void require_flags(cl_mem_flags flags, cl_mem_flags allowed) {
  const bool one_source = (flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & kHostPointer) == CL_MEM_USE_HOST_PTR;
  require((flags & ~allowed) == 0 && std::popcount(flags & kKernelAccess) <= 1 &&
              std::popcount(flags & kHostAccess) <= 1 && one_source,
          CL_INVALID_VALUE, "the memory flags are unknown or contradict each other");
}

cl_mem create_buffer(cl_context handle, cl_mem_flags flags, size_t size, void* host, cl_int*) {
  Context& context = Context::from(handle);
  const DeviceSettings& device = machine().settings.device;
  const bool pins_on_device = machine().settings.driver.pin_in_device_memory;
  const cl_mem_flags forces_host = pins_on_device ? CL_MEM_FORCE_HOST_MEMORY_INTEL : 0;
  require_flags(flags, kKernelAccess | kHostAccess | kHostPointer | forces_host);
  require(size > 0, CL_INVALID_BUFFER_SIZE, "the size is 0");
  require(size <= std::min(device.max_allocation, device.memory), CL_INVALID_BUFFER_SIZE,
          "the size is above CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  require(((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0) == (host != nullptr),
          CL_INVALID_HOST_PTR, "the host pointer does not agree with the flags");
  const bool borrows = (flags & CL_MEM_USE_HOST_PTR) != 0;
  const bool copies = (flags & CL_MEM_COPY_HOST_PTR) != 0;
  if (const std::shared_ptr<Storage> svm = machine().memory.find(host);
      borrows && svm && svm->kind == Storage::Kind::shared) {
    require(size <= static_cast<size_t>(svm->data + svm->size - static_cast<std::byte*>(host)),
            CL_INVALID_BUFFER_SIZE, "the buffer is larger than the SVM allocation that it wraps");
  }
  Storage::Kind kind = borrows ? Storage::Kind::borrowed : Storage::Kind::device;
  if ((flags & CL_MEM_ALLOC_HOST_PTR) != 0) kind = Storage::Kind::pinned;

  const auto buffer = std::make_shared<Buffer>(context);
  buffer->flags = (flags & kKernelAccess) != 0 ? flags : flags | CL_MEM_READ_WRITE;
  buffer->host_pointer = borrows ? host : nullptr;
  BufferBody& body = *buffer->body;
  body.allocation = allocate_in(context, kind, size, buffer->host_pointer, copies,
                                pins_on_device && (flags & forces_host) == 0);
  body.data = body.storage().data;
  body.size = size;
  if (copies) copy_bytes(body.data, static_cast<const std::byte*>(host), size);
  body.storage().initialised = copies;
  return buffer->publish();
}

cl_mem create_buffer_with_properties(cl_context context, const cl_mem_properties* list, cl_mem_flags flags,
                                     size_t size, void* host, cl_int* status) {
  Context::from(context);
  require(list == nullptr || *list == 0, CL_INVALID_PROPERTY, "not a buffer property");
  cl_mem handle = create_buffer(context, flags, size, host, status);
  Buffer::from(handle).empty_properties = list != nullptr;
  return handle;
}

cl_mem_flags inherited_flags(cl_mem_flags flags, cl_mem_flags parent) {
  require_flags(flags, kKernelAccess | kHostAccess);
  const cl_mem_flags kernel = (flags & kKernelAccess) != 0 ? flags & kKernelAccess : parent & kKernelAccess;
  const cl_mem_flags host = (flags & kHostAccess) != 0 ? flags & kHostAccess : parent & kHostAccess;
  require(((parent & CL_MEM_READ_WRITE) != 0 || (parent & kernel) != 0) &&
              ((parent & kHostAccess) == 0 || (parent & host) != 0 || host == CL_MEM_HOST_NO_ACCESS),
          CL_INVALID_VALUE, "the flags allow more than the parent's");
  return kernel | host | (parent & kHostPointer);
}

cl_mem create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* info,
                         cl_int*) {
  Buffer& parent = Buffer::from(handle);
  require(!parent.parent, CL_INVALID_MEM_OBJECT, "the parent is a sub-buffer");
  flags = inherited_flags(flags, parent.flags);
  require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE, "no region");
  const auto& region = *static_cast<const cl_buffer_region*>(info);
  require(region.size > 0, CL_INVALID_BUFFER_SIZE, "the size is 0");
  parent.require_range(region.origin, region.size);
  require(region.origin % machine().settings.device.alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
          "the origin is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN");

  const auto buffer = std::make_shared<Buffer>(*parent.context);
  buffer->parent = parent.share();
  buffer->flags = flags;
  buffer->offset = region.origin;
  BufferBody& body = *buffer->body;
  body.parent = parent.body;
  body.allocation = parent.body->allocation;
  body.data = parent.body->data + region.origin;
  body.size = region.size;
  if (parent.host_pointer != nullptr) buffer->host_pointer = body.data;
  return buffer->publish();
}

void buffer_info(cl_mem handle, cl_mem_info name, size_t capacity, void* target, size_t* size) {
  const Buffer& buffer = Buffer::from(handle);
  const Answer answer{capacity, target, size};
  const bool modern = machine().settings.device.version >= 300;
  if (modern && name == CL_MEM_USES_SVM_POINTER) {
    const std::shared_ptr<Storage> storage = machine().memory.find(buffer.host_pointer);
    return answer.value<cl_bool>(storage && storage->kind == Storage::Kind::shared);
  }
  if (modern && name == CL_MEM_PROPERTIES) {
    return answer.list(std::vector<cl_mem_properties>(buffer.empty_properties ? 1 : 0));
  }
  switch (name) {
    case CL_MEM_TYPE:
      return answer.value<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
      return answer.value<cl_mem_flags>(buffer.flags);
    case CL_MEM_SIZE:
      return answer.value<size_t>(buffer.body->size);
    case CL_MEM_HOST_PTR:
      return answer.value<void*>(buffer.host_pointer);
    case CL_MEM_MAP_COUNT:
      return answer.value<cl_uint>(buffer.mappings.size());
    case CL_MEM_REFERENCE_COUNT:
      return answer.value<cl_uint>(buffer.references());
    case CL_MEM_CONTEXT:
      return answer.value<cl_context>(buffer.context->handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return answer.value<cl_mem>(buffer.parent ? buffer.parent->handle() : nullptr);
    case CL_MEM_OFFSET:
      return answer.value<size_t>(buffer.offset);
    default:
      Answer::unknown();
  }
}

void on_buffer_end(cl_mem handle, void(CL_CALLBACK* notify)(cl_mem, void*), void* data) {
  Buffer& buffer = Buffer::from(handle);
  require(notify != nullptr, CL_INVALID_VALUE, "no callback");
  if (!buffer.parent) buffer.body->storage().end_is_announced = true;
  buffer.body->destructor_callbacks.add([=] { notify(handle, data); });
}

}  // namespace

std::shared_ptr<Allocation> allocate_in(const Context& context, Storage::Kind kind, std::size_t size,
                                        void* borrowed, bool used_at_once, bool pin_on_device) {
  context.require_present();
  return allocate_on(context.home(), kind, size, borrowed, used_at_once, pin_on_device);
}

void Buffer::require_range(std::size_t start, std::size_t size) const {
  require(size > 0, CL_INVALID_VALUE, "the size is 0");
  require(start <= body->size && size <= body->size - start, CL_INVALID_VALUE, "the range leaves the buffer");
}

void Buffer::require_host_access(bool reads, bool writes) const {
  const cl_mem_flags forbidden = (reads ? CL_MEM_HOST_WRITE_ONLY : 0) | (writes ? CL_MEM_HOST_READ_ONLY : 0);
  require((flags & (forbidden | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the buffer's flags forbid this access by the host");
}

void Buffer::make_library_own() {
  never_leak();
  pieces_may_leak = false;
  for (auto& piece : pieces) piece.second.reset();
}

void Buffer::hand_out(std::size_t start, std::size_t size) {
  never_leak();
  std::optional<PossibleLeak>& leak = pieces[start];
  if (pieces_may_leak) leak.emplace(kType.noun, size);
}

void Buffer::held(bool now) {
  if (!now && body.use_count() > 1) body->destructor_callbacks.expect();
  if (parent) return;
  std::uint64_t& bytes = machine().ledger.devices[context->home()][kHeldBytes];
  bytes = now ? bytes + body->size : bytes - body->size;
}

void bind_buffer_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clCreateBuffer, create_buffer);
  ACCORD_BIND(table, clCreateBufferWithProperties, create_buffer_with_properties);
  ACCORD_BIND(table, clCreateSubBuffer, create_sub_buffer);
  ACCORD_BIND(table, clRetainMemObject, Buffer::retain_call);
  ACCORD_BIND(table, clReleaseMemObject, Buffer::release_call);
  ACCORD_BIND(table, clGetMemObjectInfo, buffer_info);
  ACCORD_BIND(table, clSetMemObjectDestructorCallback, on_buffer_end);
}

}  // namespace accord::mock
