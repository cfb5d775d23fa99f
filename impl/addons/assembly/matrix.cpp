#include "matrix.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "assembly_sources.hpp"

namespace accord::assembly {
namespace {

constexpr int kMaxBlockSize = 64;
constexpr int kMaxGroupSize = 1024;

enum class Mistake : cl_int { none, outside_pattern, not_open, other_kind, outside_mesh, other_launch };

/// The control buffer, which holds the first mistake that a kernel made.
struct Control {
  cl_int state;
  Mistake mistake;
  cl_uint count;
  cl_int a, b;
};

std::string describe(const Control& control, int elements, int width) {
  switch (control.mistake) {
    case Mistake::outside_pattern:
      return text("row ", control.a, ", column ", control.b, " is outside the pattern");
    case Mistake::not_open:
      return "a kernel set values before accord_matrix_begin";
    case Mistake::outside_mesh:
      return text("element ", control.a, ", node ", control.b, " is outside the mesh of ", elements,
                  " elements with ", width, " nodes each");
    case Mistake::other_launch:
      return "a kernel added by groups, but not with one work-item for each element in groups of group_size";
    default:
      return "a kernel was built with the source of another kind of matrix";
  }
}

bool is_identifier(const std::string& name) {
  const std::string letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return name.find_first_of(letters) == 0 &&
         name.find_first_not_of(letters + "0123456789_") == std::string::npos;
}

template <class... Arguments>
void set_parameters(cl_kernel kernel, cl_uint first, const Arguments&... arguments) {
  const cl_int code = impl::set_arguments(kernel, first, arguments...);
  if (code != CL_SUCCESS) {
    check(code,
          text("the matrix's PARAMETERS may start elsewhere: setting the arguments from ", first).c_str());
  }
}

}  // namespace

Kind::Kind(const accord_matrix_options_t& options)
    : queue(options),
      is_double(options.scalar == ACCORD_DOUBLE),
      atomic(options.synchronization == ACCORD_ATOMIC),
      block_size(std::max(options.block_size, 1)),
      group_size(options.group_size) {
  const int largest = static_cast<int>(std::min<size_t>(queue.largest_group(), kMaxGroupSize));
  if (group_size < 0 || group_size > largest || (group_size & (group_size - 1)) != 0) {
    throw Error(text("group_size is ", group_size, ", not 0 or a power of two up to ", largest));
  }
  if (group_size > 0 && options.synchronization == ACCORD_COLORED)
    throw Error("a group_size needs ACCORD_ATOMIC");
  if (!is_double && options.scalar != ACCORD_FLOAT) {
    throw Error(text("scalar is ", options.scalar, ", not ACCORD_DOUBLE or ACCORD_FLOAT"));
  }
  if (!atomic && options.synchronization != ACCORD_COLORED) {
    throw Error(
        text("synchronization is ", options.synchronization, ", not ACCORD_ATOMIC or ACCORD_COLORED"));
  }
  if (options.block_size < 0 || block_size > kMaxBlockSize) {
    throw Error(text("block_size is ", options.block_size, ", not from 1 to ", kMaxBlockSize));
  }
  for (const void* reserved : options.reserved) {
    if (reserved != nullptr) throw Error("the reserved options are not NULL: start from {0}");
  }
  if (is_double && !queue.has_extension("cl_khr_fp64")) {
    throw Error(CL_INVALID_DEVICE, "the device lacks cl_khr_fp64: use ACCORD_FLOAT");
  }
  if (is_double && atomic && !queue.has_extension("cl_khr_int64_base_atomics")) {
    throw Error(CL_INVALID_DEVICE, "the device lacks cl_khr_int64_base_atomics: use ACCORD_COLORED");
  }
}

void Kind::check_group(int nodes_per_element) const {
  const size_t entries = static_cast<size_t>(group_size) * nodes_per_element * nodes_per_element;
  const size_t most = std::min<size_t>(queue.local_memory() / block_bytes(), UINT16_MAX);
  if (entries <= most) return;
  throw Error(text("a group of ", group_size, " elements has ", entries, " blocks, but there is room for ",
                   most, ": lower group_size"));
}

Matrix::Matrix(Kind kind, Pattern pattern, ElementTable table)
    : kind_(std::move(kind)),
      pattern_(std::move(pattern)),
      table_(std::move(table)),
      value_bytes_(pattern_.indices.size() * kind_.block_bytes()) {
  const Queue& queue = kind_.queue;
  const auto constant = [&](const auto& list) {
    return queue.buffer(CL_MEM_READ_ONLY, list.size() * sizeof(cl_int), list.data());
  };
  starts_ = constant(pattern_.starts);
  columns_ = constant(pattern_.indices);
  words_ = constant(std::exchange(table_.words, {}));
  Control control{};
  control_ = queue.buffer(CL_MEM_READ_WRITE, sizeof control, &control);
  // Filling both also makes a driver that allocates lazily fail here.
  for (cl::Buffer& values : values_) {
    values = queue.buffer(CL_MEM_READ_WRITE, value_bytes_);
    queue.fill(values.get(), 0, value_bytes_);
  }
  queue.read(control_.get(), &control, sizeof control);
}

/// It encodes all that the source is specialised to, so a kernel can tell a matrix of another kind.
int Matrix::open_state() const {
  const int group_bits = std::bit_width(static_cast<unsigned>(kind_.group_size));
  return table_.width << 20 | group_bits << 16 | table_.position_bits / 8 << 12 | kind_.block_size << 3 |
         int{kind_.atomic} << 2 | int{kind_.is_double} << 1;
}

const std::string& Matrix::source(const std::string& name) {
  if (!is_identifier(name)) {
    throw Error(text("the name \"", name, "\" is not a letter followed by letters, digits and underscores"));
  }
  if (const auto found = sources_.find(name); found != sources_.end()) return found->second;
  std::string code =
      text("#define MAT_BLOCK_SIZE ", kind_.block_size, "\n#define MAT_NODES ", table_.width,
           "\n#define MAT_GROUP_SIZE ", kind_.group_size, "\n#define MAT__DOUBLE ", kind_.is_double,
           "\n#define MAT__ATOMIC ", kind_.atomic, "\n#define MAT__PTX ",
           kind_.queue.adds_in_one_instruction(), "\n#define MAT__BITS ", table_.position_bits,
           "\n#define MAT__OPEN ", open_state(), "\n", impl::sources::kMatrix, "#line 1 \"kernel\"\n");
  for (size_t at = 0; (at = code.find("MAT_", at)) != std::string::npos; at += name.size() + 1) {
    code.replace(at, 3, name);
  }
  return sources_[name] = std::move(code);
}

cl_uint Matrix::bind(cl_kernel kernel, cl_uint first) const {
  cl_context context = nullptr;
  check(clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, nullptr),
        "a query of the kernel");
  if (context != kind_.queue.context()) {
    throw Error(CL_INVALID_CONTEXT, "the kernel belongs to another context than the matrix");
  }
  // The two vectors go first: a wrong index then fails on their sizes, before a driver takes a handle for
  // data.
  constexpr cl_uint kBuffers = 6;
  set_parameters(kernel, first + kBuffers, cl_int4{{pattern_.rows, pattern_.columns, table_.elements, 0}},
                 cl_int2{{-1, table_.elements}});
  set_parameters(kernel, first, starts_, columns_, words_, values_[0], values_[1], control_);
  return first + kBuffers + 2;
}

