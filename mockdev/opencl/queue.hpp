#pragma once

#include "core/command.hpp"
#include "opencl/context.hpp"

namespace accord::mock {

struct CommandQueue : ObjectOf<CommandQueue, cl_command_queue> {
  static constexpr ObjectType kType{"queue", CL_INVALID_COMMAND_QUEUE, ACCORD_MOCK_QUEUES};
  CommandQueue(Context& owner, Device& target, cl_command_queue_properties flags);

  // For giving it work: a queue that only its events keep alive is refused.
  static CommandQueue& usable(cl_command_queue handle);

  const std::shared_ptr<Context> context;
  Device& device;
  const cl_command_queue_properties properties;
  const std::shared_ptr<Queue> core;
  std::vector<cl_queue_properties> property_list;
};

}  // namespace accord::mock
