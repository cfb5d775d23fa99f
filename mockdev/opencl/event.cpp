#include "opencl/event.hpp"

#include "host/waiting.hpp"
#include "opencl/answer.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

cl_int status_of(const Command& command) {
  if (!command.finished() || command.failure == 0) return CL_QUEUED - static_cast<cl_int>(command.stage);
  return command.upstream ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : command.failure;
}

void wait_for_events(cl_uint count, const cl_event* list) {
  require(count > 0 && list != nullptr, CL_INVALID_VALUE, "no events");
  std::vector<CommandPtr> commands(count);
  for (cl_uint i = 0; i < count; ++i) {
    const Event& event = Event::from(list[i]);
    require(event.context == Event::from(list[0]).context, CL_INVALID_CONTEXT, "events of several contexts");
    commands[i] = event.command;
  }
  require(wait_for(commands), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command failed");
}

void event_info(cl_event handle, cl_event_info name, size_t capacity, void* target, size_t* size) {
  const Event& event = Event::from(handle);
  const Answer answer{capacity, target, size};
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
      return answer.value<cl_command_queue>(event.queue ? event.queue->handle() : nullptr);
    case CL_EVENT_CONTEXT:
      return answer.value<cl_context>(event.context->handle());
    case CL_EVENT_COMMAND_TYPE:
      return answer.value<cl_command_type>(event.type);
    case CL_EVENT_REFERENCE_COUNT:
      return answer.value<cl_uint>(event.references());
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      if (target != nullptr) query(event.command);
      return answer.value<cl_int>(status_of(*event.command));
    default:
      Answer::unknown();
  }
}

void profiling_info(cl_event handle, cl_profiling_info name, size_t capacity, void* target, size_t* size) {
  const Event& event = Event::from(handle);
  const Command& command = *event.command;
  require(event.queue && (event.queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0,
          CL_PROFILING_INFO_NOT_AVAILABLE, "the queue does not profile");
  query(event.command);
  require(status_of(command) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete");
  const Answer answer{capacity, target, size};
  if (name == CL_PROFILING_COMMAND_QUEUED) return answer.value<cl_ulong>(command.queued_at);
  if (name == CL_PROFILING_COMMAND_SUBMIT) return answer.value<cl_ulong>(command.submitted_at);
  if (name == CL_PROFILING_COMMAND_START) return answer.value<cl_ulong>(command.started_at);
  const bool complete = name == CL_PROFILING_COMMAND_COMPLETE && machine().settings.device.version >= 300;
  if (name == CL_PROFILING_COMMAND_END || complete) return answer.value<cl_ulong>(command.ended_at);
  Answer::unknown();
}

cl_event create_user_event(cl_context context, cl_int*) {
  return std::make_shared<Event>(Context::from(context))->publish();
}

void set_user_event(cl_event handle, cl_int status) {
  Event& event = Event::from(handle);
  require(!event.queue, CL_INVALID_EVENT, "not a user event");
  require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or an error");
  require(!event.set, CL_INVALID_OPERATION, "the status is set already");
  event.set = true;
  // A deadlock may have ended it already.
  if (!event.command->timed) machine().simulator.open(*event.command, status);
}

void on_event(cl_event handle, cl_int status, void(CL_CALLBACK* notify)(cl_event, cl_int, void*),
              void* data) {
  const std::shared_ptr<Event> event = Event::from(handle).share();
  require(notify != nullptr, CL_INVALID_VALUE, "no callback");
  require(status >= CL_COMPLETE && status <= CL_SUBMITTED, CL_INVALID_VALUE, "not a status with callbacks");
  const auto stage = static_cast<Stage>(CL_QUEUED - status);
  const bool to_come = event->queue && event->command->stage < stage;
  if (to_come) machine().expect_callback();
  machine().simulator.listen(*event->command, stage, [=] {
    std::unique_lock lock(machine().mutex);
    machine().callbacks_expected -= to_come ? 1 : 0;
    const cl_int now = status_of(*event->command);
    lock.unlock();
    notify(handle, now < 0 ? now : status, data);
  });
}

}  // namespace

Event::Event(CommandQueue& owner, CommandPtr of, cl_command_type command_type)
    : ObjectOf(owner.device.index),
      context(owner.context),
      queue(owner.share()),
      command(std::move(of)),
      type(command_type) {}

Event::Event(Context& owner)
    : ObjectOf(owner.home()),
      context(owner.share()),
      command(machine().simulator.make_gate(CL_OUT_OF_RESOURCES)),
      type(CL_COMMAND_USER) {}

void bind_event_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clWaitForEvents, wait_for_events);
  ACCORD_BIND(table, clGetEventInfo, event_info);
  ACCORD_BIND(table, clGetEventProfilingInfo, profiling_info);
  ACCORD_BIND(table, clCreateUserEvent, create_user_event);
  ACCORD_BIND(table, clSetUserEventStatus, set_user_event);
  ACCORD_BIND(table, clSetEventCallback, on_event);
  ACCORD_BIND(table, clRetainEvent, Event::retain_call);
  ACCORD_BIND(table, clReleaseEvent, Event::release_call);
}

}  // namespace accord::mock