void Matrix::begin(int start) {
  if (open_) throw Error(CL_INVALID_OPERATION, "an assembly is open already");
  if (start != ACCORD_FROM_ZERO && start != ACCORD_FROM_CURRENT) {
    throw Error(text("start is ", start, ", not ACCORD_FROM_ZERO or ACCORD_FROM_CURRENT"));
  }
  const Queue& queue = kind_.queue;
  if (control_is_stale_) queue.fill(control_.get(), 0, sizeof(Control));
  cl_mem next = values_[1 - current_].get();
  if (start == ACCORD_FROM_ZERO) {
    queue.fill(next, 0, value_bytes_);
  } else if (value_bytes_ > 0) {
    check(clEnqueueCopyBuffer(queue.get(), values_[current_].get(), next, 0, 0, value_bytes_, 0, nullptr,
                              nullptr),
          "clEnqueueCopyBuffer");
  }
  queue.fill(control_.get(), open_state() + 1 - current_, sizeof(cl_int));
  open_ = true;
}

void Matrix::launch(cl_kernel kernel, cl_uint first, int items_per_element) {
  if (!open_) throw Error(CL_INVALID_OPERATION, "no assembly is open: call accord_matrix_begin");
  try {
    enqueue_colors(kernel, first, items_per_element);
  } catch (...) {
    failed_launch_ = std::current_exception();
    throw;
  }
}

