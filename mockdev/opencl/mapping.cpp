// A buffer in device memory is mapped through a copy, as on a discrete GPU, so that a read before the map
// has finished and a missing unmap both show.
#include "opencl/enqueue.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

constexpr cl_map_flags kMapWrites = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

std::shared_ptr<Pages> new_mapped_copy(std::size_t size) {
  return {new Pages(size), [size](Pages* pages) {
            for (Observer* observer : machine().observers) observer->discarded(pages->data(), size);
            delete pages;
          }};
}

void plan_shadow_copy(Enqueue& enqueue, const Buffer& buffer, const Mapping& mapping, bool to_device) {
  std::byte* device = buffer.body->data + mapping.offset;
  std::byte* host = mapping.shadow->data();
  enqueue.classify(to_device ? CommandKind::upload : CommandKind::download);
  enqueue.touch(host, mapping.size, !to_device).owner = mapping.shadow;
  enqueue.command().amount = mapping.size;
  enqueue.command().effect = [=, size = mapping.size] {
    copy_bytes(to_device ? device : host, to_device ? host : device, size);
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
  Mapping mapping{0, offset, size, flags != 0 ? flags : CL_MAP_READ | CL_MAP_WRITE, {}};
  std::byte* pointer = buffer->body->data + offset;
  enqueue.command().maps = {&buffer->body->storage(), pointer, size, (mapping.flags & kMapWrites) != 0};
  const DeviceSettings& device = machine().settings.device;
  if (buffer->body->storage().kind == Storage::Kind::device && !device.unified_memory) {
    mapping.shadow = new_mapped_copy(size);
    pointer = mapping.shadow->data();
    if (!discards) plan_shadow_copy(enqueue, *buffer, mapping, false);
  }
  // The host writes to a buffer that is mapped in place, from this command on.
  const bool written = !mapping.shadow && (mapping.flags & kMapWrites) != 0;
  enqueue.touch(buffer->body, offset, discards && !written ? 0 : size, written);
  enqueue.submit(event, blocking != CL_FALSE);
  mapping.command = enqueue.command().id;
  buffer->mappings.emplace(pointer, mapping);
  return pointer;
}

void unmap_buffer(cl_command_queue queue, cl_mem handle, void* pointer, cl_uint count, const cl_event* list,
                  cl_event* event) {
  Enqueue enqueue(queue, CommandKind::map, CL_COMMAND_UNMAP_MEM_OBJECT);
  Buffer& buffer = enqueue.buffer(handle);
  const auto found = buffer.mappings.lower_bound(pointer);
  require(found != buffer.mappings.end() && found->first == pointer, CL_INVALID_VALUE,
          "the buffer is not mapped at this address");
  const Mapping& mapping = found->second;
  enqueue.command().unmaps = mapping.command;
  enqueue.after(count, list);
  const bool written = (mapping.flags & kMapWrites) != 0;
  // Without a copy to make, an unmap moves no data, and so races with nothing.
  enqueue.touch(buffer.body, mapping.offset, written && mapping.shadow ? mapping.size : 0, true);
  if (mapping.shadow && written) {
    plan_shadow_copy(enqueue, buffer, mapping, true);
  } else if (mapping.shadow) {
    // Earlier commands may still read from the mapped copy.
    enqueue.command().effect = [shadow = mapping.shadow] { return 0; };
  }
  enqueue.submit(event);
  buffer.mappings.erase(found);
}

}  // namespace

void bind_mapping_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clEnqueueMapBuffer, map_buffer);
  ACCORD_BIND(table, clEnqueueUnmapMemObject, unmap_buffer);
}

}  // namespace accord::mock
