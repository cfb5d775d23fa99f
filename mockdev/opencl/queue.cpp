#include "opencl/queue.hpp"

#include "host/waiting.hpp"
#include "opencl/answer.hpp"
#include "opencl/enqueue.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

cl_command_queue create_queue(cl_context handle, cl_device_id device_handle,
                              cl_command_queue_properties flags, cl_int*) {
  Context& context = Context::from(handle);
  Device& device = context.member(device_handle);
  constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  require((flags & ~(kOutOfOrder | CL_QUEUE_PROFILING_ENABLE)) == 0, CL_INVALID_VALUE, "unknown queue flags");
  require((flags & kOutOfOrder) == 0 || machine().settings.device.out_of_order, CL_INVALID_QUEUE_PROPERTIES,
          "the profile has no out-of-order queues");
  device.require_present();
  return std::make_shared<CommandQueue>(context, device, flags)->publish();
}

cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* list, cl_int* status) {
  Context::from(context).member(device);
  const bool given = list != nullptr && list[0] != 0;
  require(!given || list[0] == CL_QUEUE_PROPERTIES, CL_INVALID_VALUE, "not a property of a host queue");
  const cl_command_queue_properties flags = given ? list[1] : 0;
  constexpr cl_command_queue_properties kOnDevice =
      CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  require((flags & kOnDevice) != kOnDevice, CL_INVALID_QUEUE_PROPERTIES,
          "the device has no queues of its own");
  require(!given || list[2] == 0, CL_INVALID_VALUE, "not a property of a host queue");
  cl_command_queue handle = create_queue(context, device, flags, status);
  if (list != nullptr) CommandQueue::from(handle).property_list.assign(list, list + (given ? 3 : 1));
  return handle;
}

void queue_info(cl_command_queue handle, cl_command_queue_info name, size_t capacity, void* target,
                size_t* size) {
  const CommandQueue& queue = CommandQueue::from(handle);
  const Answer answer{capacity, target, size};
  if (name == CL_QUEUE_CONTEXT) return answer.value<cl_context>(queue.context->handle());
  if (name == CL_QUEUE_DEVICE) return answer.value<cl_device_id>(queue.device.handle());
  if (name == CL_QUEUE_REFERENCE_COUNT) return answer.value<cl_uint>(queue.references());
  if (name == CL_QUEUE_PROPERTIES) return answer.value<cl_command_queue_properties>(queue.properties);
  if (machine().settings.device.version >= 300) {
    if (name == CL_QUEUE_PROPERTIES_ARRAY) return answer.list(queue.property_list);
    if (name == CL_QUEUE_DEVICE_DEFAULT) return answer.value<cl_command_queue>(nullptr);
    require(name != CL_QUEUE_SIZE, CL_INVALID_COMMAND_QUEUE, "not a device queue");
  }
  Answer::unknown();
}

void release_queue(cl_command_queue handle) {
  CommandQueue& queue = CommandQueue::from(handle);
  machine().simulator.flush(*queue.core);
  queue.release();
}

void flush_queue(cl_command_queue handle) {
  const CommandQueue& queue = CommandQueue::usable(handle);
  machine().simulator.flush(*queue.core);
  queue.core->stalled_by_flush = true;
  queue.device.require_present();
}

void finish_queue(cl_command_queue handle) {
  const std::shared_ptr<CommandQueue> queue = CommandQueue::usable(handle).share();
  const bool good = wait_for_queue(*queue->core);
  queue->device.require_present();
  require(good, CL_OUT_OF_RESOURCES, "a command of the queue failed");
}

template <cl_command_type Type>
void enqueue_fence(cl_command_queue queue, cl_uint count, const cl_event* list, cl_event* event) {
  Enqueue enqueue(queue, CommandKind::marker, Type);
  enqueue.after(count, list);
  enqueue.command().after_all = count == 0;
  enqueue.command().before_all = Type == CL_COMMAND_BARRIER;
  enqueue.submit(event);
}

void enqueue_old_marker(cl_command_queue queue, cl_event* event) {
  CommandQueue::usable(queue);
  require(event != nullptr, CL_INVALID_VALUE, "no place for the event");
  enqueue_fence<CL_COMMAND_MARKER>(queue, 0, nullptr, event);
}

void enqueue_old_barrier(cl_command_queue queue) {
  enqueue_fence<CL_COMMAND_BARRIER>(queue, 0, nullptr, nullptr);
}

void enqueue_old_wait(cl_command_queue queue, cl_uint count, const cl_event* list) {
  CommandQueue::usable(queue);
  require(count > 0 && list != nullptr, CL_INVALID_VALUE, "no events");
  for (cl_uint i = 0; i < count; ++i) Event::from(list[i]);
  enqueue_fence<CL_COMMAND_BARRIER>(queue, count, list, nullptr);
}

}  // namespace

CommandQueue::CommandQueue(Context& owner, Device& target, cl_command_queue_properties flags)
    : ObjectOf(target.index),
      context(owner.share()),
      device(target),
      properties(flags),
      core(machine().simulator.make_queue(target.index,
                                          (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0)) {}

CommandQueue& CommandQueue::usable(cl_command_queue handle) {
  CommandQueue& queue = from(handle);
  queue.require_held();
  return queue;
}

void bind_queue_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clCreateCommandQueue, create_queue);
  ACCORD_BIND(table, clCreateCommandQueueWithProperties, create_queue_with_properties);
  ACCORD_BIND(table, clRetainCommandQueue, CommandQueue::retain_call);
  ACCORD_BIND(table, clReleaseCommandQueue, release_queue);
  ACCORD_BIND(table, clGetCommandQueueInfo, queue_info);
  ACCORD_BIND(table, clFlush, flush_queue);
  ACCORD_BIND(table, clFinish, finish_queue);
  ACCORD_BIND(table, clEnqueueMarkerWithWaitList, enqueue_fence<CL_COMMAND_MARKER>);
  ACCORD_BIND(table, clEnqueueBarrierWithWaitList, enqueue_fence<CL_COMMAND_BARRIER>);
  ACCORD_BIND(table, clEnqueueMarker, enqueue_old_marker);
  ACCORD_BIND(table, clEnqueueBarrier, enqueue_old_barrier);
  ACCORD_BIND(table, clEnqueueWaitForEvents, enqueue_old_wait);
}

}  // namespace accord::mock
