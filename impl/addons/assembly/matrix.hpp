#pragma once

#include <array>
#include <map>

#include "pattern.hpp"
#include "queue.hpp"

namespace accord::assembly {

/// The options, checked before any work is spent on a pattern.
struct Kind {
  explicit Kind(const accord_matrix_options_t& options);
  size_t block_bytes() const { return static_cast<size_t>(block_size) * block_size * (is_double ? 8 : 4); }
  /// Throws unless a group of such elements fits in local memory.
  void check_group(int nodes_per_element) const;

  Queue queue;
  bool is_double, atomic;
  int block_size, group_size;
};

/// An assembly goes into a second set of values, which replaces the first only if all went well. Kernels
/// learn which set that is from the control buffer, so their arguments never change.
class Matrix {
 public:
  Matrix(Kind kind, Pattern pattern, ElementTable table);

  const std::string& source(const std::string& name);
  cl_uint bind(cl_kernel kernel, cl_uint first) const;
  void begin(int start);
  void launch(cl_kernel kernel, cl_uint first, int items_per_element);
  void end(int* row, int* column);
  accord_matrix_csr_t csr() const;
  void download(void* values, size_t bytes) const;

 private:
  int open_state() const;
  void enqueue_colors(cl_kernel kernel, cl_uint first, int items_per_element) const;

  Kind kind_;
  Pattern pattern_;
  ElementTable table_;
  size_t value_bytes_;
  cl::Buffer starts_, columns_, words_, control_;
  std::array<cl::Buffer, 2> values_;
  int current_ = 0;
  bool open_ = false;
  bool control_is_stale_ = false;
  std::exception_ptr failed_launch_;
  std::map<std::string, std::string> sources_;
};

}  // namespace accord::assembly
