// Mistakes that a library's pool, staging or polling would hide, were it not for its annotations.
#include <memory>

#include "twins.hpp"
// After the OpenCL header.
#include <accord/annotations.h>

namespace accord::mock::test {
namespace {

const accord_annotations& annotations_of(const Rig& rig) { return *accord_annotations_find(rig.platform); }

void own_wait(Rig& rig, cl_command_queue queue) {
  annotations_of(rig).begin_own_waits();
  ok(clFinish(queue));
  annotations_of(rig).end_own_waits();
}

// A buffer of 1 KiB that has been handed out, filled and taken back.
cl_mem recycled(Rig& rig, cl_command_queue queue) {
  cl_mem memory = rig.buffer(1024);
  annotations_of(rig).hand_out(memory, 0, 1024);
  rig.fill(queue, memory, 1, 256);
  annotations_of(rig).take_back(memory, 0);
  return memory;
}

template <bool WholeContext>
void race_behind_own_wait(Rig& rig) {
  cl_mem memory = rig.buffer(4);
  cl_command_queue other = rig.new_queue();
  annotations_of(rig).name_queue(other, "panels");
  rig.fill(other, memory, 1, 1);
  own_wait(rig, other);
  if (mended) annotations_of(rig).caller_waited(WholeContext ? static_cast<void*>(rig.context) : other);
  rig.read(memory, 1);
}

void source_changed_behind_own_wait(Rig& rig) {
  cl_uint* host = rig.pinned(4);
  rig.upload(rig.queue, rig.buffer(4), host, 1);
  own_wait(rig, rig.queue);
  if (mended) annotations_of(rig).caller_waited(rig.queue);
  *host = 1;
}

void recycled_too_early(Rig& rig) {
  cl_command_queue other = rig.new_queue();
  cl_mem memory = recycled(rig, other);
  if (mended) own_wait(rig, other);
  annotations_of(rig).hand_out(memory, 0, 1000);
  rig.fill(rig.queue, memory, 2, 1);
}

void recycled_bytes_read(Rig& rig) {
  cl_mem memory = recycled(rig, rig.queue);
  own_wait(rig, rig.queue);
  annotations_of(rig).hand_out(memory, 0, 1000);
  expect_line(__LINE__ - 1);
  if (mended) rig.fill(rig.queue, memory, kNew, 1);
  if (rig.read(memory, 1)[0] != kNew) std::abort();
}

void kernel_past_piece(Rig& rig) {
  cl_mem memory = recycled(rig, rig.queue);
  own_wait(rig, rig.queue);
  annotations_of(rig).hand_out(memory, 0, mended ? 256 : 248);
  rig.launch(rig.queue, rig.kernel("kernel void k(global uint* p) { p[get_global_id(0)] = 1; }"), {memory},
             64);
}

void transfer_across_pieces(Rig& rig) {
  cl_mem memory = rig.buffer(1024);
  for (size_t offset : {256, 512}) annotations_of(rig).hand_out(memory, offset, 256);
  rig.fill(rig.queue, memory, 1, mended ? 64 : 65, {}, 64);
}

void piece_used_after_free(Rig& rig) {
  cl_mem memory = rig.buffer(1024);
  for (size_t offset : {0, 512}) annotations_of(rig).hand_out(memory, offset, 512);
  annotations_of(rig).take_back(memory, mended ? 0 : 512);
  expect_line(__LINE__ - 1);
  rig.fill(rig.queue, memory, 1, 1, {}, 128);
}

// The pool's buffer and the library's event are never released, and that is their own business.
void piece_leaked(Rig& rig) {
  cl_mem memory = clCreateBuffer(rig.context, 0, 1024, nullptr, nullptr);
  annotations_of(rig).own(clCreateUserEvent(rig.context, nullptr));
  annotations_of(rig).hand_out(memory, 0, 100);
  expect_line(__LINE__ - 1);
  if (mended) annotations_of(rig).take_back(memory, 0);
}

void race_through_staging(Rig& rig) {
  static cl_uint host;
  cl_command_queue other = mended ? rig.queue : rig.new_queue();
  rig.download(other, rig.buffer_of({1}), &host, 1);
  own_wait(rig, rig.queue);
  annotations_of(rig).stage(&host, 4);
  const auto copy = std::make_unique<cl_uint>(host);
  rig.upload(rig.queue, rig.buffer(4), copy.get(), 1);
  // The source is free on return, and the copy once the library knows so.
  if (mended) host = 7;
  own_wait(rig, rig.queue);
}

// The kernel has run before anything is in doubt, so only the annotation can tell what it touched.
void narrowed_launch(Rig& rig) {
  cl_mem memory = rig.buffer_of(Words(64));
  annotations_of(rig).narrow_launch(memory, 0, 16);
  rig.launch(rig.queue, rig.kernel("kernel void k(global uint* p) { p[get_global_id(0)] = 1; }"), {memory},
             4);
  own_wait(rig, rig.queue);
  rig.fill(rig.new_queue(), memory, 2, 1, {}, mended ? 4 : 3);
}

void taken_back_twice(Rig& rig) {
  cl_mem memory = recycled(rig, rig.queue);
  if (!mended) annotations_of(rig).take_back(memory, 0);
}

}  // namespace

Cases annotated_cases() {
  return {{"race-behind-own-wait", race_behind_own_wait<false>},
          {"race-behind-own-waits-of-context", race_behind_own_wait<true>},
          {"source-changed-behind-own-wait", source_changed_behind_own_wait},
          {"recycled-too-early", recycled_too_early},
          {"recycled-bytes-read", recycled_bytes_read},
          {"kernel-past-piece", kernel_past_piece},
          {"transfer-across-pieces", transfer_across_pieces},
          {"piece-used-after-free", piece_used_after_free},
          {"piece-leaked", piece_leaked},
          {"race-through-staging", race_through_staging},
          {"narrowed-launch", narrowed_launch},
          {"taken-back-twice", taken_back_twice}};
}

}  // namespace accord::mock::test
