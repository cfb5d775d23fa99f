// <accord/opencl.h>: the caller's own commands and kernels beside the library's.
#include <accord/offload.h>
#include <accord/opencl.h>

#include <numeric>

#include "helpers.hpp"

namespace accord::test {
namespace {

cl_context active_context() {
  cl_context context = nullptr;
  EXPECT_EQ(accord_opencl_context(&context, nullptr), 0);
  return context;
}

cl_command_queue queue_of(void* stream) {
  cl_command_queue queue = nullptr;
  EXPECT_EQ(accord_opencl_queue(stream, &queue), 0);
  return queue;
}

cl_mem buffer_of(const void* pointer) {
  cl_mem buffer = nullptr;
  size_t offset = 1;
  EXPECT_EQ(accord_opencl_buffer(pointer, &buffer, &offset), 0);
  EXPECT_EQ(offset, 0U);
  return buffer;
}

/// Runs the kernel `run(global uint* input, global int* results)`, with one result for each work-item.
std::vector<int> run_kernel(const char* body, cl_mem input, size_t items) {
  const char* sources[] = {accord_opencl_heap_source(), body};
  cl_program program = clCreateProgramWithSource(active_context(), 2, sources, nullptr, nullptr);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "run", nullptr);
  const DeviceArray<int> results(std::vector<int>(items, -1));
  cl_mem output = buffer_of(results.get());
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &input);
  clSetKernelArg(kernel, 1, sizeof(cl_mem), &output);
  {
    const Stream stream;
    const size_t group = 1;
    EXPECT_EQ(
        clEnqueueNDRangeKernel(queue_of(stream), kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr),
        CL_SUCCESS);
  }
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  return results.read();  // The stream is gone, but a wait for the device still covers its kernel.
}

/// Holds a stream back until it is opened, which makes "does not wait" a fact and not a timing.
class Gate {
 public:
  explicit Gate(void* stream) : event_(clCreateUserEvent(active_context(), nullptr)) {
    EXPECT_EQ(clEnqueueBarrierWithWaitList(queue_of(stream), 1, &event_, nullptr), CL_SUCCESS);
  }
  void open() {
    EXPECT_EQ(clSetUserEventStatus(event_, CL_COMPLETE), CL_SUCCESS);
    clReleaseEvent(event_);
  }

 private:
  cl_event event_;
};

TEST(OpenCl, InteriorPointerGivesItsBufferAndOffset) {
  const DeviceArray<int> data({1, 2, 3, 4});
  cl_mem buffer = nullptr;
  size_t offset = 0;
  ASSERT_EQ(accord_opencl_buffer(data.get() + 3, &buffer, &offset), 0);
  EXPECT_EQ(buffer, buffer_of(data.get()));
  EXPECT_EQ(offset, 12U);
  EXPECT_THAT(failure(accord_opencl_buffer(&offset, &buffer, &offset)), HasSubstr("not in a live device"));
}

TEST(OpenCl, ProgramIsBuiltOnceForItsSourceAndOptions) {
  const char* source = "kernel void run(global int* out) { *out = VALUE; }";
  const CounterWatch compiled("kernels compiled");
  cl_program first = nullptr, again = nullptr, other = nullptr;
  ASSERT_EQ(accord_opencl_program(source, "-DVALUE=1", &first), 0);
  ASSERT_EQ(accord_opencl_program(source, "-DVALUE=2", &other), 0);
  ASSERT_EQ(accord_opencl_program(source, "-DVALUE=1", &again), 0);
  EXPECT_EQ(again, first);
  EXPECT_NE(other, first);
  EXPECT_EQ(compiled.rise(), 2);
  cl_kernel kernel = clCreateKernel(first, "run", nullptr);
  EXPECT_EQ(clReleaseKernel(kernel), CL_SUCCESS);
  EXPECT_THAT(failure(accord_opencl_program(source, nullptr, &other)), HasSubstr("VALUE"));
  EXPECT_EQ(other, nullptr);
}

TEST(OpenCl, SymbolsAreSeparateAndKeepTheirTails) {
  static const int first[4] = {}, second[4] = {};
  cl_mem buffer = nullptr;
  size_t size = 0;
  EXPECT_THAT(failure(accord_opencl_symbol(&size, &buffer, &size)), HasSubstr("nothing has been copied"));
  const int values[] = {1, 2, 3, 4}, other[] = {9, 8, 7, 6};
  offloadMemcpyToSymbol(first, other, 8);
  offloadMemcpyToSymbol(first, values, 16);
  offloadMemcpyToSymbol(second, other, 16);
  offloadMemcpyToSymbol(first, other, 4);
  ASSERT_EQ(accord_opencl_symbol(first, &buffer, &size), 0);
  EXPECT_EQ(size, 16U);
  const char* copy =
      "kernel void run(constant int* in, global int* out) { out[get_global_id(0)] = in[get_global_id(0)]; }";
  EXPECT_THAT(run_kernel(copy, buffer, 4), testing::ElementsAre(9, 2, 3, 4));
}

