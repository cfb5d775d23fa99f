#include "exact/engine/defects.hpp"

#include <algorithm>

namespace accord::mock::exact {

Triple split_number(std::size_t number, const Triple& sizes) {
  return {number % sizes[0], number / sizes[0] % sizes[1], number / sizes[0] / sizes[1]};
}

Triple group_counts(const Grid& grid) {
  return {grid.global[0] / grid.local[0], grid.global[1] / grid.local[1], grid.global[2] / grid.local[2]};
}

Witness Defects::witness(Mark mark) const {
  Witness made{description_.sites[mark.site], split_number(mark.item, grid_.local),
               split_number(ordering_.group_of(mark), group_counts(grid_))};
  for (std::size_t i = 0; i < 3; ++i) made.item[i] += grid_.offset[i] + made.group[i] * grid_.local[i];
  return made;
}

void Defects::add(Defect::Kind kind, const Region& region, const std::byte* address, std::size_t size,
                  std::initializer_list<Mark> accesses) {
  // An address in no region would differ from run to run.
  const bool placed = region.size != 0 || !region.name.empty();
  auto start =
      placed ? static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(address) - region.start) : 0;
  start = std::min<std::int64_t>(start, INT64_MAX - kPage);
  std::int64_t end = start + static_cast<std::int64_t>(size);
  // Of an access across the end, only the part behind it.
  if (kind == Defect::Kind::outside && start >= 0) start = std::max<std::int64_t>(start, region.size);
  // Each line needs bounds of its own. A missing barrier or upload shows on many.
  const bool by_line = kind == Defect::Kind::outside || kind == Defect::Kind::vacant;
  const Site& site = description_.sites[accesses.begin()->site];
  const int variant =
      by_line ? 2 * (site.action != Action::read && site.action != Action::peek) + (start < 0) : 0;
  const auto [place, fresh] =
      places_.try_emplace({kind, &region, by_line ? site.line : 0, variant}, all_.size());
  if (fresh) {
    Defect& defect =
        all_.emplace_back(Defect{kind, region.area != nullptr ? region.area->space : Space::global,
                                 region.name, region.view, start, end});
    for (const Mark mark : accesses) defect.witnesses.push_back(witness(mark));
    return;
  }
  Defect& defect = all_[place->second];
  ++defect.count;
  if (accesses.size() > 1) return;
  defect.start = std::min(defect.start, start);
  defect.end = std::max(defect.end, end);
}

void Defects::add_divergence(Mark waiting, Mark absent, bool returned) {
  const auto [place, fresh] = places_.try_emplace({Defect::Kind::divergence, nullptr, 0, 0}, all_.size());
  if (!fresh) {
    ++all_[place->second].count;
    return;
  }
  Defect& defect = all_.emplace_back(Defect{Defect::Kind::divergence});
  defect.witnesses = {witness(waiting), witness(absent)};
  if (returned) defect.witnesses[1].site = {Action::exit, ""};
}

std::vector<Defect> Defects::distinct() const {
  using Kind = Defect::Kind;
  const auto explains = [](const Defect& cause, const Defect& effect) {
    const bool racing = effect.kind == Kind::race || effect.kind == Kind::in_step;
    if (cause.kind == Kind::divergence)
      return racing || (effect.kind == Kind::unwritten && effect.space == Space::local);
    if (cause.view.extent.data != effect.view.extent.data) return false;
    if (cause.kind == Kind::race)
      return effect.kind == Kind::unwritten || (racing && effect.kind != Kind::race);
    if (cause.kind == Kind::vacant && (racing || effect.kind == Kind::unwritten))
      return effect.start < cause.end && cause.start < effect.end;
    // `+=` reads what it writes.
    const Site &first = cause.witnesses[0].site, &second = effect.witnesses[0].site;
    return cause.kind == effect.kind && cause.name == effect.name && first.action >= Action::write &&
           first.action != Action::peek && (second.action == Action::read || second.action == Action::peek) &&
           cause.start <= effect.start && effect.end <= cause.end && !racing;
  };
  std::vector<Defect> kept;
  std::copy_if(all_.begin(), all_.end(), std::back_inserter(kept), [&](const Defect& effect) {
    return std::none_of(all_.begin(), all_.end(),
                        [&](const Defect& cause) { return explains(cause, effect); });
  });
  return kept;
}

}  // namespace accord::mock::exact
