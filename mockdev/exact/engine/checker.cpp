#include "exact/engine/checker.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace accord::mock::exact {
namespace {

// With cells of four bytes, 1 GiB of them.
constexpr std::size_t kMaxPagesWithCells = 32768;
// Beyond it, a site's further reads of unwritten bytes count as its last.
constexpr std::size_t kMaxOrigins = 1 << 18;

}  // namespace

Checker::Checker(const Module& module, const Launch& launch)
    : regions(module, launch),
      ordering(launch.grid.local[0] * launch.grid.local[1] * launch.grid.local[2], launch.warp_size),
      defects(module.description, launch.grid, ordering),
      sites_(module.description.sites),
      launch_(launch),
      in_step_(module.description.in_step),
      undoable_(launch.budget != UINT64_MAX || (launch.warps_may_move_in_step && !in_step_)),
      left_(std::min<std::uint64_t>(launch.budget, INT64_MAX / 2)),
      granted_(left_) {}

void Checker::stop_if_safe() {
  if (!strayed_) throw OverBudget();
  left_ += INT64_MAX / 2;
  granted_ += INT64_MAX / 2;
}

void Checker::start_group() {
  ordering.start_group();
  for (Area& area : regions.areas()) {
    if (area.local) area.renew(launch_.poison);
  }
}

Result Checker::conclude(bool finished) {
  Result result{finished,           forgetful_, strayed_, static_cast<std::uint64_t>(granted_ - left_),
                defects.distinct(), {},         {}};
  for (Area& area : regions.areas()) {
    if (area.extent.owner == nullptr) continue;
    if (finished) {
      result.touched.push_back(area.conclude());
    } else {
      area.restore();
    }
  }
  return result;
}

// Null if there is nothing more to check. `data` is then private memory, or stands for bytes that do not
// exist.
const Region* Checker::locate(Reach reach, unsigned size, bool writes, std::byte*& data) {
  spend(1 + size / 16);
  data = reach.address;
  if (reach.region == kPrivateRegion) return nullptr;
  const Region* region = &regions.numbered(reach.region);
  if (region->area == nullptr) {
    if (data >= stack.data() && data < stack.data() + stack.size()) return nullptr;
    if (const Region* found = regions.follow(reach.region, data)) region = found;
  }
  const std::size_t at = reinterpret_cast<std::uintptr_t>(data) - region->start;
  const bool inside = at < region->size && region->size - at >= size;
  if (inside && !(writes && region->view.read_only)) return region;
  defects.add(inside ? Defect::Kind::read_only : Defect::Kind::outside, *region, data, size,
              {ordering.now(reach.site)});
  if (inside && region->view.extent.owner != nullptr) return region;
  strayed_ = true;
  nowhere_.fill(launch_.poison);
  // The lanes of a vector that are inside are still good to read.
  if (at < region->size) std::copy_n(data, std::min<std::size_t>(size, region->size - at), nowhere_.begin());
  data = nowhere_.data();
  return nullptr;
}

// visit(page, start in the page, size, start in the access, whether any byte is unwritten)
template <class Visit>
void Checker::each_page(const Region& region, Reach reach, unsigned size, bool writes, const Visit& visit) {
  Area& area = *region.area;
  const std::size_t offset = reach.address - area.extent.data;
  for (unsigned done = 0; done < size;) {
    const std::size_t number = (offset + done) / kPage, start = (offset + done) % kPage;
    ShadowPage* page = area.page_table()[number];
    if (page == nullptr) {
      page = &area.make_page(number);
      left_ -= kPageCost;
    }
    if (writes && !std::exchange(page->dirty, true) && undoable_) area.save(number, *page);
    const unsigned part = std::min<std::size_t>(size - done, kPage - start);
    std::uint8_t present = 0;
    for (unsigned i = 0; i < part; ++i) present |= page->flags[start + i];
    if ((present & kVacant) != 0)
      defects.add(Defect::Kind::vacant, region, reach.address + done, part, {ordering.now(reach.site)});
    visit(*page, start, part, done, (present & kUnwritten) != 0);
    done += part;
  }
}

Defect::Kind Checker::kind_of_race(Mark past, Mark now) const {
  if (!launch_.warps_may_move_in_step || !ordering.in_own_warp(past)) return Defect::Kind::race;
  if (!in_step_) throw OutOfStep();
  return past.time == now.time && past.site == now.site ? Defect::Kind::race : Defect::Kind::in_step;
}

