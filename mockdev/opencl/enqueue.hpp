// Builds one command. Nothing reaches the simulator before submit(), so a refusal leaves no trace.
#pragma once

#include "opencl/buffer.hpp"
#include "opencl/event.hpp"

namespace accord::mock {

class Enqueue {
 public:
  Enqueue(cl_command_queue queue, CommandKind kind, cl_command_type type);

  Command& command() const { return *command_; }
  CommandQueue& queue() const { return queue_; }

  // The buffer, if it belongs to the queue's context.
  Buffer& buffer(cl_mem handle) const;
  void after(cl_uint count, const cl_event* list);
  // Sets the kind anew, with the cost that goes with it.
  void classify(CommandKind kind, bool pageable = false);

  // These two declare an access, and keep its memory alive for the command.
  Access& touch(const std::shared_ptr<BufferBody>& body, std::size_t offset, std::size_t size, bool write);
  Access& touch(const void* pointer, std::size_t size, bool write);

  void submit(cl_event* event, bool blocking = false);

 private:
  CommandQueue& queue_;
  cl_command_type type_;
  CommandPtr command_ = std::make_shared<Command>();
};

// Checks a fill, and makes it the command's effect.
void plan_fill(Enqueue& enqueue, const Access& target, std::size_t offset, const void* pattern,
               std::size_t pattern_size);

}  // namespace accord::mock
