// Mistakes with host memory, mappings and handles. HOST_MEMORY and HOST_WORDS choose the memory of most.
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "twins.hpp"

namespace accord::mock::test {
namespace {

constexpr const char* kTwice = "kernel void k(global const uint* in, global uint* out) { *out = 2 * *in; }";
constexpr const char* kIncrement = "kernel void k(global uint* p) { ++*p; }";
constexpr const char* kOnlyRead = "kernel void k(global uint* p, global uint* out) { *out = *p; }";

size_t host_words() {
  return std::getenv("HOST_WORDS") != nullptr ? std::stoul(std::getenv("HOST_WORDS")) : 4;
}

// Runs the case on words that have a neighbour on each side, which the program is free to use.
template <void (*Case)(Rig&, volatile cl_uint*, size_t)>
void on_host_memory(Rig& rig) {
  const std::string kind = std::getenv("HOST_MEMORY") != nullptr ? std::getenv("HOST_MEMORY") : "heap";
  const size_t words = host_words();
  static std::array<cl_uint, 2048> in_data;
  std::array<cl_uint, 2048> on_stack{};
  Words on_heap(words + 2);
  cl_uint* memory = kind == "static" ? in_data.data() : kind == "stack" ? on_stack.data() : on_heap.data();
  if (kind == "pinned") memory = rig.pinned(4 * (words + 2));
  Case(rig, memory + 1, words);
  ok(clFinish(rig.queue));
}

// The rig allocates, and a shared page that the C library has touched stays open until the next call.
void flush_or_wait(Rig& rig, cl_event event) { ok(mended ? clWaitForEvents(1, &event) : clFlush(rig.queue)); }

void start_download(Rig& rig, volatile cl_uint* host, size_t words) {
  cl_mem memory = rig.buffer_of(Words(words, 5));
  flush_or_wait(rig, rig.download(rig.queue, memory, const_cast<cl_uint*>(host), words));
  host[-1] = host[words] + 1;
}

void target_read(Rig& rig, volatile cl_uint* host, size_t words) {
  start_download(rig, host, words);
  const cl_uint last = host[words - 1];
  expect_line(__LINE__ - 1);
  if (mended && last != 5) throw std::runtime_error("a wrong result");
}

void target_written(Rig& rig, volatile cl_uint* host, size_t words) {
  start_download(rig, host, words);
  host[words - 1] = 1;
  expect_line(__LINE__ - 1);
}

void source_written(Rig& rig, volatile cl_uint* host, size_t words) {
  flush_or_wait(rig, rig.upload(rig.queue, rig.buffer(4 * words), const_cast<cl_uint*>(host), words));
  host[-1] = host[words] + host[0];
  host[words - 1] = 9;
  expect_line(__LINE__ - 1);
}

// It is the first upload that is harmed.
void source_refilled(Rig& rig) {
  Words host(4);
  cl_mem memory = rig.buffer(32);
  cl_event event = nullptr;
  ok(clEnqueueWriteBuffer(rig.queue, memory, CL_FALSE, 0, 16, host.data(), 0, nullptr, &event));
  expect_line(__LINE__ - 1);
  wait_if_mended(rig.own(event, clReleaseEvent));
  host[2] = 1;
  rig.upload(rig.queue, memory, host.data(), 4, {}, 4);
  ok(clFinish(rig.queue));
}

template <bool Download>
void freed(Rig& rig) {
  const size_t words = host_words();
  cl_mem memory = rig.buffer_of(Words(words));
  // The transfer leaves out the start, where an allocator might leave its marks.
  auto* host = static_cast<cl_uint*>(std::calloc(words + 8, 4));
  wait_if_mended(Download ? rig.download(rig.queue, memory, host + 8, words)
                          : rig.upload(rig.queue, memory, host + 8, words));
  std::free(host);
  expect_line(__LINE__ - 1);
}

void vector_grown(Rig& rig) {
  Words host(64);
  wait_if_mended(rig.upload(rig.queue, rig.buffer(256), host.data(), 64));
  host.resize(1000);
  ok(clFinish(rig.queue));
}

void reallocated(Rig& rig) {
  auto* host = static_cast<cl_uint*>(std::calloc(64, 4));
  host[63] = 3;
  wait_if_mended(rig.upload(rig.queue, rig.buffer(256), host, 64));
  auto* grown = static_cast<cl_uint*>(std::realloc(host, kMiB));
  const bool kept = grown != nullptr && grown[63] == 3;
  std::free(grown);
  if (!kept) std::abort();
}

void unmapped_by_another_thread(Rig& rig) {
  void* host = mmap(nullptr, kMiB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  wait_if_mended(rig.download(rig.queue, rig.buffer_of(Words(16)), static_cast<cl_uint*>(host), 16));
  std::thread([host] { munmap(host, kMiB); }).join();
}

void array_under_kernel(Rig& rig, volatile cl_uint* host, size_t words) {
  cl_mem in =
      clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, 4 * words, const_cast<cl_uint*>(host), nullptr);
  cl_event event = rig.launch(rig.queue, rig.kernel(kTwice), {in, rig.buffer(4)}, 1);
  ok(clReleaseMemObject(in));
  wait_if_mended(event);
  host[0] = 3;
  expect_line(__LINE__ - 1);
}

// Mended, the array is freed by the buffer's destructor callback, with no wait at all.
void array_freed_under_kernel(Rig& rig) {
  void* host = std::calloc(16, 4);
  cl_mem memory = clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, 64, host, nullptr);
  if (mended)
    ok(clSetMemObjectDestructorCallback(
        memory, [](cl_mem, void* array) { std::free(array); }, host));
  rig.launch(rig.queue, rig.kernel(kIncrement), {memory}, 1);
  ok(clReleaseMemObject(memory));
  if (!mended) std::free(host);
}

cl_event launch_on_svm(Rig& rig, void* shared) {
  cl_kernel kernel = rig.kernel(kIncrement);
  cl_event event = nullptr;
  ok(clSetKernelArgSVMPointer(kernel, 0, shared));
  ok(clEnqueueTask(rig.queue, kernel, 0, nullptr, &event));
  return rig.own(event, clReleaseEvent);
}

void* owned_svm(Rig& rig) {
  return rig.own(clSVMAlloc(rig.context, 0, 64, 0), [&rig](void* shared) { clSVMFree(rig.context, shared); });
}

void svm_under_kernel(Rig& rig) {
  void* shared = owned_svm(rig);
  launch_on_svm(rig, shared);
  if (mended) ok(clEnqueueSVMMap(rig.queue, CL_TRUE, CL_MAP_WRITE, shared, 64, 0, nullptr, nullptr));
  *static_cast<volatile cl_uint*>(shared) = 1;
  if (mended) ok(clEnqueueSVMUnmap(rig.queue, shared, 0, nullptr, nullptr));
}

void svm_still_mapped(Rig& rig) {
  void* shared = owned_svm(rig);
  ok(clEnqueueSVMMap(rig.queue, CL_TRUE, CL_MAP_WRITE, shared, 64, 0, nullptr, nullptr));
  if (mended) ok(clEnqueueSVMUnmap(rig.queue, shared, 0, nullptr, nullptr));
  launch_on_svm(rig, shared);
  if (!mended) ok(clEnqueueSVMUnmap(rig.queue, shared, 0, nullptr, nullptr));
}

void never_awaited(Rig& rig) {
  static cl_uint result;
  cl_command_queue queue = clCreateCommandQueue(rig.context, rig.device, 0, nullptr);
  ok(clEnqueueReadBuffer(queue, rig.buffer_of({1}), CL_FALSE, 0, 4, &result, 0, nullptr, nullptr));
  expect_line(__LINE__ - 1);
  // A wait for what follows the download is as good as one for itself.
  rig.marker(rig.queue, if_mended(rig.marker(queue)));
  ok(clReleaseCommandQueue(queue));
}

void map_read_early(Rig& rig) {
  cl_mem memory = rig.buffer_of({1});
  cl_event event = nullptr;
  void* view =
      clEnqueueMapBuffer(rig.queue, memory, CL_FALSE, CL_MAP_READ, 0, 4, 0, nullptr, &event, nullptr);
  wait_if_mended(rig.own(event, clReleaseEvent));
  std::printf("%x\n", *static_cast<volatile cl_uint*>(view));
  ok(clEnqueueUnmapMemObject(rig.queue, memory, view, 0, nullptr, nullptr));
}

// Mended, the kernel may write by its parameters, and does not.
void written_while_mapped(Rig& rig) {
  cl_mem memory = rig.buffer_of({1});
  cl_uint* view = rig.map(memory, 4, CL_MAP_READ);
  rig.launch(rig.queue, rig.kernel(mended ? kOnlyRead : kIncrement),
             mended ? std::vector{memory, rig.buffer(4)} : std::vector{memory}, 1);
  ok(clEnqueueUnmapMemObject(rig.queue, memory, view, 0, nullptr, nullptr));
}

// Mended, the buffer is unmapped after the launch is enqueued, but before it may start.
void read_while_mapped(Rig& rig) {
  cl_mem memory = rig.buffer_of({1});
  cl_event gate = rig.gate();
  cl_uint* view = rig.map(memory, 4, CL_MAP_WRITE);
  cl_command_queue other = rig.new_queue();
  rig.launch(other, rig.kernel(kTwice), {memory, rig.buffer(4)}, 1, if_mended(gate));
  if (!mended) ok(clFinish(other));
  ok(clEnqueueUnmapMemObject(rig.queue, memory, view, 0, nullptr, nullptr));
  ok(clFinish(rig.queue));
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
}

void never_unmapped(Rig& rig) {
  cl_mem memory = rig.buffer_of({1});
  void* view =
      clEnqueueMapBuffer(rig.queue, memory, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr, nullptr);
  expect_line(__LINE__ - 1);
  if (mended) ok(clEnqueueUnmapMemObject(rig.queue, memory, view, 0, nullptr, nullptr));
}

// No mistake: there is nothing to unmap.
void map_failed(Rig& rig) {
  cl_mem memory = rig.buffer(4, CL_MEM_ALLOC_HOST_PTR);
  rig.arm("command:on=map");
  if (clEnqueueMapBuffer(rig.queue, memory, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr, nullptr) !=
      nullptr)
    std::abort();
}

void sub_buffers_leaked(Rig& rig) {
  cl_mem whole = rig.buffer(64);
  const cl_buffer_region region = {0, 16};
  for (int i = 0; i < 5; ++i) {
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    expect_line(__LINE__ - 1);
    if (mended) ok(clReleaseMemObject(part));
  }
}

template <bool AsArgument>
void used_after_release(Rig& rig) {
  cl_mem memory = clCreateBuffer(rig.context, 0, 4, nullptr, nullptr);
  if (mended) rig.own((clRetainMemObject(memory), memory), clReleaseMemObject);
  rig.fill(rig.queue, memory, 0, 1);
  cl_kernel kernel = AsArgument ? rig.kernel(kIncrement) : nullptr;
  if (AsArgument) ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory));
  clReleaseMemObject(memory);
  expect_line(__LINE__ - 1);
  if (!AsArgument) clEnqueueFillBuffer(rig.queue, memory, &kNew, 4, 0, 4, 0, nullptr, nullptr);
  if (AsArgument) clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr);
}

