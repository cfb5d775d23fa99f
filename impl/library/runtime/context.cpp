#include "runtime/context.hpp"

#include <algorithm>
#include <vector>

#include "runtime/counters.hpp"
#include "runtime/host_pages.hpp"

namespace accord::impl {
namespace {

// Spares are memory that other ranks on the device cannot have, so they stay a small share of it.
constexpr size_t max_spare_count = 64;
constexpr size_t max_spare_bytes = size_t{256} << 20;
constexpr size_t spare_share = 32;

void await_command(cl_event event, const char* action) {
  const Owned<cl_event> owner(event);
  const cl_int waited = clWaitForEvents(1, &event);
  if (waited == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
    check(property<cl_int>("clGetEventInfo", clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS),
          action);
  }
  check(waited, action);
}

}  // namespace

Context::Context(const DeviceInfo& info) : info_(info), context_(open_context(info)), service_(new_queue()) {}

Context::~Context() { release_spares(); }

Owned<cl_command_queue> Context::new_queue() const {
  return create("clCreateCommandQueue", clCreateCommandQueue, handle(), info_.id,
                cl_command_queue_properties{0});
}

std::optional<Block> Context::take_spare(Place place, size_t size) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(spares_.rbegin(), spares_.rend(), [&](const Block& spare) {
    return (spare.host != nullptr) == (place == Place::pinned) && spare.size >= size &&
           spare.size - size <= size / 8;
  });
  if (found == spares_.rend()) return std::nullopt;
  Block block = std::move(*found);
  spares_.erase(std::next(found).base());
  spare_bytes_ -= block.size;
  return block;
}

Block Context::new_block(Place place, size_t size) {
  Block block{nullptr, size};
  if (place == Place::pinned && info_.pins_any_pages && size >= min_own_pages)
    block.buffer = buffer_on_own_pages(handle(), size);
  const std::lock_guard lock(service_mutex_);
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (place == Place::pinned ? CL_MEM_ALLOC_HOST_PTR : 0);
  if (!block.buffer) block.buffer = create("clCreateBuffer", clCreateBuffer, handle(), flags, size, nullptr);
  cl_mem buffer = block.buffer.get();
  if (place == Place::pinned) {
    cl_int code = CL_SUCCESS;
    block.host = clEnqueueMapBuffer(service_.get(), buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0,
                                    nullptr, nullptr, &code);
    check(code, "clEnqueueMapBuffer");
  } else {
    commit(buffer);
    held_bytes_ += size;
  }
  count(Counter::driver_allocations);
  return block;
}

void Context::commit(cl_mem buffer) {
  const char* const action = "committing the memory";
  if (info_.self_reporting) {
    // NVIDIA's driver crashes when threads migrate buffers at once. A write is the path that every program
    // takes.
    static const char byte = 0;
    check(clEnqueueWriteBuffer(service_.get(), buffer, CL_FALSE, 0, 1, &byte, 0, nullptr, nullptr), action);
    return check(clFinish(service_.get()), action);
  }
  // Unlike a write, this leaves every byte unwritten in the eyes of a checker.
  cl_event event = nullptr;
  check(clEnqueueMigrateMemObjects(service_.get(), 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                                   nullptr, &event),
        action);
  await_command(event, action);
}

void Context::give_back(Block block, bool reusable) {
  const size_t limit = std::min(max_spare_bytes, info_.memory / spare_share);
  if (!reusable || !keeps_spares_ || block.size > limit) return release(std::move(block));
  std::vector<Block> evicted;
  {
    const std::lock_guard lock(mutex_);
    spare_bytes_ += block.size;
    spares_.push_back(std::move(block));
    while (spare_bytes_ > limit || spares_.size() > max_spare_count) {
      spare_bytes_ -= spares_.front().size;
      evicted.push_back(std::move(spares_.front()));
      spares_.pop_front();
    }
  }
  for (Block& old : evicted) release(std::move(old));
}

bool Context::release_spares() {
  std::deque<Block> spares;
  {
    const std::lock_guard lock(mutex_);
    spares.swap(spares_);
    spare_bytes_ = 0;
  }
  for (Block& spare : spares) release(std::move(spare));
  return !spares.empty();
}

void Context::release(Block block) {
  if (block.host == nullptr) {
    held_bytes_ -= block.size;
    return;
  }
  const std::lock_guard lock(service_mutex_);
  // The contents no longer matter, and releasing the buffer ends the mapping even if this fails.
  if (clEnqueueUnmapMemObject(service_.get(), block.buffer.get(), block.host, 0, nullptr, nullptr) ==
      CL_SUCCESS) {
    clFinish(service_.get());
  }
}

}  // namespace accord::impl
