// The launching that libaccord and its add-ons share.
#include <accord/opencl.h>

#include <numeric>

#include "common/kernel_table.hpp"
#include "helpers.hpp"
#include "runtime/submission.hpp"

namespace accord::test {
namespace {

std::unique_ptr<impl::Kernel> build_from(const impl::Recipe& recipe) {
  cl_device_id device = nullptr;
  cl_program program = nullptr;
  EXPECT_EQ(accord_opencl_context(nullptr, &device), 0);
  EXPECT_EQ(accord_opencl_program(recipe.source.c_str(), recipe.options.c_str(), &program), 0);
  return std::make_unique<impl::Kernel>(cl::Program(program, true), recipe.name, cl::Device(device), true);
}

TEST(Launch, TakesThreeDimensionsManyArgumentsAndAnyKey) {
  const char* source = R"(
    kernel void mark(global int* out, local int* scratch, int16 wide, int a, int b, int c, int d, int e, int f,
                     int g, int h, int i, int j, int k, char last) {
      const size_t at = get_global_id(0) + 4 * (get_global_id(1) + 3 * get_global_id(2));
      const size_t mine = get_local_id(0) + 2 * get_local_id(2);
      scratch[mine] = at;
      out[at] = scratch[mine] + wide.sf + a + b + c + d + e + f + g + h + i + j + k + last;
    })";
  impl::KernelTable table(build_from);
  impl::KernelSlot& slot = table.slot(std::tuple(std::string("mark"), std::vector{1.5, 2.5}));
  EXPECT_EQ(&slot, &table.slot(std::tuple(std::string("mark"), std::vector{1.5, 2.5})));
  EXPECT_NE(&slot, &table.slot(std::tuple(std::string("mark"), std::vector{1.5})));
  EXPECT_NE(&table.slot(1), &table.slot(1U));
  impl::Kernel& kernel = slot.require([&] { return impl::Recipe{"mark", source, ""}; });

  const Stream stream;
  const DeviceArray<int> out(std::vector<int>(4 * 3 * 2));
  cl_command_queue queue = nullptr;
  cl_mem buffer = nullptr;
  size_t offset = 0;
  ASSERT_EQ(accord_opencl_queue(stream, &queue), 0);
  ASSERT_EQ(accord_opencl_buffer(out.get(), &buffer, &offset), 0);
  for (const cl_char last : {1, 2}) {
    cl_int16 wide{};
    wide.s[15] = 100 * last;
    cl::Event event;
    ASSERT_EQ(kernel.enqueue(queue, &event(), impl::WorkSize::covering({3, 3, 1}, {2, 1, 2}), buffer,
                             cl::Local(4 * sizeof(int)), wide, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, last),
              CL_SUCCESS);
    std::vector<int> expected(4 * 3 * 2);
    std::iota(expected.begin(), expected.end(), 101 * last + 11);
    EXPECT_EQ(out.read(stream), expected);
  }
}

TEST(Launch, HoldsAnyNumberOfObjects) {
  const auto object = std::make_shared<int>();
  {
    const impl::Submission submission{"a launch", {object, object, object, object, object, object}};
    EXPECT_EQ(object.use_count(), 7);
  }
  EXPECT_EQ(object.use_count(), 1);
}

}  // namespace
}  // namespace accord::test
