#pragma once

#include "opencl/queue.hpp"

namespace accord::mock {

struct Event : ObjectOf<Event, cl_event> {
  static constexpr ObjectType kType{"event", CL_INVALID_EVENT, ACCORD_MOCK_EVENTS};
  Event(CommandQueue& owner, CommandPtr of, cl_command_type command_type);
  explicit Event(Context& owner);

  const std::shared_ptr<Context> context;
  const std::shared_ptr<CommandQueue> queue;  // null for a user event
  const CommandPtr command;
  const cl_command_type type;
  bool set = false;  // a user event's status can be set once
};

}  // namespace accord::mock