TEST(Heap, GrowsAndHandsOutSeparateBlocksAgainAndAgain) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  cl_mem heap = nullptr;
  size_t capacity = 0;
  EXPECT_THAT(failure(accord_opencl_heap(&heap, &capacity)), HasSubstr("call offloadEnsureMallocHeapSize"));
  offloadEnsureMallocHeapSize(1000);
  offloadEnsureMallocHeapSize(8 << 20);
  offloadEnsureMallocHeapSize(1);
  ASSERT_EQ(accord_opencl_heap(&heap, &capacity), 0);
  EXPECT_EQ(capacity, 8U << 20);

  // In all, these ask for several times the capacity, in sizes on both sides of a bitmap word.
  const char* churn = R"(kernel void run(global uint* heap, global int* wrong) {
    const int me = get_global_id(0);
    wrong[me] = 0;
    for (int round = 0; round < 100; ++round) {
      const int size = 1 + (me * 977 + round * 331) % 5000;
      volatile global int* block = accord_malloc(heap, size * 4);
      if (!block) { wrong[me] = -1; return; }
      for (int i = 0; i < size; ++i) block[i] = me;
      for (int i = 0; i < size; ++i) wrong[me] += block[i] != me;
      accord_free(heap, (global void*)block, size * 4);
    }
  })";
  EXPECT_THAT(run_kernel(churn, heap, 64), testing::Each(0));

  const char* keep =
      "kernel void run(global uint* heap, global int* got) { got[get_global_id(0)] = accord_malloc(heap, "
      "8192) != 0; }";
  const std::vector<int> got = run_kernel(keep, heap, 1100);
  EXPECT_EQ(std::accumulate(got.begin(), got.end(), 0), 1024);
  EXPECT_DEATH(offloadEnsureMallocHeapSize(16 << 20),
               "cannot grow from 8388608 to 16777216 bytes while kernels hold");
}

TEST(InFlight, NothingWaitsForAStreamThatIsHeldBack) {
  void *stream = nullptr, *event = nullptr, *device = nullptr, *pinned = nullptr;
  ASSERT_EQ(c_dbcsr_acc_stream_create(&stream, nullptr, -1), 0);
  ASSERT_EQ(c_dbcsr_acc_event_create(&event), 0);
  ASSERT_EQ(c_dbcsr_acc_dev_mem_allocate(&device, 4096), 0);
  ASSERT_EQ(c_dbcsr_acc_host_mem_allocate(&pinned, 2048, nullptr), 0);
  std::fill_n(static_cast<char*>(pinned), 2048, 7);
  std::vector<char> pageable(2048, 7), result(4096);
  const Stream reader;

  Gate gate(stream);
  EXPECT_EQ(c_dbcsr_acc_memcpy_h2d(pinned, device, 2048, stream), 0);
  EXPECT_EQ(c_dbcsr_acc_memcpy_h2d(pageable.data(), static_cast<char*>(device) + 2048, 2048, stream), 0);
  EXPECT_EQ(c_dbcsr_acc_event_record(event, stream), 0);
  EXPECT_EQ(c_dbcsr_acc_stream_wait_event(reader, event), 0);
  EXPECT_EQ(c_dbcsr_acc_memcpy_d2h(device, result.data(), 4096, reader), 0);
  int occurred = 1;
  EXPECT_EQ(c_dbcsr_acc_event_query(event, &occurred), 0);
  EXPECT_EQ(occurred, 0);
  EXPECT_EQ(c_dbcsr_acc_event_destroy(event), 0);
  EXPECT_EQ(c_dbcsr_acc_stream_destroy(stream), 0);
  EXPECT_EQ(c_dbcsr_acc_dev_mem_deallocate(device), 0);
  EXPECT_EQ(c_dbcsr_acc_host_mem_deallocate(pinned, nullptr), 0);
  std::fill(pageable.begin(), pageable.end(), 0);
  ASSERT_EQ(c_dbcsr_acc_host_mem_allocate(&pinned, 2048, nullptr), 0);
  std::fill_n(static_cast<char*>(pinned), 2048, 0);
  gate.open();

  EXPECT_EQ(c_dbcsr_acc_stream_sync(reader), 0);
  EXPECT_THAT(result, testing::Each(7));
  EXPECT_EQ(c_dbcsr_acc_host_mem_deallocate(pinned, nullptr), 0);
}

// Not a test of the library: it shows that the runs under Oclgrind would notice a bad kernel.
TEST(Planted, DISABLED_Race) {
  const DeviceArray<int> shared({0});
  const char* race = "kernel void run(global int* one, global int* out) { *one = get_global_id(0); }";
  EXPECT_THAT(run_kernel(race, buffer_of(shared.get()), 2), testing::Each(-1));
}

}  // namespace
}  // namespace accord::test