void Matrix::enqueue_colors(cl_kernel kernel, cl_uint first, int items_per_element) const {
  if (table_.width == 0) {
    throw Error(CL_INVALID_OPERATION,
                "a matrix made from a pattern has no elements: bind the kernel and enqueue it yourself");
  }
  if (items_per_element < 1) throw Error(text("items_per_element is ", items_per_element, ", not 1 or more"));
  const cl_uint range = bind(kernel, first) - 1;
  const size_t group = kind_.group_size > 0 ? kind_.group_size : kind_.queue.work_group_size(kernel);
  for (size_t color = 0; color + 1 < table_.color_starts.size(); ++color) {
    const int start = table_.color_starts[color];
    const int count = table_.color_starts[color + 1] - start;
    if (count == 0) continue;
    set_parameters(kernel, range, cl_int2{{start, count}});
    const auto size = impl::WorkSize::covering(static_cast<size_t>(count) * items_per_element, group);
    check(impl::enqueue_kernel(kind_.queue.get(), kernel, size), "launching the kernel");
  }
  set_parameters(kernel, range, cl_int2{{-1, table_.elements}});
}

void Matrix::end(int* row, int* column) {
  if (!open_) throw Error(CL_INVALID_OPERATION, "no assembly is open: call accord_matrix_begin");
  open_ = false;
  control_is_stale_ = true;
  const std::exception_ptr failed_launch = std::exchange(failed_launch_, nullptr);
  Control control{};
  kind_.queue.read(control_.get(), &control, sizeof control);
  // Closed before the swap, so that a late kernel can never reach the finished values.
  kind_.queue.fill(control_.get(), 0, sizeof control);
  control_is_stale_ = false;
  if (failed_launch) std::rethrow_exception(failed_launch);
  if (control.mistake == Mistake::none) {
    current_ = 1 - current_;
    return;
  }
  if (control.mistake == Mistake::outside_pattern) {
    if (row != nullptr) *row = control.a;
    if (column != nullptr) *column = control.b;
  }
  throw Error(text(describe(control, table_.elements, table_.width), " (mistakes in all: ", control.count,
                   "); the matrix keeps its earlier values"));
}

accord_matrix_csr_t Matrix::csr() const {
  return {pattern_.rows,
          pattern_.columns,
          kind_.block_size,
          pattern_.starts.back(),
          table_.elements == 0 ? 0 : static_cast<int>(table_.color_starts.size()) - 1,
          pattern_.starts.data(),
          pattern_.indices.data(),
          starts_.get(),
          columns_.get(),
          values_[current_].get()};
}

void Matrix::download(void* values, size_t bytes) const {
  // Its wait would also swallow a failure that the assembly's end has to see.
  if (open_) throw Error(CL_INVALID_OPERATION, "an assembly is open: call accord_matrix_end");
  if (bytes != value_bytes_) throw Error(text("the values take ", value_bytes_, " bytes, not ", bytes));
  if (bytes > 0 && values == nullptr) throw Error("values is NULL");
  kind_.queue.read(values_[current_].get(), values, bytes);
}

}  // namespace accord::assembly
