#include "driver/enqueue.hpp"

#include <bit>

#include "driver/runtime.hpp"
#include "driver/waiting.hpp"

namespace accord::mock {

Enqueue::Enqueue(cl_command_queue queue, CommandKind kind, cl_command_type type)
    : queue_(CommandQueue::usable(queue)), type_(type) {
  command_->call = current_call();
  command_->queue = queue_.core;
  classify(kind);
}

void Enqueue::classify(CommandKind kind, bool pageable) {
  const TimingSettings& t = runtime().settings.timing;
  const std::array<const Cost*, 7> costs = {pageable ? &t.pageable_upload : &t.upload,
                                            pageable ? &t.pageable_download : &t.download,
                                            &t.copy,
                                            &t.fill,
                                            &t.kernel,
                                            &t.marker,
                                            &t.marker};
  command_->kind = kind;
  command_->cost = costs.at(static_cast<size_t>(kind));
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
      .data = body->data + offset, .size = size, .write = write, .block = &body->block(), .keep = body});
}

Access& Enqueue::touch(const void* pointer, std::size_t size, bool write) {
  auto* data = static_cast<std::byte*>(const_cast<void*>(pointer));
  const std::shared_ptr<Block> block = runtime().memory.find(data);
  // A driver could not tell, but the mock would write over memory of its own.
  require(!block || size <= static_cast<size_t>(block->data + block->size - data), CL_INVALID_VALUE,
          "the range leaves its pinned or SVM allocation");
  command_->accesses.reserve(2);
  return command_->accesses.emplace_back(Access{
      .data = data, .size = size, .write = write, .by_pointer = true, .block = block.get(), .keep = block});
}

void Enqueue::submit(cl_event* event, bool blocking) {
  queue_.device.require_present();
  for (const Access& access : command_->accesses) {
    if (access.block != nullptr) commit_for_use(*access.block);
  }
  const std::shared_ptr<Event> made =
      event != nullptr ? std::make_shared<Event>(queue_, command_, type_) : nullptr;
  command_->blocking = blocking;
  runtime().simulator.accept(command_);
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
  const std::uint64_t limit = runtime().settings.driver.fill_limit;
  require(limit == 0 || target.size < limit, CL_OUT_OF_RESOURCES,
          "the fill reaches the profile's fill_limit");
  std::array<std::byte, 128> bytes{};
  std::copy_n(static_cast<const std::byte*>(pattern), pattern_size, bytes.begin());
  enqueue.command().amount = target.size;
  enqueue.command().effect = [bytes, pattern_size, data = target.data, size = target.size,
                              block = target.block] {
    if (block != nullptr && block->pages) {
      block->pages->fill(data, size, {bytes.data(), pattern_size});
    } else {
      fill_bytes(data, size, {bytes.data(), pattern_size});
    }
    return 0;
  };
}

}  // namespace accord::mock
