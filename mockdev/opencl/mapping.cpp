// A buffer in device memory is mapped through a copy, as on a discrete GPU, so that a read before the map
// has finished and a missing unmap both show.
#include <algorithm>

#include "opencl/enqueue.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

constexpr cl_map_flags kMapWrites = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

void plan_shadow_copy(Enqueue& enqueue, const Buffer& buffer, const Mapping& mapping, bool to_device) {
  std::byte* device = buffer.body->data + mapping.offset;
  enqueue.classify(to_device ? CommandKind::upload : CommandKind::download);
  enqueue.command().amount = mapping.size;
  enqueue.command().effect = [=] {
    copy_bytes(to_device ? device : mapping.pointer, to_device ? mapping.pointer : device, mapping.size);
    return 0;
  };
}

void* map_buffer(cl_command_queue queue, cl_mem handle, cl_bool blocking, cl_map_flags flags, size_t offset,
                 size_t size, cl_uint count, const cl_event* list, cl_event* event, cl_int*) {
  Enqueue enqueue(queue, CommandKind::map, CL_COMMAND_MAP_BUFFER);
  const std::shared_ptr<Buffer> buffer = enqueue.buffer(handle).share();
  buffer->require_range(offset, size);
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  require(discards || (flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0, CL_INVALID_VALUE, "bad map flags");
  enqueue.after(count, list);
  buffer->require_host_access((flags & CL_MAP_READ) != 0, (flags & kMapWrites) != 0);

  // Drivers take no flags to mean both.
  Mapping mapping{
      buffer->body->data + offset, offset, size, flags != 0 ? flags : CL_MAP_READ | CL_MAP_WRITE, {}};
  const DeviceSettings& device = machine().settings.device;
  if (buffer->body->storage().kind == Storage::Kind::device && !device.unified_memory) {
    mapping.shadow = std::make_shared<Pages>(size);
    mapping.pointer = mapping.shadow->data();
    if (!discards) plan_shadow_copy(enqueue, *buffer, mapping, false);
  }
  // The host writes to a buffer that is mapped in place, from this command on.
  const bool written = !mapping.shadow && (mapping.flags & kMapWrites) != 0;
  enqueue.touch(buffer->body, offset, discards && !written ? 0 : size, written);
  enqueue.submit(event, blocking != CL_FALSE);
  buffer->mappings.push_back(mapping);
  return mapping.pointer;
}

void unmap_buffer(cl_command_queue queue, cl_mem handle, void* pointer, cl_uint count, const cl_event* list,
                  cl_event* event) {
  Enqueue enqueue(queue, CommandKind::map, CL_COMMAND_UNMAP_MEM_OBJECT);
  Buffer& buffer = enqueue.buffer(handle);
  const auto mapping = std::find_if(buffer.mappings.begin(), buffer.mappings.end(),
                                    [pointer](const Mapping& m) { return m.pointer == pointer; });
  require(mapping != buffer.mappings.end(), CL_INVALID_VALUE, "the buffer is not mapped at this address");
  enqueue.after(count, list);
  const bool written = (mapping->flags & kMapWrites) != 0;
  // Without a copy to make, an unmap moves no data, and so races with nothing.
  enqueue.touch(buffer.body, mapping->offset, written && mapping->shadow ? mapping->size : 0, true);
  if (mapping->shadow && written) {
    plan_shadow_copy(enqueue, buffer, *mapping, true);
  } else if (mapping->shadow) {
    // Earlier commands may still read from the mapped copy.
    enqueue.command().effect = [shadow = mapping->shadow] { return 0; };
  }
  enqueue.submit(event);
  buffer.mappings.erase(mapping);
}

}  // namespace

void bind_mapping_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clEnqueueMapBuffer, map_buffer);
  ACCORD_BIND(table, clEnqueueUnmapMemObject, unmap_buffer);
}

}  // namespace accord::mock