// `value` is what a plain write is about to store there.
void Checker::check_races(const Region& region, Reach reach, ShadowPage& page, std::size_t start,
                          std::size_t size, const std::byte* value) {
  if (!region.area->may_race) return;
  const unsigned widest = 1U << std::countr_zero(start | size | 8);
  if (page.cells.empty()) {
    if (!region.area->local) pages_with_cells_.push_back(&page);
    if (pages_with_cells_.size() > kMaxPagesWithCells) {
      pages_with_cells_.front()->cells = std::vector<Cell>();
      pages_with_cells_.front()->cell_width = 0;
      pages_with_cells_.pop_front();
      forgetful_ = true;
    }
  }
  if (page.cells.empty() || widest < page.cell_width) refine_cells(page, widest);

  const bool local = region.area->local;
  const Action action = sites_[reach.site].action;
  const Mark now = ordering.now(reach.site);
  const std::size_t width = page.cell_width;
  for (std::size_t done = 0; done < size; done += width) {
    Cell& cell = page.cells[(start + done) >> std::countr_zero(width)];
    const auto against = [&](Mark past) {
      if (!ordering.concurrent(past, local)) return;
      defects.add(kind_of_race(past, now), region, reach.address + done, width, {past, now});
    };
    // Work-items that all store one value, such as a flag, get it in any order.
    if (value != nullptr && ordering.recent(cell.write, local) && !ordering.recent(cell.update, local) &&
        std::memcmp(reach.address + done, value + done, width) == 0) {
      // Lanes in step that all add one number to a word store the same sum.
      if (in_step_ && cell.write.time == now.time && ordering.concurrent(cell.read, local))
        against(cell.write);
      if (ordering.concurrent(cell.write, local) && !ordering.concurrent(cell.second, local))
        cell.second = cell.write;
      cell.write = now;
      continue;
    }
    against(cell.write);
    if (action == Action::read || action == Action::write) against(cell.update);
    if (action != Action::read && action != Action::peek) against(cell.read);
    if (action == Action::write) {
      against(cell.second);
      cell.write = now;
    } else {
      Mark* kept = action == Action::read ? &cell.read : action == Action::peek ? &cell.second : &cell.update;
      if (action == Action::read && ordering.concurrent(cell.read, local)) kept = &cell.second;
      if (!ordering.concurrent(*kept, local)) *kept = now;
    }
  }
}

std::uint32_t Checker::new_taint(const Origin& origin) {
  std::uint32_t& latest = latest_taints_[origin.mark.site];
  if (latest == 0 || origins_.size() < kMaxOrigins) {
    origins_.push_back(origin);
    latest = 2 * origins_.size();
  }
  return latest;
}

// A private array that was overrun may give any number.
const Checker::Origin* Checker::origin_of(std::uint32_t taint) const {
  return taint > kComputed && taint / 2 <= origins_.size() ? &origins_[taint / 2 - 1] : nullptr;
}

void Checker::use(std::uint32_t taint) {
  const Origin* origin = origin_of(taint);
  if (origin == nullptr) return;
  unsigned start = 0, end = origin->size;
  while (!origin->unwritten[start]) ++start;
  while (!origin->unwritten[end - 1]) --end;
  defects.add(Defect::Kind::unwritten, *origin->region, origin->address + start, end - start, {origin->mark});
}

Reading Checker::read(Reach reach, unsigned size, ByteFlag flag) {
  std::byte* data = nullptr;
  const bool writes = flag == kUpdated;
  const Region* region = locate(reach, size, writes, data);
  last_unwritten_.reset();
  if (region == nullptr) return {data, 0};
  std::uint32_t carried = 0;
  each_page(*region, reach, size, writes,
            [&](ShadowPage& page, std::size_t start, unsigned part, unsigned done, bool tainted) {
              check_races(*region, {reach.region, reach.site, data + done}, page, start, part, nullptr);
              for (unsigned i = 0; i < part && tainted; ++i) {
                if ((page.flags[start + i] & (kUnwritten | kVacant)) != kUnwritten) continue;
                last_unwritten_.set(done + i);
                if (!page.taints.empty()) carried = std::max(carried, page.taints[(start + i) / 4]);
              }
              const std::uint8_t kept = writes ? ~kUnwritten : ~0;
              for (unsigned i = 0; i < part; ++i)
                page.flags[start + i] = (page.flags[start + i] | flag) & kept;
            });
  if (last_unwritten_.none()) return {data, 0};
  const unsigned lane_size = std::max(size / sites_[reach.site].lanes, 1U);
  std::uint64_t lanes = 0;
  for (unsigned i = 0; i < size; ++i) lanes |= std::uint64_t{last_unwritten_[i]} << i / lane_size % 32;
  if (carried == 0) carried = new_taint({region, data, ordering.now(reach.site), size, last_unwritten_});
  return {data, lanes << 32 | carried};
}

