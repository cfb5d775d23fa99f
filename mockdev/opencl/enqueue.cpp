#include "opencl/enqueue.hpp"

#include <bit>

#include "host/annotations.hpp"
#include "host/fault_points.hpp"
#include "host/machine.hpp"
#include "host/waiting.hpp"

namespace accord::mock {

Enqueue::Enqueue(cl_command_queue queue, CommandKind kind, cl_command_type type)
    : queue_(CommandQueue::usable(queue)), type_(type) {
  command_->call = current_call();
  command_->queue = queue_.core;
  command_->usual_failure = CL_OUT_OF_RESOURCES;
  classify(kind);
}

void Enqueue::classify(CommandKind kind, bool pageable) {
  command_->kind = kind;
  command_->cost = &cost_of(machine().settings.timing, kind, pageable);
}

Buffer& Enqueue::buffer(cl_mem handle) const {
  Buffer& found = Buffer::from(handle);
  require(found.context == queue_.context, CL_INVALID_CONTEXT, "the buffer belongs to another context");
  return found;
}

void Enqueue::after(cl_uint count, const cl_event* list) {
  require((count == 0) == (list == nullptr), CL_INVALID_EVENT_WAIT_LIST,
          "the count does not fit the wait list");
  // One more for the command before it in its queue.
  command_->dependencies.reserve(std::size_t{count} + 1);
  for (cl_uint i = 0; i < count; ++i) {
    const Event* event = nullptr;
    try {
      event = &Event::from(list[i]);
    } catch (const Refusal& refusal) {
      throw Refusal{CL_INVALID_EVENT_WAIT_LIST, refusal.reason};
    }
    require(event->context == queue_.context, CL_INVALID_CONTEXT, "an event belongs to another context");
    command_->dependencies.push_back({event->command, true});
  }
}

Access& Enqueue::touch(const std::shared_ptr<BufferBody>& body, std::size_t offset, std::size_t size,
                       bool write) {
  command_->accesses.reserve(2);
  return command_->accesses.emplace_back(Access{
      .data = body->data + offset, .size = size, .write = write, .storage = &body->storage(), .owner = body});
}

Access& Enqueue::touch(const void* pointer, std::size_t size, bool write) {
  auto* data = static_cast<std::byte*>(const_cast<void*>(pointer));
  const std::shared_ptr<Storage> storage = machine().memory.find(data);
  // A driver could not tell, but the mock would write over memory of its own.
  require(!storage || size <= static_cast<size_t>(storage->data + storage->size - data), CL_INVALID_VALUE,
          "the range leaves its pinned or SVM allocation");
  command_->accesses.reserve(2);
  return command_->accesses.emplace_back(Access{.data = data,
                                                .size = size,
                                                .write = write,
                                                .by_pointer = true,
                                                .storage = storage.get(),
                                                .owner = storage});
}

void Enqueue::submit(cl_event* event, bool blocking) {
  queue_.device.require_present();
  for (const Access& access : command_->accesses) {
    if (access.storage != nullptr) commit_for_use(*access.storage);
  }
  const std::shared_ptr<Event> made =
      event != nullptr ? std::make_shared<Event>(queue_, command_, type_) : nullptr;
  command_->blocking = blocking;
  apply_annotations(*command_);
  machine().simulator.accept(command_);
  if (blocking && !wait_for({&command_, 1})) {
    if (command_->upstream)
      throw Refusal{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an awaited command failed"};
    throw Refusal{command_->failure, "the command failed"};
  }
  if (made) *event = made->publish();
}

void plan_fill(Enqueue& enqueue, const Access& target, std::size_t offset, const void* pattern,
               std::size_t pattern_size) {
  require(pattern != nullptr && std::has_single_bit(pattern_size) && pattern_size <= 128, CL_INVALID_VALUE,
          "the pattern's size is not a power of two up to 128");
  require(offset % pattern_size == 0 && target.size % pattern_size == 0, CL_INVALID_VALUE,
          "the start or the size is not a multiple of the pattern's size");
  const std::uint64_t limit = machine().settings.driver.fill_limit;
  require(limit == 0 || target.size < limit, CL_OUT_OF_RESOURCES,
          "the fill reaches the profile's fill_limit");
  std::array<std::byte, 128> bytes{};
  std::copy_n(static_cast<const std::byte*>(pattern), pattern_size, bytes.begin());
  enqueue.command().amount = target.size;
  enqueue.command().effect = [bytes, pattern_size, data = target.data, size = target.size,
                              storage = target.storage] {
    if (storage != nullptr && storage->pages) {
      storage->pages->fill(data, size, {bytes.data(), pattern_size});
    } else {
      fill_bytes(data, size, {bytes.data(), pattern_size});
    }
    return 0;
  };
}

}  // namespace accord::mock
