// The queue that a matrix works on, and what its device can do.
#pragma once

#include "common/launch.hpp"
#include "error.hpp"

namespace accord::assembly {

class Queue {
 public:
  explicit Queue(const accord_matrix_options_t& options);

  cl_command_queue get() const { return queue_.get(); }
  cl_context context() const { return context_; }
  bool has_extension(const char* name) const { return impl::lists_extension(extensions_, name); }
  bool adds_in_one_instruction() const;
  size_t local_memory() const;
  size_t largest_group() const;
  size_t work_group_size(cl_kernel kernel) const;

  cl::Buffer buffer(cl_mem_flags access, size_t bytes, const void* content = nullptr) const;
  void fill(cl_mem buffer, cl_int value, size_t bytes) const;
  /// Waits, and fails if earlier work did.
  void read(cl_mem buffer, void* target, size_t bytes) const;

 private:
  cl::CommandQueue queue_;
  cl_context context_ = nullptr;
  cl::Device device_;
  std::string extensions_;
};

}  // namespace accord::assembly
