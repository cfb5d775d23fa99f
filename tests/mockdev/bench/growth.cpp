// Loads whose cost on the mock once grew, or easily could, faster than their size. check_growth.py runs them.
// Usage: mock_growth LOAD SIZE, which prints CPU seconds and peak KiB. With no arguments it lists the loads.
#include <sys/resource.h>

#include <accord/annotations.h>

#include <cstdio>
#include <ctime>
#include <map>

#include "rig.hpp"

namespace accord::mock::test {
namespace {

// Unlike the rig's own commands, these keep no event.
void fill_word(cl_command_queue queue, cl_mem memory, size_t at, const Events& after = {},
               cl_event* event = nullptr) {
  ok(clEnqueueFillBuffer(queue, memory, &kNew, 4, 4 * at, 4, after.size(), list_of(after), event));
}

void upload_word(cl_command_queue queue, cl_mem memory, size_t at, const cl_uint* from,
                 cl_bool blocking = CL_FALSE) {
  ok(clEnqueueWriteBuffer(queue, memory, blocking, 4 * at, 4, from, 0, nullptr, nullptr));
}

// Its cost does not depend on the buffer's size, though it may touch all of it.
cl_kernel reader_of(Rig& rig, cl_mem memory) {
  cl_kernel kernel = rig.kernel("kernel void k(global const uint* p) {}");
  ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory));
  return kernel;
}

void uploads(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4);
  for (size_t i = 0; i < n; ++i) upload_word(rig.queue, memory, 0, &kNew);
}

void uploads_out_of_order(Rig& rig, size_t n) {
  constexpr size_t kWords = 4096;
  cl_mem memory = rig.buffer(4 * kWords);
  cl_command_queue queue = rig.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (size_t i = 0; i < n; ++i) upload_word(queue, memory, i % kWords, &kNew);
}

void polled_uploads(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4);
  const auto entry = clGetExtensionFunctionAddressForPlatform(rig.platform, ACCORD_ANNOTATIONS_ENTRY);
  const accord_annotations& annotations = *reinterpret_cast<accord_annotations_entry>(entry)();
  annotations.begin_own_waits();
  for (size_t i = 0; i < n; ++i) {
    upload_word(rig.queue, memory, 0, &kNew);
    if (i % 100 == 0) ok(clFinish(rig.queue));
  }
  annotations.end_own_waits();
}

void event_waits(Rig& rig, size_t n) {
  cl_command_queue other = rig.new_queue();
  for (size_t i = 0; i < n; ++i) {
    cl_event event = nullptr;
    ok(clEnqueueMarkerWithWaitList(rig.queue, 0, nullptr, &event));
    ok(clEnqueueBarrierWithWaitList(other, 1, &event, nullptr));
    ok(clReleaseEvent(event));
    ok(clFlush(rig.queue));
  }
}

void pageable_pairs(Rig& rig, size_t n) {
  Words host(4 * n);
  cl_mem memory = rig.buffer_of(host);
  for (size_t i = 0; i < n; ++i) {
    ok(clEnqueueReadBuffer(rig.queue, memory, CL_FALSE, 16 * i, 4, &host[4 * i], 0, nullptr, nullptr));
    upload_word(rig.queue, memory, 4 * i + 2, &host[4 * i + 2]);
  }
  ok(clFinish(rig.queue));
}

void ranges_then_kernels(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(8 * n);
  cl_kernel kernel = reader_of(rig, memory);
  for (size_t i = 0; i < n; ++i) fill_word(rig.queue, memory, 2 * i);
  for (size_t i = 0; i < n; ++i) ok(clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr));
}

void ranges_between_kernels(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(8 * n);
  cl_kernel kernel = reader_of(rig, memory);
  for (size_t i = 0; i < n; ++i) {
    fill_word(rig.queue, memory, 2 * i);
    ok(clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr));
  }
}

// Only the checkers see the whole buffer n times: a mapping in place moves no data.
void ranges_then_maps(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(8 * n, CL_MEM_ALLOC_HOST_PTR);
  for (size_t i = 0; i < n; ++i) fill_word(rig.queue, memory, 2 * i);
  for (size_t i = 0; i < n; ++i) {
    void* view =
        clEnqueueMapBuffer(rig.queue, memory, CL_FALSE, CL_MAP_WRITE, 0, 8 * n, 0, nullptr, nullptr, nullptr);
    ok(clEnqueueUnmapMemObject(rig.queue, memory, view, 0, nullptr, nullptr));
  }
}

