// A context on the mock, and short forms of the OpenCL calls that tests make. It releases all that it made.
#pragma once

#include <CL/cl.h>
// The next header defines accord_mock_find only after the one above.
#include <accord/mock.h>

#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace accord::mock::test {

using Words = std::vector<cl_uint>;
using Events = std::vector<cl_event>;

inline constexpr cl_uint kNew = 0x7B7B7B7B;
inline constexpr cl_uint kFreed = 0x7D7D7D7D;
inline constexpr size_t kMiB = 1 << 20;
inline constexpr std::uint64_t kHour = 3600'000'000'000;

inline void ok(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

inline Words counting(size_t count, cl_uint first = 1) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

template <class T, class Query, class... Subject>
T info(Query query, Subject... subject) {
  T value{};
  ok(query(subject..., sizeof(T), &value, nullptr));  // NOLINT(bugprone-sizeof-expression): handles too
  return value;
}

template <class Query, class... Subject>
std::string text_info(Query query, Subject... subject) {
  size_t size = 0;
  ok(query(subject..., 0, nullptr, &size));
  std::string text(size, '\0');
  ok(query(subject..., size, text.data(), nullptr));
  text.pop_back();
  return text;
}

inline cl_int status_of(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

inline const cl_event* list_of(const Events& events) { return events.empty() ? nullptr : events.data(); }

class Rig {
 public:
  explicit Rig(cl_uint device_index = 0) {
    if (mock == nullptr) throw std::runtime_error("run this program under accord-mock");
    ok(clGetPlatformIDs(1, &platform, nullptr));
    std::vector<cl_device_id> devices(device_index + 1);
    ok(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, devices.size(), devices.data(), nullptr));
    device = devices.back();
    context = own(clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error), clReleaseContext);
    queue = new_queue();
  }

  ~Rig() {
    mock->disarm_faults();
    for (cl_command_queue each : queues_) clFinish(each);
    for (; !releases_.empty(); releases_.pop_back()) releases_.back()();
  }
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  template <class Handle, class Release>
  Handle own(Handle handle, Release release) {
    if (handle == nullptr) throw std::runtime_error("no handle; OpenCL error " + std::to_string(error));
    releases_.emplace_back([=] { release(handle); });
    return handle;
  }

  cl_command_queue new_queue(cl_command_queue_properties flags = CL_QUEUE_PROFILING_ENABLE) {
    return queues_.emplace_back(
        own(clCreateCommandQueue(context, device, flags, &error), clReleaseCommandQueue));
  }
  cl_mem buffer(size_t bytes, cl_mem_flags flags = 0, void* host = nullptr) {
    return own(clCreateBuffer(context, flags, bytes, host, &error), clReleaseMemObject);
  }
  cl_mem buffer_of(Words words) { return buffer(4 * words.size(), CL_MEM_COPY_HOST_PTR, words.data()); }
  cl_uint* map(cl_mem of, size_t bytes, cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE) {
    void* pointer = clEnqueueMapBuffer(queue, of, CL_TRUE, flags, 0, bytes, 0, nullptr, nullptr, &error);
    ok(error);
    return static_cast<cl_uint*>(pointer);
  }
  // Until the rig ends.
  cl_uint* keep_mapped(cl_mem memory, size_t bytes, cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE) {
    return own(map(memory, bytes, flags), [this, memory](cl_uint* view) {
      clEnqueueUnmapMemObject(queue, memory, view, 0, nullptr, nullptr);
      clFinish(queue);
    });
  }
  cl_uint* pinned(size_t bytes) { return keep_mapped(buffer(bytes, CL_MEM_ALLOC_HOST_PTR), bytes); }
  cl_event gate() { return own(clCreateUserEvent(context, &error), clReleaseEvent); }

  cl_program source(const char* text) {
    return own(clCreateProgramWithSource(context, 1, &text, nullptr, &error), clReleaseProgram);
  }
  cl_kernel kernel(cl_program program) { return own(clCreateKernel(program, "k", &error), clReleaseKernel); }
  cl_kernel kernel(const char* text, const char* options = "") {
    cl_program program = source(text);
    ok(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return kernel(program);
  }

  // Each of these enqueues, flushes, and returns the command's event. Sizes and offsets count words.
  cl_event fill(cl_command_queue on, cl_mem to, cl_uint word, size_t count, const Events& after = {},
                size_t at = 0) {
    return sent(
        on, clEnqueueFillBuffer(on, to, &word, 4, 4 * at, 4 * count, after.size(), list_of(after), &event_));
  }
  cl_event upload(cl_command_queue on, cl_mem to, const cl_uint* from, size_t count, const Events& after = {},
                  size_t at = 0) {
    return sent(
        on, clEnqueueWriteBuffer(on, to, 0, 4 * at, 4 * count, from, after.size(), list_of(after), &event_));
  }
  cl_event download(cl_command_queue on, cl_mem from, cl_uint* to, size_t count, const Events& after = {},
                    size_t at = 0) {
    return sent(
        on, clEnqueueReadBuffer(on, from, 0, 4 * at, 4 * count, to, after.size(), list_of(after), &event_));
  }
  cl_event copy(cl_command_queue on, cl_mem from, cl_mem to, size_t count, const Events& after = {},
                size_t at = 0) {
    return sent(on, clEnqueueCopyBuffer(on, from, to, 4 * at, 4 * at, 4 * count, after.size(), list_of(after),
                                        &event_));
  }
  cl_event marker(cl_command_queue on, const Events& after = {}) {
    return sent(on, clEnqueueMarkerWithWaitList(on, after.size(), list_of(after), &event_));
  }
  cl_event barrier(cl_command_queue on, const Events& after = {}) {
    return sent(on, clEnqueueBarrierWithWaitList(on, after.size(), list_of(after), &event_));
  }
  cl_event launch(cl_command_queue on, cl_kernel k, const std::vector<cl_mem>& buffers, size_t items,
                  const Events& after = {}) {
    for (cl_uint i = 0; i < buffers.size(); ++i) ok(clSetKernelArg(k, i, sizeof(cl_mem), &buffers[i]));
    return sent(on, clEnqueueNDRangeKernel(on, k, 1, nullptr, &items, nullptr, after.size(), list_of(after),
                                           &event_));
  }

  Words read(cl_mem from, size_t count, size_t at = 0, cl_command_queue on = nullptr) const {
    Words words(count);
    ok(clEnqueueReadBuffer(on != nullptr ? on : queue, from, CL_TRUE, 4 * at, 4 * count, words.data(), 0,
                           nullptr, nullptr));
    return words;
  }

  void arm(const char* fault) const {
    std::string reason(200, '\0');
    if (mock->arm_fault(fault, reason.data(), reason.size()) != 0) throw std::runtime_error(reason);
  }
  std::uint64_t counter(accord_mock_counter which) const {
    return mock->counter(ACCORD_MOCK_ALL_DEVICES, which);
  }

  const accord_mock_control* const mock = accord_mock_find();
  cl_int error = CL_SUCCESS;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

 private:
  cl_event sent(cl_command_queue on, cl_int status) {
    ok(status);
    clFlush(on);
    return own(event_, clReleaseEvent);
  }

  cl_event event_ = nullptr;
  std::vector<cl_command_queue> queues_;
  std::vector<std::function<void()>> releases_;
};

// For a test that makes a mistake on purpose.
class OnPurpose {
 public:
  OnPurpose() { accord_mock_find()->pause_findings(); }
  ~OnPurpose() { accord_mock_find()->resume_findings(); }
  OnPurpose(const OnPurpose&) = delete;
  OnPurpose& operator=(const OnPurpose&) = delete;
};

}  // namespace accord::mock::test