void callback_without_flush(Rig& rig) {
  cl_event done = rig.gate();
  cl_event marker = nullptr;
  ok(clEnqueueMarkerWithWaitList(rig.queue, 0, nullptr, &marker));
  const auto set = [](cl_event, cl_int status, void* gate) {
    clSetUserEventStatus(static_cast<cl_event>(gate), status);
  };
  ok(clSetEventCallback(rig.own(marker, clReleaseEvent), CL_COMPLETE, set, done));
  if (mended) ok(clFlush(rig.queue));
  ok(clWaitForEvents(1, &done));
}

// No mistake: threads whose small transfers share pages, and whose frees are all looked at.
void busy_neighbours(Rig& rig) {
  std::array<cl_uint, 4> results{};
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (cl_uint& result : results) {
    threads.emplace_back([&result, queue = rig.new_queue(), memory = rig.buffer(4)] {
      for (cl_uint round = 0; round < 100; ++round) {
        const auto source = std::make_unique<cl_uint>(round);
        ok(clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, 4, source.get(), 0, nullptr, nullptr));
        ok(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, 4, &result, 0, nullptr, nullptr));
        const std::string scratch(100 + round, 'x');
        ok(clFinish(queue));
        if (result != round) std::abort();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// No mistake: while another thread keeps a guard on a word of the stack and of the heap, their neighbours are
// used with signals blocked, by the C library and by the program.
void neighbours_without_signals(Rig& rig) {
  std::array<cl_uint, 2> on_stack{};
  std::vector<cl_uint> on_heap(2);
  std::atomic<bool> started = false, done = false;
  std::thread downloads([&, queue = rig.new_queue(), memory = rig.buffer(4)] {
    rig.fill(queue, memory, 0, 1);
    for (cl_uint* word : {on_stack.data(), on_heap.data()}) {
      ok(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, 4, word, 0, nullptr, nullptr));
    }
    for (started = true; !done; std::this_thread::sleep_for(std::chrono::microseconds(20))) {
      ok(clRetainMemObject(memory));
      ok(clReleaseMemObject(memory));
    }
    ok(clFinish(queue));
  });
  while (!started) std::this_thread::yield();
  constexpr cl_uint kRounds = 50;
  for (cl_uint round = 0; round < kRounds; ++round) {
    std::thread([&] {
      sigset_t all;
      sigfillset(&all);
      (round % 2 == 0 ? pthread_sigmask : sigprocmask)(SIG_BLOCK, &all, nullptr);
      ++on_stack[1];
      ++on_heap[1];
    }).join();
    pid_t child = 0;
    std::string name = "true";
    const std::array<char*, 2> arguments = {name.data(), nullptr};
    if (posix_spawnp(&child, name.c_str(), nullptr, nullptr, arguments.data(), environ) != 0) std::abort();
    waitpid(child, nullptr, 0);
  }
  done = true;
  downloads.join();
  if (on_stack[1] != kRounds || on_heap[1] != kRounds) std::abort();
}

}  // namespace

Cases host_cases() {
  return {{"target-read", on_host_memory<target_read>},
          {"target-written", on_host_memory<target_written>},
          {"source-written", on_host_memory<source_written>},
          {"source-refilled", source_refilled},
          {"target-freed", freed<true>},
          {"source-freed", freed<false>},
          {"vector-grown", vector_grown},
          {"reallocated", reallocated},
          {"unmapped-by-another-thread", unmapped_by_another_thread},
          {"array-under-kernel", on_host_memory<array_under_kernel>},
          {"array-freed-under-kernel", array_freed_under_kernel},
          {"svm-under-kernel", svm_under_kernel},
          {"svm-still-mapped", svm_still_mapped},
          {"never-awaited", never_awaited},
          {"map-read-early", map_read_early},
          {"written-while-mapped", written_while_mapped},
          {"read-while-mapped", read_while_mapped},
          {"never-unmapped", never_unmapped},
          {"map-failed", map_failed},
          {"sub-buffers-leaked", sub_buffers_leaked},
          {"used-after-release", used_after_release<false>},
          {"argument-released", used_after_release<true>},
          {"callback-without-flush", callback_without_flush},
          {"busy-neighbours", busy_neighbours},
          {"neighbours-without-signals", neighbours_without_signals}};
}

}  // namespace accord::mock::test
