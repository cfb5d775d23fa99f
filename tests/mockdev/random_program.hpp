// A seeded program on several queues. Each command waits for the last one that touched its memory, so the
// result must be that of running them in turn.
#pragma once

#include <algorithm>
#include <array>
#include <random>

#include "rig.hpp"

namespace accord::mock::test {

struct RandomOutcome {
  std::vector<Words> got, expected;
};

inline RandomOutcome run_random_program(Rig& rig, unsigned seed, int steps) {
  constexpr size_t kWords = 32;
  std::mt19937 random(seed);
  const auto below = [&random](size_t limit) { return random() % limit; };
  const auto offered = info<cl_ulong>(clGetDeviceInfo, rig.device, CL_DEVICE_QUEUE_PROPERTIES);
  const std::array<cl_command_queue, 3> queues = {rig.new_queue(), rig.new_queue(), rig.new_queue(offered)};
  constexpr size_t kCount = 4;
  // The first half of each list is about the buffers, and the second about as many host arrays.
  RandomOutcome outcome{std::vector<Words>(2 * kCount), {}};
  for (size_t i = 0; i < 2 * kCount; ++i) outcome.got[i] = counting(kWords, 100 * i);
  outcome.expected = outcome.got;
  std::array<cl_mem, kCount> buffers{};
  for (size_t i = 0; i < kCount; ++i) buffers[i] = rig.buffer_of(outcome.got[i]);
  std::array<cl_event, 2 * kCount> last{};
  last.fill(rig.marker(queues[0]));

  for (int step = 0; step < steps; ++step) {
    cl_command_queue on = queues.at(below(queues.size()));
    const size_t a = below(kCount), at = below(kWords), size = 1 + below(kWords - at), kind = below(6);
    const size_t b = kind == 0 ? (a + 1 + below(kCount - 1)) % kCount : kCount + below(kCount);
    const Events after = {last[a], last[b]};
    cl_uint* host = outcome.got[b].data() + at;
    cl_uint* model_a = outcome.expected[a].data() + at;
    cl_uint* model_b = outcome.expected[b].data() + at;
    if (kind == 0) last[a] = last[b] = rig.copy(on, buffers[a], buffers[b], size, after, at);
    if (kind == 1) last[a] = last[b] = rig.download(on, buffers[a], host, size, after, at);
    if (kind <= 1) std::copy_n(model_a, size, model_b);
    if (kind == 2) last[a] = last[b] = rig.upload(on, buffers[a], host, size, after, at);
    if (kind == 2) std::copy_n(model_b, size, model_a);
    if (kind == 3) last[a] = rig.fill(on, buffers[a], step, size, after, at);
    if (kind == 3) std::fill_n(model_a, size, step);
    if (kind == 4) last[a] = below(2) == 0 ? rig.marker(on, after) : rig.barrier(on, after);
    if (kind == 5 && below(4) == 0) ok(clWaitForEvents(1, &last[a]));
    if (kind == 5) status_of(last[b]);
  }
  for (cl_command_queue queue : queues) ok(clFinish(queue));
  for (size_t i = 0; i < kCount; ++i) outcome.got[i] = rig.read(buffers[i], kWords);
  return outcome;
}

}  // namespace accord::mock::test
