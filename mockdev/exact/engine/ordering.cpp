#include "exact/engine/ordering.hpp"

#include <algorithm>
#include <stdexcept>

namespace accord::mock::exact {
namespace {

constexpr unsigned kWholeGroup = 0xFFFF;

std::uint64_t releaser(std::size_t group, unsigned item) { return group << 16 | item; }

}  // namespace

std::uint32_t Ordering::tick() {
  if (clock_ == UINT32_MAX) throw std::overflow_error("a launch has too many work-groups and barriers");
  return ++clock_;
}

void Ordering::start_group() {
  group_start_ = last_barrier_ = tick();
  group_starts_.push_back(group_start_);
  if (releases_.empty()) {
    last_synchronisation_ = 0;
    return;
  }
  for (ItemClocks& item : items_) item.acquired.clear();
  group_acquired_.clear();
}

void Ordering::pass_barrier() {
  last_barrier_ = tick();
  if (releases_.empty()) {
    last_synchronisation_ = 0;
    return;
  }
  for (ItemClocks& item : items_) {
    for (const auto& [address, time] : item.acquired)
      group_acquired_[address] = std::max(group_acquired_[address], time);
    item.acquired.clear();
  }
}

void Ordering::sync_warp(unsigned first, std::uint64_t lanes) {
  last_synchronisation_ = tick();
  std::vector<std::uint32_t> joined(warp_size_);
  const auto each_lane = [&](const auto& visit) {
    for (unsigned lane = 0; lane < warp_size_; ++lane) {
      if ((lanes >> lane & 1) != 0) visit(lane, items_[first + lane].synced);
    }
  };
  each_lane([&](unsigned lane, const std::vector<std::uint32_t>& known) {
    std::transform(known.begin(), known.end(), joined.begin(), joined.begin(), std::ranges::max);
    joined[lane] = clock_;
  });
  each_lane([&](unsigned, std::vector<std::uint32_t>& known) { known = joined; });
}

void Ordering::fence() {
  items_[item_].fenced = tick();
  releasing_ = true;
}

void Ordering::synchronise_through(const void* address, bool writes) {
  const auto release = [&](unsigned who, std::uint32_t covers_before) {
    if (covers_before <= group_start_) return;
    std::vector<Release>& known = releases_[releaser(group_starts_.size() - 1, who)];
    // The first atomic writes after a fence are the signal. The rest are sums, and would only cost memory.
    constexpr std::size_t kSignalsPerFence = 4;
    if (known.size() >= kSignalsPerFence && known.end()[-kSignalsPerFence].covers_before == covers_before)
      return;
    if (!known.empty() && known.back().address == address && known.back().covers_before == covers_before)
      return;
    known.push_back({address, covers_before, tick()});
    signals_.insert(address);
    last_synchronisation_ = clock_;
  };
  if (writes) {
    release(item_, items_[item_].fenced);
    // A fence just before or after a barrier publishes the whole group's writes.
    if (items_[item_].fenced > group_start_) release(kWholeGroup, last_barrier_);
  }
  if (signals_.contains(address)) items_[item_].acquired[address] = clock_;
}

std::size_t Ordering::group_of(Mark mark) const {
  return std::upper_bound(group_starts_.begin(), group_starts_.end(), mark.time) - group_starts_.begin() - 1;
}

bool Ordering::ordered_otherwise(Mark mark) const {
  const ItemClocks& mine = items_[item_];
  if (mark.time >= group_start_ && mark.item / warp_size_ == item_ / warp_size_ && !mine.synced.empty() &&
      mark.time < mine.synced[mark.item % warp_size_]) {
    return true;
  }
  if (mine.acquired.empty() && group_acquired_.empty()) return false;
  const auto acquired = [](const Times& times, const Release& release) {
    const auto found = times.find(release.address);
    return found != times.end() && found->second >= release.at;
  };
  for (const unsigned who : {unsigned{mark.item}, kWholeGroup}) {
    const auto found = releases_.find(releaser(group_of(mark), who));
    if (found == releases_.end()) continue;
    for (auto r = found->second.rbegin(); r != found->second.rend() && mark.time < r->covers_before; ++r) {
      if (acquired(mine.acquired, *r) || acquired(group_acquired_, *r)) return true;
    }
  }
  return false;
}

}  // namespace accord::mock::exact