void open_mappings(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4 * n, CL_MEM_ALLOC_HOST_PTR);
  std::vector<void*> views(n);
  for (size_t i = 0; i < n; ++i) {
    views[i] =
        clEnqueueMapBuffer(rig.queue, memory, CL_TRUE, CL_MAP_READ, 4 * i, 4, 0, nullptr, nullptr, nullptr);
  }
  for (; !views.empty(); views.pop_back())
    ok(clEnqueueUnmapMemObject(rig.queue, memory, views.back(), 0, nullptr, nullptr));
}

void chained_queues(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4);
  cl_event last = rig.marker(rig.queue);
  for (size_t i = 0; i < n; ++i) last = rig.fill(rig.new_queue(), memory, 1, 1, {last});
  ok(clWaitForEvents(1, &last));
}

void joined_queues(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4 * n);
  cl_command_queue other = rig.new_queue();
  for (size_t i = 0; i < n; ++i) {
    cl_event filled = rig.fill(rig.new_queue(), memory, 1, 1, {}, i);
    rig.marker(rig.queue, {filled, rig.marker(other, {filled})});
  }
}

void readers_on_many_queues(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4 * n);
  for (size_t i = 0; i < n; ++i) upload_word(rig.new_queue(), memory, i, &kNew);
}

void unflushed_queues(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4 * n);
  std::vector<cl_command_queue> queues(n);
  for (size_t i = 0; i < n; ++i) {
    cl_event event = nullptr;
    fill_word(queues[i] = rig.new_queue(), memory, i, {}, &event);
    rig.marker(rig.queue, {rig.own(event, clReleaseEvent)});
  }
  for (cl_command_queue queue : queues) ok(clFlush(queue));
}

void user_events(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4);
  Events gates(n);
  for (cl_event& gate : gates) fill_word(rig.queue, memory, 0, {gate = rig.gate()});
  for (cl_event gate : gates) ok(clSetUserEventStatus(gate, CL_COMPLETE));
}

void polls_behind_a_user_event(Rig& rig, size_t n) {
  cl_event gate = rig.gate();
  cl_command_queue other = rig.new_queue();
  rig.marker(rig.queue, {gate});
  for (size_t i = 0; i < n; ++i) {
    rig.marker(other);
    status_of(rig.marker(rig.queue));
  }
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
}

void blocking_uploads(Rig& rig, size_t n) {
  cl_mem memory = rig.buffer(4);
  for (size_t i = 0; i < n; ++i) upload_word(rig.queue, memory, 0, &kNew, CL_TRUE);
}

struct GrowthLoad {
  void (*run)(Rig&, size_t);
  const char* profile;
  bool flat;  // nothing stays live, so its memory must not grow at all
};

const std::map<std::string, GrowthLoad> kGrowthLoads = {
    {"uploads", {uploads, "h100", true}},
    {"uploads-out-of-order", {uploads_out_of_order, "h100", true}},
    {"polled-uploads", {polled_uploads, "h100", true}},
    {"event-waits", {event_waits, "h100", true}},
    {"pageable-pairs", {pageable_pairs, "h100", false}},
    {"ranges-then-kernels", {ranges_then_kernels, "h100", false}},
    {"ranges-between-kernels", {ranges_between_kernels, "h100", false}},
    {"ranges-then-maps", {ranges_then_maps, "h100", false}},
    {"open-mappings", {open_mappings, "h100", false}},
    {"chained-queues", {chained_queues, "h100", false}},
    {"joined-queues", {joined_queues, "h100", false}},
    {"readers-on-many-queues", {readers_on_many_queues, "h100", false}},
    {"unflushed-queues", {unflushed_queues, "h100", false}},
    {"user-events", {user_events, "h100", false}},
    {"polls-behind-a-user-event", {polls_behind_a_user_event, "h100", false}},
    {"blocking-uploads", {blocking_uploads, "awkward", false}},
};

}  // namespace
}  // namespace accord::mock::test

int main(int argc, char** argv) {
  using namespace accord::mock::test;
  if (argc < 3) {
    for (const auto& [name, load] : kGrowthLoads)
      std::printf("%s %s %s\n", name.c_str(), load.profile, load.flat ? "flat" : "live");
    return 0;
  }
  {
    Rig rig;
    kGrowthLoads.at(argv[1]).run(rig, std::stoul(argv[2]));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%f %ld\n", static_cast<double>(std::clock()) / CLOCKS_PER_SEC, usage.ru_maxrss);
}