void Checker::write(Reach reach, unsigned size, const std::byte* value, std::uint32_t taint,
                    Bytes unwritten) {
  std::byte* data = nullptr;
  const Region* region = locate(reach, size, true, data);
  if (region != nullptr) {
    // A result in local memory may yet be discarded.
    if (taint > kComputed && (taint & kComputed) != 0 && !region->area->local) {
      use(taint);
      unwritten.reset();
    }
    const bool tainted = unwritten.any();
    each_page(
        *region, reach, size, true,
        [&](ShadowPage& page, std::size_t start, unsigned part, unsigned done, bool) {
          check_races(*region, {reach.region, reach.site, data + done}, page, start, part, value + done);
          for (unsigned i = 0; i < part; ++i)
            page.flags[start + i] = (page.flags[start + i] | kWritten) & ~kUnwritten;
          for (unsigned i = 0; i < part && tainted; ++i) {
            if (!unwritten[done + i]) continue;
            page.flags[start + i] |= kUnwritten;
            page.taints.resize(kPage / 4);
            page.taints[(start + i) / 4] = taint;
          }
        });
  }
  std::memmove(data, value, size);
}

Reading Checker::load(Reach reach, unsigned size) { return read(reach, size, kRead); }

void Checker::store(Reach reach, unsigned size, const std::byte* value, std::uint64_t packed) {
  const auto taint = static_cast<std::uint32_t>(packed);
  Bytes unwritten;
  if (const Origin* origin = origin_of(taint)) {
    const unsigned lane_size = std::max(size / sites_[reach.site].lanes, 1U);
    Bytes lanes_of_origin;
    for (unsigned i = 0; i < size; ++i) {
      unwritten[i] = lane_size == size || (packed >> 32 >> i / lane_size & 1) != 0;
      for (unsigned j = 0; j < lane_size && origin->unwritten[i]; ++j)
        lanes_of_origin.set(i - i % lane_size + j);
    }
    // Text that is copied by words may end in the middle of one.
    if ((taint & kComputed) == 0 && origin->size == size && lanes_of_origin == unwritten)
      unwritten = origin->unwritten;
  }
  write(reach, size, value, taint, unwritten);
}

// As try_load, for an atomic write.
template <class Word>
bool Checker::try_update(Reach reach) {
  const Bounds& bounds = regions.bounds(reach.region);
  std::size_t at = 0;
  ShadowPage* page = page_of_word<Word>(bounds, reach.address, at);
  if (page == nullptr || !page->dirty || page->cell_width != sizeof(Word) || bounds.read_only || --left_ < 0)
    return false;
  Word flags;
  std::memcpy(&flags, &page->flags[at], sizeof flags);
  Cell& cell = page->cells[at / sizeof(Word)];
  if ((flags & in_each_byte<Word>(kUnwritten | kVacant)) != 0 || ordering.apart(cell.write, bounds.local) ||
      ordering.apart(cell.read, bounds.local) || ordering.may_be_synchronised(cell.update))
    return false;
  if (!ordering.apart(cell.update, bounds.local)) cell.update = ordering.now(reach.site);
  flags |= in_each_byte<Word>(kUpdated);
  std::memcpy(&page->flags[at], &flags, sizeof flags);
  return true;
}

Reading Checker::atomic(Reach reach) {
  const Site& site = sites_[reach.site];
  const bool done = site.action != Action::peek && (site.size == 8   ? try_update<std::uint64_t>(reach)
                                                    : site.size == 4 ? try_update<std::uint32_t>(reach)
                                                                     : false);
  Reading reading = done ? Reading{reach.address, 0}
                         : read(reach, site.size, site.action == Action::peek ? kPeeked : kUpdated);
  ordering.atomic(reach.address, site.action != Action::peek);
  if (site.action == Action::update) use(std::exchange(reading.taint, 0));
  return reading;
}

void Checker::copy(Reach target, Reach source, std::size_t size, std::byte* shadow) {
  if (reinterpret_cast<std::uintptr_t>(shadow) % 4 != 0) shadow = nullptr;
  auto* taints = reinterpret_cast<std::uint32_t*>(shadow);
  for (std::size_t done = 0; done < size; done += kWidestAccess) {
    const unsigned part = std::min<std::size_t>(size - done, kWidestAccess);
    const Reading reading = read({source.region, source.site, source.address + done}, part, kRead);
    auto taint = static_cast<std::uint32_t>(reading.taint);
    Bytes unwritten = last_unwritten_;
    for (unsigned i = 0; i + 4 <= part && taints != nullptr; i += 4) {
      std::uint32_t& word = taints[(done + i) / 4];
      if (target.region == kPrivateRegion) {
        word = unwritten[i] && unwritten[i + 3] ? taint : 0;
      } else if (word > kComputed) {
        unwritten |= Bytes(0xF) << i;
        if ((taint & kComputed) == 0) taint = word;
      }
    }
    std::array<std::byte, kWidestAccess> value;
    std::copy_n(reading.data, part, value.begin());
    write({target.region, target.site, target.address + done}, part, value.data(), taint, unwritten);
  }
}

}  // namespace accord::mock::exact
