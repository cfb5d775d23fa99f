#include "kernels/blocks.hpp"

#include <algorithm>
#include <bit>

#include "kernels/argument.hpp"
#include "sources.hpp"

namespace accord::impl {
namespace {

// Drivers keep a little local memory for themselves.
constexpr size_t kLocalMemoryMargin = 1024;

Kernel& plain_kernel(Context& context, const char* name, const char* source) {
  return context.kernels().slot(std::string_view(name)).require([&] { return Recipe{name, source, ""}; });
}

/// One size for all blocks: some drivers compile a kernel anew for each size of group.
size_t block_group_size(const Context& context, const Kernel& kernel) {
  return context.info().is_cpu ? 1 : std::bit_floor(std::min<size_t>(128, kernel.max_group_size()));
}

}  // namespace

void transpose_blocks(Stream& stream, const int* starts, int first, int size, void* data, int element_bytes,
                      int m, int n) {
  const size_t elements = static_cast<size_t>(m) * n;
  const size_t list_bytes = (static_cast<size_t>(first) + size) * sizeof(int);
  const Argument list = argument(stream, starts, list_bytes, sizeof(int), "stack");
  const Argument blocks = argument(stream, data, elements * element_bytes, sizeof(cl_uint), "matrix");
  if (m == 1 || n == 1) return;  // A row and a column are stored alike.

  Context& context = stream.context();
  const int words = element_bytes / static_cast<int>(sizeof(cl_uint));
  int words_per_pass = words;
  const auto staging = [&] { return elements * words_per_pass * sizeof(cl_uint); };
  while (words_per_pass > 0 && staging() + kLocalMemoryMargin > context.info().local_memory)
    words_per_pass /= 2;
  Kernel& kernel = plain_kernel(context, words_per_pass > 0 ? "transpose_staged" : "transpose_by_cycles",
                                sources::kTranspose);
  stream.submit(
      {"a transposition", {list.storage, blocks.storage}}, [&](cl_command_queue queue, cl_event* event) {
        const auto enqueue = [&](auto... more) {
          return kernel.enqueue(queue, event, WorkSize::of_groups(size, block_group_size(context, kernel)),
                                list.buffer, cl_ulong{list.origin + first}, blocks.buffer, blocks.origin, m,
                                n, words, more...);
        };
        return words_per_pass > 0 ? enqueue(words_per_pass, cl::Local(staging())) : enqueue();
      });
}

void squared_norms(Stream& stream, const double* data, int size, const int* starts, const int* sizes,
                   float* norms) {
  Context& context = stream.context();
  if (!context.info().has_doubles) {
    throw Error(CL_INVALID_OPERATION, text(context.info().name, " has no double precision"));
  }
  const Argument values = argument(stream, data, 0, sizeof(double), "matrix");
  const Argument first = argument(stream, starts, size * sizeof(int), sizeof(int), "array of offsets");
  const Argument lengths = argument(stream, sizes, size * sizeof(int), sizeof(int), "array of sizes");
  const Argument results = argument(stream, norms, size * sizeof(float), sizeof(float), "array of norms");
  Kernel& kernel = plain_kernel(context, "squared_norms", sources::kNorms);
  const size_t group_size = block_group_size(context, kernel);
  const cl_ulong4 origin = {{values.origin, first.origin, lengths.origin, results.origin}};
  stream.submit({"a calculation of norms", {values.storage, first.storage, lengths.storage, results.storage}},
                [&](cl_command_queue queue, cl_event* event) {
                  return kernel.enqueue(queue, event, WorkSize::of_groups(size, group_size), values.buffer,
                                        first.buffer, lengths.buffer, results.buffer, origin,
                                        cl::Local(group_size * sizeof(double)));
                });
}

}  // namespace accord::impl
