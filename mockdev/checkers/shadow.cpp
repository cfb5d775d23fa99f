#include "checkers/shadow.hpp"

#include <algorithm>

namespace accord::mock {
namespace {

// Beyond each of these limits races are missed, which is better than time or memory without bound.
// A later kernel does not stand for an earlier one, since they may touch different parts of a buffer.
constexpr int kKernelsKeptPerChain = 8;
constexpr std::size_t kMaxAccessesPerByte = 256;
constexpr std::size_t kMaxConflicts = 256;
constexpr std::size_t kMaxSegments = 1 << 17;

void add_joined(std::vector<PastAccess>& list, PastAccess access) {
  for (auto known = list.rbegin(); known != list.rend() && known - list.rbegin() < 64; ++known) {
    if (known->operation != access.operation || known->write != access.write || known->end != access.start)
      continue;
    known->end = access.end;
    return;
  }
  if (list.size() < kMaxConflicts) list.push_back(std::move(access));
}

template <class List>
void append_bounded(List& list, const typename List::value_type& item) {
  if (list.size() == kMaxAccessesPerByte) list.erase(list.begin());
  list.push_back(item);
}

template <class List, class Predicate>
void erase_where(List& list, const Predicate& unwanted) {
  list.erase(std::remove_if(list.begin(), list.end(), unwanted), list.end());
}

}  // namespace

// change(part, entries) edits the entries of each part of the range.
template <class Change>
void Shadow::rewrite(Map& map, Span range, bool gaps_too, const Change& change) {
  const auto segments = overlapping(map, range);
  if (segments.empty() && !gaps_too) return;
  if (!segments.empty() && segments.front().first == range) {
    change(range, segments.front().second);
    if (segments.front().second.empty()) map.erase(segments.begin());
    return;
  }
  std::vector<std::pair<Span, Entries>> parts;
  const std::byte* at = range.lower();
  for (const auto& [segment, entries] : segments) {
    if (gaps_too && at < segment.lower()) parts.emplace_back(Span(at, segment.lower()), Entries());
    at = parts.emplace_back(segment & range, entries).first.upper();
  }
  if (gaps_too && at < range.upper()) parts.emplace_back(Span(at, range.upper()), Entries());
  if (!segments.empty()) map.erase(range);
  for (auto& [part, entries] : parts) {
    change(part, entries);
    map.insert({part, std::move(entries)});
  }
}

// Lists the conflicts, and drops the entries for which the new one stands from now on.
void Shadow::compare(Entries& entries, const Entry& entry, Span range,
                     std::vector<PastAccess>& conflicts) const {
  const Point& point = entry.operation->point;
  int kernels = 0;
  for (Entry& past : boost::make_iterator_range(entries.rbegin(), entries.rend())) {
    const Stamp& stamp = past.operation->point.stamp;
    if (!order_.before(stamp, point)) {
      if (!past.write && !entry.write) continue;
      add_joined(conflicts, past.in(range));
      // Enough has been said about these two, and each later access would meet them all again.
      if (conflicts.size() == kMaxConflicts && past.exact && entry.exact) past.operation.reset();
      continue;
    }
    // Whatever races with the earlier access also races with one that covers it and comes after it.
    const bool covered = entry.exact && (entry.write || !past.write);
    const bool crowded = !past.exact && stamp.chain == point.stamp.chain && ++kernels >= kKernelsKeptPerChain;
    if (covered || crowded || order_.seen(stamp)) past.operation.reset();
  }
  erase_where(entries, [](const Entry& past) { return !past.operation; });
}

// Returns the address of the first conflict, or the end of the range.
const std::byte* Shadow::compare_with_writes(const Entry& entry, Span range,
                                             std::vector<PastAccess>& conflicts) const {
  const std::byte* first = range.upper();
  for (const auto& [segment, writes] : overlapping(writes_, range)) {
    for (const Entry& past : writes) {
      if (order_.before(past.operation->point.stamp, entry.operation->point)) continue;
      first = std::min(first, (segment & range).lower());
      add_joined(conflicts, past.in(segment & range));
      if (conflicts.size() == kMaxConflicts) return first;
    }
  }
  return first;
}

void Shadow::add_write(const Entry& entry, Span range, std::vector<PastAccess>& conflicts) {
  rewrite(others_, range, false, [&](Span part, Entries& entries) {
    compare(entries, entry, part, conflicts);
    for (Entry& past : entries) past.follows_writes = false;
  });
  rewrite(writes_, range, true, [&](Span part, Entries& entries) {
    compare(entries, entry, part, conflicts);
    append_bounded(entries, entry);
  });
}

void Shadow::add_other(Entry entry, Span range, std::vector<PastAccess>& conflicts) {
  const auto vouches = [&](const Entry& past) {
    return past.follows_writes && order_.before(past.operation->point.stamp, entry.operation->point);
  };
  std::vector<Span> doubtful;
  entry.follows_writes = true;
  rewrite(others_, range, true, [&](Span part, Entries& entries) {
    const bool vouched = std::any_of(entries.begin(), entries.end(), vouches);
    compare(entries, entry, part, conflicts);
    const std::byte* conflict = vouched ? part.upper() : compare_with_writes(entry, part, conflicts);
    if (conflict != part.upper()) doubtful.emplace_back(conflict, part.upper());
    append_bounded(entries, entry);
  });
  for (const Span& part : doubtful) {
    rewrite(others_, part, false, [](Span, Entries& entries) { entries.back().follows_writes = false; });
  }
}

void Shadow::add(const CommandSummaryPtr& operation, const Access& access,
                 std::vector<PastAccess>& conflicts) {
  const Span range = span_of(access.data, access.size);
  const Entry entry{operation, access.write, access.exact, access.by_pointer, false};
  if (access.staged) {
    compare_with_writes(entry, range, conflicts);
    for (const auto& [segment, others] : overlapping(others_, range)) {
      Entries copy = others;
      compare(copy, entry, segment & range, conflicts);
    }
    return;
  }
  if (writes_.iterative_size() + others_.iterative_size() >= sweep_at_) drop_old_segments();
  if (access.write && access.exact) {
    add_write(entry, range, conflicts);
  } else {
    add_other(entry, range, conflicts);
  }
}

void Shadow::drop_old_segments() {
  const auto size = [this] { return writes_.iterative_size() + others_.iterative_size(); };
  const auto drop = [&](std::size_t down_to, const auto& old) {
    for (Map* map : {&others_, &writes_}) {
      for (auto next = map->begin(); next != map->end() && size() > down_to;) {
        const auto segment = next++;
        if (std::all_of(segment->second.begin(), segment->second.end(), old)) map->erase(segment);
      }
    }
  };
  drop(0, [this](const Entry& past) { return order_.seen(past.operation->point.stamp); });
  drop(kMaxSegments, [](const Entry& past) { return past.operation->applied; });
  sweep_at_ = std::max<std::size_t>(1024, size() + size() / 2);
}

std::optional<PastAccess> Shadow::find_pending(Span range,
                                               const std::function<bool(const PastAccess&)>& wanted) const {
  for (const Map* map : {&writes_, &others_}) {
    for (const auto& [segment, entries] : overlapping(*map, range)) {
      for (const Entry& past : entries) {
        if (order_.known(past.operation->point.stamp)) continue;
        if (PastAccess found = past.in(segment & range); wanted(found)) return found;
      }
    }
  }
  return std::nullopt;
}

bool Shadow::is_pending(Span range) const {
  return find_pending(range, [](const PastAccess&) { return true; }).has_value();
}

void Shadow::forget(Span range) {
  writes_.erase(range);
  others_.erase(range);
}

void Shadow::forget_known(Span range) {
  for (Map* map : {&writes_, &others_}) {
    rewrite(*map, range, false, [this](Span, Entries& entries) {
      erase_where(entries, [this](const Entry& past) { return order_.known(past.operation->point.stamp); });
    });
  }
}

}  // namespace accord::mock
