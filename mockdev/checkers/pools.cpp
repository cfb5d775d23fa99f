#include "checkers/pools.hpp"

#include <algorithm>

namespace accord::mock {
namespace {

// Behind the last piece lies poison, as behind a buffer of its own, so that a kernel's overrun shows.
void move_extent(Storage& storage, const StorageHistory& history, const Shadow& shadow) {
  if (storage.kind != Storage::Kind::device) return;
  const std::byte* end = history.handed_out.rbegin()->upper();
  const std::size_t extent = end - storage.data;
  storage.extent = shadow.is_pending(span_of(end, Pages::kGuard)) ? storage.size : extent;
  if (storage.extent == extent) storage.pages->poison_as_new(storage.data + extent, Pages::kGuard);
}

}  // namespace

void hand_out_piece(Storage& storage, Span range, Shadow& shadow, const char* call) {
  StorageHistory& history = history_of(storage);
  const bool reused = !history.pieces.empty() || storage.initialised || !history.written.empty();
  const std::size_t offset = range.lower() - storage.data;
  history.pieces.set({range, std::make_shared<Piece>(
                                 Piece{range, storage.name(offset, size_of(range)), call, current_site()})});
  history.handed_out.add(range);
  if (std::exchange(storage.initialised, false)) {
    history.written.add(span_of(storage.data, storage.size));
    history.defined.add({0, storage.size});
  }
  history.written.subtract(range);
  // What is still pending stays, and races with the new owner unless the two are ordered.
  shadow.forget_known(range);
  if (!shadow.is_pending(range)) history.defined.remove({offset, offset + size_of(range)});
  if (reused && storage.pages && !shadow.is_pending(range))
    storage.pages->poison_as_new(storage.data + offset, size_of(range));
  move_extent(storage, history, shadow);
}

void take_back_piece(const Storage& storage, const std::byte* start, std::uint64_t last_command,
                     const char* call) {
  StorageHistory& history = history_of(storage);
  Piece* piece = history.piece_at(start);
  if (piece == nullptr) return;
  piece->free_call = call;
  piece->last_command_before_free = last_command;
  piece->free_site = current_site();
  history.handed_out.subtract(piece->range);
}

void check_pieces(Journal& journal, const Command& command) {
  const CommandSummary& operation = summary_of(command);
  // A pool of pinned memory maps and unmaps its whole buffer.
  if (operation.muted || command.maps || command.unmaps != 0) return;
  for (const Access& access : command.accesses) {
    const StorageHistory* history = history_or_null(access.storage);
    if (history == nullptr || history->pieces.empty() || access.size == 0) continue;
    const Span range = span_of(access.data, access.size);
    const Piece* piece = history->piece_at(access.data);
    const bool live = piece != nullptr && piece->free_site == nullptr;
    const bool inside = access.exact ? live && boost::icl::contains(piece->range, range)
                                     : !overlapping(history->handed_out, range).empty();
    if (inside) continue;
    const bool freed = piece != nullptr && !live;
    std::vector<Finding::Step> steps = {operation.step("use")};
    if (freed) steps.push_back({"free", "by the host", piece->free_call, piece->free_site->frames()});
    Finding finding = finding_about(freed ? "USE-AFTER-RELEASE" : "POOL-OVERRUN", history, range.lower(),
                                    range.upper(), std::move(steps));
    finding.cure = freed ? "Their pool has taken them back. Free them after their last use."
                         : "They do not lie within one piece that their pool has handed out.";
    journal.report(finding);
  }
}

}  // namespace accord::mock
