// Reads, writes, copies, fills and migrations of buffers.
#include "core/pending_writes.hpp"
#include "opencl/enqueue.hpp"
#include "opencl/entry.hpp"
#include "opencl/region.hpp"

namespace accord::mock {
namespace {

// Beyond this, a rectangle is declared as one range with gaps.
constexpr size_t kMaxDeclaredRows = 256;

// Returns the storage of the memory, or null if it is pageable.
template <class Touch>
Storage* touch_region(const Region& region, Touch touch) {
  if (region.span() == region.bytes() || region.rows() > kMaxDeclaredRows) {
    Access& access = touch(region.offset, region.span());
    access.exact = region.span() == region.bytes();
    return access.storage;
  }
  Storage* storage = nullptr;
  for (size_t row = 0; row < region.rows(); ++row)
    storage = touch(region.row_start(row), region.extent[0]).storage;
  return storage;
}

void touch_buffer(Enqueue& enqueue, const Buffer& buffer, const Region& region, bool write) {
  buffer.require_range(region.offset, region.span());
  touch_region(region, [&](size_t start, size_t size) -> Access& {
    return enqueue.touch(buffer.body, start, size, write);
  });
}

void touch_host(Enqueue& enqueue, const std::byte* host, const Region& region, bool write) {
  const Storage* storage = touch_region(
      region, [&](size_t start, size_t size) -> Access& { return enqueue.touch(host + start, size, write); });
  enqueue.classify(enqueue.command().kind, storage == nullptr);
}

void plan_copy(Enqueue& enqueue, std::byte* target, const Region& to, const std::byte* source,
               const Region& from) {
  enqueue.command().amount = to.bytes();
  enqueue.command().effect = [=] {
    copy_region(target, to, source, from);
    return 0;
  };
}

void download(Enqueue& enqueue, const Buffer& buffer, const Region& from, void* host, const Region& to,
              bool blocking, cl_event* event) {
  require(host != nullptr, CL_INVALID_VALUE, "no host pointer");
  touch_buffer(enqueue, buffer, from, false);
  buffer.require_host_access(true, false);
  touch_host(enqueue, static_cast<std::byte*>(host), to, true);
  plan_copy(enqueue, static_cast<std::byte*>(host), to, buffer.body->data, from);
  enqueue.submit(event, blocking);
}

void upload(Enqueue& enqueue, const Buffer& buffer, const Region& to, const void* host, const Region& from,
            bool blocking, cl_event* event) {
  require(host != nullptr, CL_INVALID_VALUE, "no host pointer");
  touch_buffer(enqueue, buffer, to, true);
  buffer.require_host_access(false, true);
  const auto* source = static_cast<const std::byte*>(host);
  Machine& m = machine();
  // A source that an earlier command has yet to fill must be read in its turn.
  if (!blocking || !m.settings.driver.stage_blocking_writes ||
      m.pending_writes->overlap(span_of(source + from.offset, from.span()))) {
    touch_host(enqueue, source, from, false);
    plan_copy(enqueue, buffer.body->data, to, source, from);
    enqueue.submit(event, blocking);
    return;
  }
  Command& command = enqueue.command();
  const auto staged = std::make_shared<Pages>(from.bytes());
  copy_region(staged->data(), from.packed(), source, from);
  command.amount = to.bytes();
  command.effect = [staged, to, target = buffer.body->data] {
    copy_region(target, to, staged->data(), to.packed());
    return 0;
  };
  enqueue.submit(event);
  m.simulator.flush(*command.queue);
}

void copy_between(Enqueue& enqueue, const Buffer& source, const Region& from, const Buffer& target,
                  const Region& to, cl_event* event) {
  touch_buffer(enqueue, source, from, false);
  touch_buffer(enqueue, target, to, true);
  require(source.body->allocation != target.body->allocation ||
              !regions_overlap(source.body->data, from, target.body->data, to),
          CL_MEM_COPY_OVERLAP, "source and target overlap");
  // A copy from or to a pinned buffer crosses the bus.
  const bool from_host = source.body->storage().kind == Storage::Kind::pinned;
  const bool to_host = target.body->storage().kind == Storage::Kind::pinned;
  if (from_host != to_host) enqueue.classify(from_host ? CommandKind::upload : CommandKind::download);
  plan_copy(enqueue, target.body->data, to, source.body->data, from);
  enqueue.submit(event);
}

void read_buffer(cl_command_queue queue, cl_mem handle, cl_bool blocking, size_t offset, size_t size,
                 void* host, cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::download, CL_COMMAND_READ_BUFFER);
  const Buffer& buffer = enqueue.buffer(handle);
  enqueue.after(count, list);
  download(enqueue, buffer, Region::row(offset, size), host, Region::row(0, size), blocking != CL_FALSE,
           event);
}

void write_buffer(cl_command_queue queue, cl_mem handle, cl_bool blocking, size_t offset, size_t size,
                  const void* host, cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::upload, CL_COMMAND_WRITE_BUFFER);
  const Buffer& buffer = enqueue.buffer(handle);
  enqueue.after(count, list);
  upload(enqueue, buffer, Region::row(offset, size), host, Region::row(0, size), blocking != CL_FALSE, event);
}

