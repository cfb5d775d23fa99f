#include "runtime/context.hpp"

#include <algorithm>
#include <vector>

#include "runtime/counters.hpp"
#include "runtime/host_pages.hpp"
#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

// Spares are memory that other ranks on the device cannot have, so they stay a small share of it.
constexpr size_t kMaxSpareCount = 64;
constexpr size_t kMaxSpareBytes = size_t{256} << 20;
constexpr size_t kSpareShare = 32;

void await_command(const cl::Event& event, const char* action) {
  const cl_int waited = event.wait();
  if (waited == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) check(event_status(event), action);
  check(waited, action);
}

}  // namespace

Context::Context(const DeviceInfo& info) : info_(info), context_(open_context(info)), service_(new_queue()) {
  mark_as_own(handle());
  mark_as_own(service_.get());
}

Context::~Context() { release_spares(); }

cl::CommandQueue Context::new_queue(int priority) const {
  if (priority < kGreatestPriority || info_.create_queue_with_priority == nullptr) {
    return create<cl::CommandQueue>("clCreateCommandQueue", clCreateCommandQueue, handle(),
                                    info_.device.get(), cl_command_queue_properties{0});
  }
  constexpr cl_queue_priority_khr kHints[] = {CL_QUEUE_PRIORITY_HIGH_KHR, CL_QUEUE_PRIORITY_MED_KHR,
                                              CL_QUEUE_PRIORITY_LOW_KHR};
  const cl_queue_properties_khr properties[] = {
      CL_QUEUE_PRIORITY_KHR, kHints[std::min(priority, kLeastPriority) - kGreatestPriority], 0};
  return create<cl::CommandQueue>("clCreateCommandQueueWithPropertiesKHR", info_.create_queue_with_priority,
                                  handle(), info_.device.get(), properties);
}

std::optional<DriverBuffer> Context::take_spare(Place place, size_t size) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(spares_.rbegin(), spares_.rend(), [&](const DriverBuffer& spare) {
    return (spare.host != nullptr) == (place == Place::pinned) && spare.size >= size &&
           spare.size - size <= size / 8;
  });
  if (found == spares_.rend()) return std::nullopt;
  DriverBuffer memory = std::move(*found);
  spares_.erase(std::next(found).base());
  spare_bytes_ -= memory.size;
  surplus_bytes_ -= memory.size;
  return memory;
}

cl_mem_flags Context::buffer_flags(Place place) const {
  if (place == Place::device) return CL_MEM_READ_WRITE;
  const bool forced =
      info_.habits.pins_in_device_memory && info_.has_extension("cl_intel_mem_force_host_memory");
  return CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR | (forced ? CL_MEM_FORCE_HOST_MEMORY_INTEL : 0);
}

DriverBuffer Context::new_buffer(Place place, size_t size) {
  const bool own_pages =
      place == Place::pinned && size >= kMinOwnPages && (info_.habits.pins_any_pages || info_.is_cpu);
  DriverBuffer memory;
  memory.size = size;
  if (own_pages) memory.buffer = buffer_on_own_pages(handle(), size);
  if (place == Place::device && settings().svm) memory.svm = allocate_svm(handle(), info_, size);
  const std::lock_guard lock(service_mutex_);
  const OwnWaits own;
  if (!own_pages) {
    const cl_mem_flags flags = buffer_flags(place) | (memory.svm ? CL_MEM_USE_HOST_PTR : 0);
    memory.buffer =
        create<cl::Buffer>("clCreateBuffer", clCreateBuffer, handle(), flags, size, memory.svm.get());
  }
  cl_mem buffer = memory.buffer.get();
  if (place == Place::pinned) {
    cl_int code = CL_SUCCESS;
    memory.host = clEnqueueMapBuffer(service_.get(), buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0,
                                     nullptr, nullptr, &code);
    check(code, "clEnqueueMapBuffer");
  } else {
    commit(buffer);
    held_bytes_ += size;
  }
  count(Counter::driver_allocations);
  return memory;
}

void Context::commit(cl_mem buffer) {
  const char* const action = "committing the memory";
  if (info_.habits.migration_crashes) {
    static const char kByte = 0;
    check(clEnqueueWriteBuffer(service_.get(), buffer, CL_FALSE, 0, 1, &kByte, 0, nullptr, nullptr), action);
    return check(clFinish(service_.get()), action);
  }
  // Unlike a write, this leaves every byte unwritten in the eyes of a checker.
  cl::Event event;
  check(clEnqueueMigrateMemObjects(service_.get(), 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                                   nullptr, &event()),
        action);
  await_command(event, action);
}

void Context::give_back(DriverBuffer memory, bool exposed) {
  if (exposed) exposed_release_ = true;
  const size_t limit = std::min(kMaxSpareBytes, info_.memory / kSpareShare);
  if (exposed || !keeps_spares_ || memory.size > limit) return release(std::move(memory));
  std::vector<DriverBuffer> evicted;
  {
    const std::lock_guard lock(mutex_);
    spare_bytes_ += memory.size;
    spares_.push_back(std::move(memory));
    while (spare_bytes_ > limit || spares_.size() > kMaxSpareCount) {
      spare_bytes_ -= spares_.front().size;
      evicted.push_back(std::move(spares_.front()));
      spares_.pop_front();
    }
  }
  for (DriverBuffer& old : evicted) release(std::move(old));
}

void Context::release_spares() {
  std::deque<DriverBuffer> spares;
  {
    const std::lock_guard lock(mutex_);
    spares.swap(spares_);
    spare_bytes_ = 0;
  }
  for (DriverBuffer& spare : spares) release(std::move(spare));
}

bool Context::unmap(const DriverBuffer& memory) {
  cl::Event event;
  if (service_.enqueueUnmapMemObject(memory.buffer, memory.host, nullptr, &event) != CL_SUCCESS) return false;
  service_.finish();
  cl_int status = CL_COMPLETE;
  event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
  return status >= CL_COMPLETE;
}

void Context::release(DriverBuffer memory) {
  if (memory.host != nullptr) {
    const std::lock_guard lock(service_mutex_);
    const OwnWaits own;
    // A free cannot report a failure. If the driver fails twice, releasing the buffer still ends the mapping.
    if (!unmap(memory)) unmap(memory);
  }
  memory.buffer = nullptr;  // Before the totals say so: an allocation may be waiting for them.
  memory.svm.reset();
  if (memory.host == nullptr) held_bytes_ -= memory.size;
  ++releases_;
  surplus_bytes_ -= memory.size;
}

}  // namespace accord::impl
