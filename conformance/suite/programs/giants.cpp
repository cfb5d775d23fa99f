#include "programs/giants.hpp"

namespace accord::check {
namespace {

// Room for a giant to move in, and the length of the ends that are read.
constexpr std::size_t kMargin = 16 * kKiB;

enum class Meeting { same_stream, stream_wait, event_sync, next_door };

// How a giant's ends lie. Backends treat whole pages, and a few bytes more than those, in ways of their own.
enum class Ends { whole_pages, few_bytes_more, odd };

Step draw_giant(Drafter& drafter, Op op, std::size_t size, Ends ends, HostKind host) {
  Random& random = drafter.random;
  Step giant = drafter.draw_plain(op, host);
  // A kernel's operands are near the start, and have to stay numbers.
  if (drafter.has_kernels()) ends = Ends::whole_pages, giant.value = 0;
  size += ends == Ends::odd ? random.below(kMargin)
                            : kSmall * random.below(4) + (ends == Ends::few_bytes_more ? 3 : 0);
  for (Step::Place& place : giant.operands) {
    const std::size_t offset =
        ends == Ends::odd ? kMargin / 2 + random.below(kMargin / 2) : kSmall * random.between(1, 4);
    place = {place.buffer, drafter.has_kernels() ? 0 : offset, size};
  }
  if (ends == Ends::odd) giant.operands[0].offset |= 1;
  if (op == Op::copy) giant.operands[1].buffer = (giant.operands[0].buffer + 1) % kKernelBuffers;
  return giant;
}

void read_ends(Drafter& drafter, Step::Place target, const Step& like) {
  drafter.download({target.buffer, target.offset - std::min(target.offset, kMargin), 2 * kMargin}, like);
  drafter.download({target.buffer, target.end() - kMargin, 2 * kMargin}, like);
}

// The host takes the end of the source back as soon as it may.
void add_early_reuse(Drafter& drafter, std::size_t size, Ends ends, HostKind host) {
  Step upload = draw_giant(drafter, Op::upload, size, ends, host);
  upload.holds = 2;
  drafter.add(upload);
  const Step::Place source = upload.operands[1];
  drafter.refresh({source.buffer, source.end() - kMargin, kMargin}, {.wait = WaitKind::event_sync});
  read_ends(drafter, upload.operands[0], upload);
}

// With no filler, it is the only new work that a wait could know of. Returns another stream, and the end of
// its result.
Step add_lone_kernel(Drafter& drafter, Op op) {
  const Step kernel = drafter.draw_slow(op, 100);
  const Step::Place result = kernel.operands[0];
  drafter.refresh(result, kernel);
  drafter.prepare(kernel);
  for (const Op idle : {Op::record, Op::event_sync, Op::device_sync, Op::stream_sync})
    drafter.add({.op = idle, .stream = kernel.stream});
  for (int launch = 0; launch < 9; ++launch) drafter.add(kernel);
  const std::size_t tail = std::min(result.size, kMargin);
  return {.stream = 1 - kernel.stream, .operands = {{{result.buffer, result.end() - tail, tail}}}};
}

// Behind each kind of wait, and behind each call that by a recommendation waits of itself.
void add_lone_kernels(Drafter& drafter, Op op) {
  for (int wait = 0; wait < kWaitKinds; ++wait) {
    Step look = add_lone_kernel(drafter, op);
    look.wait = static_cast<WaitKind>(wait);
    drafter.download(look.operands[0], look);
  }
  for (const Op call : {Op::sync_download, Op::sync_upload, Op::sync_memset}) {
    if (!drafter.program.recommended || !drafter.offers(call)) continue;
    Step later = drafter.draw_plain(call);
    const Step look = add_lone_kernel(drafter, op);
    drafter.aim(later, call == Op::sync_download ? 1 : 0, look.operands[0]);
    drafter.add(later);
    drafter.add({.op = Op::device_sync});
    drafter.download(look.operands[0], look);
  }
}

// A small step, and the operands through which the two meet.
std::optional<std::pair<Step, std::pair<int, int>>> draw_partner(Drafter& drafter, Op giant,
                                                                 bool both_write) {
  Random& random = drafter.random;
  for (int tries = 0; tries < 100; ++tries) {
    const Op op = random.among(drafter.commands());
    const auto points = Drafter::meeting_points(
        giant, op,
        both_write ? Overlap::write_after_write : static_cast<Overlap>(random.between(0, kOverlaps - 1)));
    if (!points.empty() && operation(op).is_kernel() == drafter.has_kernels())
      return std::pair(drafter.draw_slow(op, 800), random.among(points));
  }
  return std::nullopt;
}

void add_case(Drafter& drafter, Op op, std::size_t size, Meeting meeting, bool giant_first) {
  Random& random = drafter.random;
  Step giant = draw_giant(drafter, op, size, static_cast<Ends>(std::min(static_cast<int>(meeting), 2)),
                          random.chance(70) ? HostKind::pinned : HostKind::pageable);
  const auto drawn = draw_partner(drafter, op, meeting == Meeting::next_door);
  if (!drawn) return;
  const Step::Place range = giant.operands[drawn->second.first];
  const std::size_t width = random.among<std::size_t>({8, 200, 3000});
  // The second engine of a backend gets the second half.
  std::vector<Step> small(drafter.has_kernels() ? 1 : 2, drawn->first);
  for (std::size_t end = 0; end < small.size(); ++end) {
    const std::size_t inside = end == 0 ? range.offset : range.end() - width;
    const std::size_t outside = end == 0 ? range.offset - width : range.end();
    for (Step::Place& place : small[end].operands)
      place.offset += end * kMargin * (drafter.has_kernels() ? 0 : 1);
    drafter.aim(small[end], drawn->second.second,
                {range.buffer, meeting == Meeting::next_door ? outside : inside, width});
    small[end].stream = meeting == Meeting::same_stream ? giant.stream : 1 - giant.stream;
    small[end].wait = giant.wait =
        meeting == Meeting::event_sync ? WaitKind::event_sync : WaitKind::stream_wait;
    for (std::size_t i = 0; i < operation(small[end].op).operands.size() && !small[end].work; ++i)
      drafter.refresh(small[end].operands[i], {});
    drafter.prepare(small[end]);
  }
  drafter.add({.op = Op::device_sync});
  // The hold has to outlast a giant that does not wait for it.
  (giant_first ? giant : small[0]).holds = meeting == Meeting::next_door ? 0
                                           : giant_first                 ? random.between(0, 1)
                                                         : 2 + static_cast<int>(size / (2 * kMiB));
  if (giant_first) drafter.add(giant);
  for (const Step& step : small) drafter.add(step);
  if (!giant_first) drafter.add(giant);
  for (const Step& step : small) drafter.download(step.operands[0], giant);
  const Step::Place target = giant.operands[0];
  if (random.chance(20)) drafter.download(target, giant);
  read_ends(drafter, target, giant);
  drafter.add({.op = Op::device_sync});
}

}  // namespace

Program draw_giants(Drafter drafter, std::size_t size) {
  drafter.streams = 2;
  drafter.add_plain_buffers(size + 4 * kMargin);
  drafter.make_objects();
  drafter.fill_buffers();
  for (const Op op : drafter.commands()) {
    if (operation(op).is_kernel()) {
      add_lone_kernels(drafter, op);
      continue;
    }
    for (const Meeting meeting : {Meeting::same_stream, Meeting::stream_wait, Meeting::event_sync}) {
      add_case(drafter, op, size, meeting, true);
      if (meeting != Meeting::event_sync) add_case(drafter, op, size, meeting, false);
    }
    if (!drafter.has_kernels()) add_case(drafter, op, size, Meeting::next_door, true);
  }
  for (const Ends ends : {Ends::whole_pages, Ends::odd}) {
    if (drafter.has_kernels()) break;
    for (const HostKind host : kHostKinds) add_early_reuse(drafter, size, ends, host);
    // Within one allocation.
    Step copy = draw_giant(drafter, Op::copy, size / 2 - 3 * kMargin, ends, HostKind::pinned);
    copy.operands[1].buffer = copy.operands[0].buffer;
    copy.operands[ends == Ends::odd ? 0 : 1].offset += size / 2;
    drafter.add(copy);
    read_ends(drafter, copy.operands[0], copy);
    // And between ranges that touch, up and down.
    for (const int upper : {0, 1}) {
      copy.operands[1 - upper].offset = ends == Ends::odd ? kMargin + 1 : kMargin;
      copy.operands[upper].offset = copy.operands[1 - upper].end();
      drafter.refresh({copy.operands[0].buffer, copy.operands[upper].offset - kMargin, 2 * kMargin}, copy);
      drafter.add(copy);
      read_ends(drafter, copy.operands[0], copy);
    }
  }
  // A stream that is made after a call with no stream has to see its result too.
  for (const Op op : {Op::sync_upload, Op::sync_memset}) {
    if (!drafter.offers(op) || drafter.has_kernels()) continue;
    const Step giant = draw_giant(drafter, op, size, Ends::whole_pages, HostKind::pinned);
    drafter.add({.op = Op::destroy_stream, .stream = 1});
    drafter.add(giant);
    drafter.download({giant.operands[0].buffer, giant.operands[0].end() - kMargin, kMargin}, {.stream = 1});
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
