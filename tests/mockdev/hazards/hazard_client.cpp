// A program for each kind of hazard. The first argument names it. With a second, it is mended.
#include "twins.hpp"

namespace accord::mock::test {
namespace {

constexpr size_t kPage = 4096 / sizeof(cl_uint);
constexpr const char* kStore = "kernel void k(global uint* p) { p[get_global_id(0)] = 1; }";
constexpr const char* kLoad =
    "kernel void k(global uint* in, global uint* out) { *out = in[get_global_id(0)]; }";
constexpr const char* kAtomicAdd = "kernel void k(global uint* p) { atomic_add(p, 1); }";

// Two calls of this from one function have the same depth of stack, and must not be mixed up.
__attribute__((noinline)) void clear(cl_command_queue queue, cl_mem memory) {
  const cl_uint zero = 0;
  ok(clEnqueueFillBuffer(queue, memory, &zero, 4, 4, 8, 0, nullptr, nullptr));
}

__attribute__((noinline)) void write_twice(Rig& rig) {
  cl_mem memory = rig.buffer(16);
  cl_command_queue other = rig.new_queue();
  for (int round = 0; round < 3; ++round) {
    std::printf("%d ", (clear(rig.queue, memory), __LINE__));
    if (mended) ok(clFinish(rig.queue));
    std::printf("%d\n", (clear(other, memory), __LINE__));
    ok(clFinish(rig.queue));
    ok(clFinish(other));
  }
}

void read_after_write(Rig& rig) {
  cl_mem memory = rig.buffer_of(Words(4));
  rig.barrier(rig.queue, if_mended(rig.fill(rig.new_queue(), memory, 1, 4)));
  rig.read(memory, 4);
}

void write_after_read(Rig& rig) {
  cl_mem memory = rig.buffer_of(Words(4));
  rig.fill(rig.queue, memory, 1, 4, if_mended(rig.copy(rig.new_queue(), memory, rig.buffer(16), 4)));
}

void shared_host_target(Rig& rig, cl_uint* host) {
  cl_event first = rig.download(rig.new_queue(), rig.buffer_of({1}), host, 1);
  rig.download(rig.queue, rig.buffer_of({2}), host, 1, if_mended(first));
}

void map_too_early(Rig& rig) {
  cl_mem memory = rig.buffer_of({1});
  wait_if_mended(rig.fill(rig.new_queue(), memory, 2, 1));
  ok(clEnqueueUnmapMemObject(rig.queue, memory, rig.map(memory, 4, CL_MAP_READ), 0, nullptr, nullptr));
}

// As DBM keeps its task lists: mended, the upload goes to a part that the kernel does not read.
void upload_under_kernel(Rig& rig) {
  static const Words data(kPage);
  cl_mem lists = rig.buffer_of(Words(4 * kPage));
  cl_command_queue other = rig.new_queue();
  rig.launch(rig.queue, rig.kernel(kLoad), {lists, rig.buffer(4)}, 2 * kPage);
  rig.upload(other, lists, data.data(), kPage, {}, mended ? 2 * kPage : kPage);
}

void two_kernels(Rig& rig, const char* source) {
  cl_mem memory = rig.buffer_of(Words(64));
  cl_kernel kernel = rig.kernel(source);
  rig.launch(rig.queue, kernel, {memory}, 64, if_mended(rig.launch(rig.new_queue(), kernel, {memory}, 64)));
}

// Mended, the host waits for the writer before it opens the gate, though after both were enqueued.
void behind_a_gate(Rig& rig) {
  cl_mem memory = rig.buffer(4);
  cl_event gate = rig.gate();
  rig.fill(rig.queue, memory, 1, 1, {gate});
  wait_if_mended(rig.fill(rig.new_queue(), memory, 2, 1));
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
}

void change_source(Rig& rig) {
  cl_uint* host = rig.pinned(16);
  wait_if_mended(rig.upload(rig.queue, rig.buffer(16), host, 4));
  host[3] = 7;
}

__attribute__((noinline)) void read_early(Rig& rig) {
  cl_uint* host = rig.pinned(8 * kPage);
  host[kPage] = 0;
  cl_mem memory = rig.buffer_of(Words(2 * kPage, 5));
  cl_event done = rig.download(rig.queue, memory, host, 2 * kPage);
  // The device may go on using the target in order.
  wait_if_mended(rig.upload(rig.queue, memory, host, 2 * kPage, {done}));
  std::printf("%x %d\n", *static_cast<volatile cl_uint*>(host + kPage), __LINE__);
}

void free_pinned(Rig& rig) {
  cl_mem pinned = clCreateBuffer(rig.context, CL_MEM_ALLOC_HOST_PTR, 16, nullptr, nullptr);
  cl_uint* host = rig.map(pinned, 16);
  cl_event used = rig.upload(rig.queue, rig.buffer(16), host, 4);
  // An unmap that waits for the upload keeps the memory until then.
  if (mended) ok(clEnqueueUnmapMemObject(rig.new_queue(), pinned, host, 1, &used, nullptr));
  ok(clReleaseMemObject(pinned));
}

void free_svm(Rig& rig) {
  void* shared = clSVMAlloc(rig.context, 0, 16, 0);
  ok(clEnqueueSVMMemFill(rig.queue, shared, &kNew, 4, 16, 0, nullptr, nullptr));
  if (mended) return ok(clEnqueueSVMFree(rig.queue, 1, &shared, nullptr, nullptr, 0, nullptr, nullptr));
  clSVMFree(rig.context, shared);
}

void read_unwritten(Rig& rig) {
  cl_mem memory = rig.buffer(16);
  for (size_t at : {3, 0, mended ? 2 : 0, 1}) rig.fill(rig.queue, memory, 1, 1, {}, at);
  rig.read(memory, 4);
}

void read_copy_of_unwritten(Rig& rig) {
  cl_mem memory = rig.buffer(16);
  cl_mem grown = rig.buffer(32);
  for (size_t at : {0, 2}) rig.fill(rig.queue, memory, 1, 1, {}, at);
  ok(clEnqueueCopyBuffer(rig.queue, memory, grown, 0, 4, 16, 0, nullptr, nullptr));
  for (size_t at : {1, 3, mended ? 1 : 2}) rig.read(grown, 1, at);
}

void skip_flush(Rig& rig) {
  cl_command_queue other = rig.new_queue();
  cl_event event = nullptr;
  ok(clEnqueueMarkerWithWaitList(other, 0, nullptr, &event));
  rig.marker(rig.queue, {rig.own(event, clReleaseEvent)});
  if (mended) ok(clFlush(other));
  ok(clFinish(rig.queue));
}

// Fails only if one of many writes is late.
void fail_if_late(Rig& rig) {
  const OnPurpose races;
  std::vector<cl_mem> buffers(12);
  for (cl_mem& memory : buffers) rig.fill(rig.new_queue(), memory = rig.buffer_of({0}), 1, 1);
  if (rig.read(buffers[4], 1)[0] != 1 && !mended) throw std::runtime_error("stale");
}

const Cases kHazards = {
    {"write-twice", write_twice},
    {"read-after-write", read_after_write},
    {"write-after-read", write_after_read},
    {"pinned-target", [](Rig& rig) { shared_host_target(rig, rig.pinned(4)); }},
    {"pageable-target",
     [](Rig& rig) {
       static cl_uint word;
       shared_host_target(rig, &word);
     }},
    {"map-too-early", map_too_early},
    {"upload-under-kernel", upload_under_kernel},
    {"two-kernels", [](Rig& rig) { two_kernels(rig, kStore); }},
    {"two-atomic-kernels", [](Rig& rig) { two_kernels(rig, kAtomicAdd); }},
    {"behind-a-gate", behind_a_gate},
    {"change-source", change_source},
    {"read-early", read_early},
    {"free-pinned", free_pinned},
    {"free-svm", free_svm},
    {"read-unwritten", read_unwritten},
    {"read-copy-of-unwritten", read_copy_of_unwritten},
    {"overrun",
     [](Rig& rig) { rig.launch(rig.queue, rig.kernel(kStore), {rig.buffer(mended ? 256 : 248)}, 64); }},
    {"skip-flush", skip_flush},
    {"fail-if-late", fail_if_late},
};

}  // namespace
}  // namespace accord::mock::test

int main(int argc, char** argv) {
  try {
    using namespace accord::mock::test;
    mended = argc > 2;
    Cases cases = kHazards;
    cases.merge(host_cases());
    cases.merge(annotated_cases());
    Rig rig;
    cases.at(argv[1])(rig);
  } catch (const std::exception& error) {
    std::printf("%s\n", error.what());
    return 1;
  }
}
