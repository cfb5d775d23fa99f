// Small programs, good and bad, that the tests of accord-mock run. The argument names one.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <thread>

#include "random_program.hpp"

namespace accord::mock::test {
namespace {

void release_twice(Rig& rig) {
  cl_mem memory = clCreateBuffer(rig.context, 0, 16, nullptr, nullptr);
  for (int i = 0; i < 3; ++i) clReleaseMemObject(memory);
}

void wait_for_unset_event(Rig& rig) {
  cl_mem memory = rig.buffer(16);
  cl_event filled = rig.fill(rig.new_queue(), memory, 1, 4, {rig.gate()});
  cl_event marked = rig.marker(rig.queue, {filled});
  std::printf("%d\n", clWaitForEvents(1, &marked));
}

cl_event unflushed_marker(Rig& rig) {
  cl_event event = nullptr;
  ok(clEnqueueMarkerWithWaitList(rig.new_queue(), 0, nullptr, &event));
  return rig.own(event, clReleaseEvent);
}

// Prints, for each of 16 queues, whether its write had landed when another queue looked.
void show_races(Rig& rig) {
  const OnPurpose races;
  for (int i = 0; i < 16; ++i) {
    cl_mem memory = rig.buffer_of({0});
    rig.fill(rig.new_queue(), memory, 1, 1);
    std::printf("%u", rig.read(memory, 1)[0]);
  }
}

void work_in_a_fork(Rig& rig) {
  if (fork() == 0) {
    release_twice(rig);
    _exit(0);
  }
  wait(nullptr);
  std::printf("%d\n", static_cast<int>(rig.mock->calls("clReleaseMemObject")));
}

// So many findings that they do not fit in the ledger, and the last is of its own kind.
void err_at_length(Rig& rig) {
  for (int i = 0; i < 50; ++i) release_twice(rig);
  clSVMFree(rig.context, &rig);
}

void err_in_a_fork(Rig& rig) {
  if (fork() == 0) {
    err_at_length(rig);
    execl("/proc/self/exe", "mock_client", "allocate", nullptr);
  }
  wait(nullptr);
}

void err_and_wait(Rig& rig) {
  release_twice(rig);
  std::puts("waiting");
  std::fflush(stdout);
  pause();
}

void finish_kernel_at_exit(Rig& rig) {
  static cl_command_queue queue = rig.queue;
  std::atexit([] { clFinish(queue); });
  rig.launch(queue, rig.kernel("kernel void k(global int* p) { *p = 1; }"), {rig.buffer(4)}, 1);
  std::exit(0);
}

void launch_wide_group(Rig& rig) {
  rig.launch(rig.queue, rig.kernel("kernel void k(global int* p) { *p = 1; }"), {rig.buffer(4)}, 64);
  clFinish(rig.queue);
}

const std::map<std::string, void (*)(Rig&)> kClients = {
    {"good", [](Rig& rig) { run_random_program(rig, 1, 2000); }},
    {"races", show_races},
    {"leak", [](Rig& rig) { clCreateBuffer(rig.context, 0, 3 * kMiB, nullptr, nullptr); }},
    {"allocate", [](Rig& rig) { rig.buffer(16); }},
    {"release-twice", release_twice},
    {"crash", [](Rig& rig) { rig.read(rig.buffer_of({1}), 1), std::abort(); }},
    {"release-twice-and-crash", [](Rig& rig) { release_twice(rig), std::abort(); }},
    {"count-findings", [](Rig& rig) { release_twice(rig), std::printf("%d\n", int(rig.mock->findings())); }},
    {"deadlock", wait_for_unset_event},
    {"deadlock-in-thread", [](Rig& rig) { std::thread(wait_for_unset_event, std::ref(rig)).join(); }},
    {"wait-unflushed",
     [](Rig& rig) { rig.marker(rig.queue, {unflushed_marker(rig)}), ok(clFinish(rig.queue)); }},
    {"poll-unflushed",
     [](Rig& rig) {
       for (cl_event event = unflushed_marker(rig); status_of(event) > 0;) continue;
     }},
    {"err-in-a-fork", err_in_a_fork},
    {"err-and-wait", err_and_wait},
    {"short", [](Rig& rig) { run_random_program(rig, 1, 100); }},
    {"fork", work_in_a_fork},
    {"arm-and-quit", [](Rig& rig) { rig.arm("bit-flip"), _exit(0); }},
    {"bad-svm-free", [](Rig& rig) { clSVMFree(rig.context, &rig); }},
    {"build", [](Rig& rig) { rig.kernel("kernel void k() {}"); }},
    {"wide-group", launch_wide_group},
    {"kernel-at-exit", finish_kernel_at_exit},
};

}  // namespace
}  // namespace accord::mock::test

int main(int, char** argv) {
  try {
    accord::mock::test::Rig rig;
    accord::mock::test::kClients.at(argv[1])(rig);
  } catch (const std::exception& error) {
    std::printf("%s\n", error.what());
    return 1;
  }
}