void copy_buffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to, size_t size,
                 cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::copy, CL_COMMAND_COPY_BUFFER);
  enqueue.after(count, list);
  copy_between(enqueue, enqueue.buffer(source), Region::row(from, size), enqueue.buffer(target),
               Region::row(to, size), event);
}

void read_rectangle(cl_command_queue queue, cl_mem handle, cl_bool blocking, const size_t* origin,
                    const size_t* host_origin, const size_t* extent, size_t row, size_t slice,
                    size_t host_row, size_t host_slice, void* host, cl_uint count, const cl_event* list,
                    cl_event* event) {
  Enqueue enqueue(queue, CommandKind::download, CL_COMMAND_READ_BUFFER_RECT);
  const Buffer& buffer = enqueue.buffer(handle);
  enqueue.after(count, list);
  download(enqueue, buffer, Region::rectangle(origin, extent, row, slice), host,
           Region::rectangle(host_origin, extent, host_row, host_slice), blocking != CL_FALSE, event);
}

void write_rectangle(cl_command_queue queue, cl_mem handle, cl_bool blocking, const size_t* origin,
                     const size_t* host_origin, const size_t* extent, size_t row, size_t slice,
                     size_t host_row, size_t host_slice, const void* host, cl_uint count,
                     const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::upload, CL_COMMAND_WRITE_BUFFER_RECT);
  const Buffer& buffer = enqueue.buffer(handle);
  enqueue.after(count, list);
  upload(enqueue, buffer, Region::rectangle(origin, extent, row, slice), host,
         Region::rectangle(host_origin, extent, host_row, host_slice), blocking != CL_FALSE, event);
}

void copy_rectangle(cl_command_queue queue, cl_mem source_handle, cl_mem target_handle,
                    const size_t* source_origin, const size_t* target_origin, const size_t* extent,
                    size_t source_row, size_t source_slice, size_t target_row, size_t target_slice,
                    cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::copy, CL_COMMAND_COPY_BUFFER_RECT);
  const Buffer& source = enqueue.buffer(source_handle);
  const Buffer& target = enqueue.buffer(target_handle);
  enqueue.after(count, list);
  const Region from = Region::rectangle(source_origin, extent, source_row, source_slice);
  const Region to = Region::rectangle(target_origin, extent, target_row, target_slice);
  require(&source != &target || from.row_pitch == to.row_pitch || from.slice_pitch == to.slice_pitch,
          CL_INVALID_VALUE, "one buffer with two sets of pitches");
  copy_between(enqueue, source, from, target, to, event);
}

void fill_buffer(cl_command_queue queue, cl_mem handle, const void* pattern, size_t pattern_size,
                 size_t offset, size_t size, cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::fill, CL_COMMAND_FILL_BUFFER);
  const Buffer& buffer = enqueue.buffer(handle);
  enqueue.after(count, list);
  // Unlike a transfer, an empty fill is not listed among the errors.
  require(offset <= buffer.body->size, CL_INVALID_VALUE, "the range leaves the buffer");
  if (size > 0) buffer.require_range(offset, size);
  plan_fill(enqueue, enqueue.touch(buffer.body, offset, size, true), offset, pattern, pattern_size);
  enqueue.submit(event);
}

void migrate_buffers(cl_command_queue queue, cl_uint buffers, const cl_mem* handles,
                     cl_mem_migration_flags flags, cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::marker, CL_COMMAND_MIGRATE_MEM_OBJECTS);
  require(buffers > 0 && handles != nullptr, CL_INVALID_VALUE, "no buffers");
  for (cl_uint i = 0; i < buffers; ++i) enqueue.touch(enqueue.buffer(handles[i]).body, 0, 0, false);
  constexpr cl_mem_migration_flags kKnown =
      CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  require((flags & ~kKnown) == 0, CL_INVALID_VALUE, "unknown migration flags");
  enqueue.after(count, list);
  enqueue.submit(event);
}

}  // namespace

void bind_transfer_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clEnqueueReadBuffer, read_buffer);
  ACCORD_BIND(table, clEnqueueWriteBuffer, write_buffer);
  ACCORD_BIND(table, clEnqueueCopyBuffer, copy_buffer);
  ACCORD_BIND(table, clEnqueueReadBufferRect, read_rectangle);
  ACCORD_BIND(table, clEnqueueWriteBufferRect, write_rectangle);
  ACCORD_BIND(table, clEnqueueCopyBufferRect, copy_rectangle);
  ACCORD_BIND(table, clEnqueueFillBuffer, fill_buffer);
  ACCORD_BIND(table, clEnqueueMigrateMemObjects, migrate_buffers);
}

}  // namespace accord::mock
