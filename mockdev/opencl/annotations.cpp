#include "opencl/annotations.hpp"

#include "host/annotations.hpp"
#include "host/machine.hpp"
#include "opencl/buffer.hpp"
#include "opencl/queue.hpp"

namespace accord::mock {
namespace {

// An annotation takes no time, counts as no call, and has no result in which to refuse.
template <class Work>
void annotate(const char* name, const Work& work) {
  const EntryLock lock(name);
  try {
    work();
  } catch (const Refusal& refusal) {
    report_bad_annotation(refusal.reason);
  }
}

Buffer& annotated_buffer(void* handle) { return Buffer::from(static_cast<cl_mem>(handle)); }

void annotate_own(void* handle) {
  annotate("own", [=] { Object::find_any(handle).make_library_own(); });
}

void annotate_name_queue(void* handle, const char* name) {
  annotate("name_queue", [=] {
    Queue& queue = *CommandQueue::from(static_cast<cl_command_queue>(handle)).core;
    queue.name = name != nullptr && *name != 0 ? std::make_shared<std::string>(name) : nullptr;
  });
}

int annotate_enter_call(const char* name, size_t bytes) {
  int result = 0;
  annotate("enter_call", [&] {
    require(name != nullptr, CL_INVALID_VALUE, "no name");
    result = enter_annotated_call(name, bytes);
  });
  return result;
}

void annotate_hand_out(void* handle, size_t offset, size_t size) {
  annotate("hand_out", [=] {
    Buffer& buffer = annotated_buffer(handle);
    buffer.require_range(offset, size);
    buffer.hand_out(offset, size);
    for (Observer* observer : machine().observers)
      observer->handed_out(buffer.body->storage(), buffer.body->data + offset, size);
  });
}

void annotate_take_back(void* handle, size_t offset) {
  annotate("take_back", [=] {
    Buffer& buffer = annotated_buffer(handle);
    require(buffer.pieces.erase(offset) == 1, CL_INVALID_VALUE, "no piece is handed out at this offset");
    for (Observer* observer : machine().observers)
      observer->taken_back(buffer.body->storage(), buffer.body->data + offset);
  });
}

void annotate_caller_waited(void* handle) {
  annotate("caller_waited", [=] {
    const auto tell = [](Queue* queue, int device) {
      for (Observer* observer : machine().observers) observer->caller_waited(queue, device);
    };
    if (const auto* queue = dynamic_cast<CommandQueue*>(&Object::find_any(handle)))
      return tell(queue->core.get(), queue->device.index);
    for (const Device* device : Context::from(static_cast<cl_context>(handle)).devices)
      tell(nullptr, device->index);
  });
}

void annotate_narrow_launch(void* handle, size_t offset, size_t size) {
  annotate("narrow_launch", [=] {
    const Buffer& buffer = annotated_buffer(handle);
    buffer.require_range(offset, size);
    narrow_next_launch(buffer.body->storage(), buffer.body->data + offset, size);
  });
}

}  // namespace

const accord_annotations* opencl_annotations() {
  static constexpr accord_annotations kTable = {
      .size = sizeof(accord_annotations),
      .own = annotate_own,
      .name_queue = annotate_name_queue,
      .enter_call = annotate_enter_call,
      .leave_call = [] { annotate("leave_call", leave_annotated_call); },
      .hand_out = annotate_hand_out,
      .take_back = annotate_take_back,
      .begin_own_waits = [] { annotate("begin_own_waits", begin_own_waits); },
      .end_own_waits = [] { annotate("end_own_waits", end_own_waits); },
      .caller_waited = annotate_caller_waited,
      .stage = [](const void* source,
                  size_t size) { annotate("stage", [=] { stage_next_upload(source, size); }); },
      .narrow_launch = annotate_narrow_launch};
  return &kTable;
}

}  // namespace accord::mock
