#include "exact/engine/regions.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <stdexcept>

namespace accord::mock::exact {
namespace {

Bounds bounds_of(const Region& region) {
  const auto& [start, size, area, view, name] = region;
  if (area == nullptr) return {};
  return {start - view.offset, start,       start + size,  area->page_table(),
          area->may_race,      area->local, view.read_only};
}

}  // namespace

void* symbol_in(const Module& module, const char* name) { return dlsym(module.library.get(), name); }

Regions::Regions(const Module& module, const Launch& launch) : launch_(launch), numbered_(1) {
  const Description& description = module.description;
  const std::vector<int>& written = description.written_regions;
  writes_anywhere_ = std::find(written.begin(), written.end(), kUnknownRegion) != written.end();
  const auto whole = [](std::byte* data, std::size_t size) { return View{{nullptr, data, size}, 0, size}; };
  const std::vector<Signature::Parameter>& parameters = description.kernels.at(0).parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Operand& operand = launch.operands.at(i);
    View view = operand.view;
    if (parameters[i].space == Space::local) {
      std::size_t room = operand.local_size + kWidestAccess;
      void* start = local_memory_.emplace_back(room).data();
      std::align(kWidestAccess, operand.local_size, start, room);
      arguments_.push_back(&local_pointers_.emplace_back(static_cast<std::byte*>(start)));
      view = whole(local_pointers_.back(), operand.local_size);
    } else if (operand.bytes.size() >= parameters[i].size) {
      arguments_.push_back(operand.bytes.data());
    } else {
      throw std::invalid_argument("argument " + parameters[i].name + " has too few bytes");
    }
    numbered_.push_back(region_of(view, parameters[i].space, parameters[i].name));
  }
  auto* const* addresses = static_cast<std::byte* const*>(symbol_in(module, kVariablesSymbol));
  for (const Variable& variable : description.variables) {
    View view = whole(*addresses++, variable.size);
    view.read_only = variable.space == Space::constant;
    numbered_.push_back(region_of(view, variable.space, variable.name));
  }
  for (const int number : written) {
    if (number > kUnknownRegion && numbered_[number].area != nullptr) numbered_[number].area->may_race = true;
  }
  for (const Region& region : numbered_) bounds_.push_back(bounds_of(region));
  bounds_.resize(description.region_count);
}

Region Regions::region_of(const View& view, Space space, std::string name) {
  if (view.size == 0) return {.view = view, .name = std::move(name)};
  auto area = std::find_if(areas_.begin(), areas_.end(), [&view](const Area& known) {
    return known.extent.data == view.extent.data && known.extent.owner == view.extent.owner;
  });
  if (area == areas_.end()) {
    areas_.emplace_back(view.extent, space).may_race = writes_anywhere_;
    area = std::prev(areas_.end());
  }
  return {reinterpret_cast<std::uintptr_t>(view.extent.data + view.offset), view.size, &*area, view,
          std::move(name)};
}

const Region* Regions::follow(int number, const std::byte* address) {
  const Region* found = holding(address);
  if (found != nullptr) bounds_[number] = bounds_of(*found);
  return found;
}

const Region* Regions::holding(const std::byte* address) {
  const Region* best = nullptr;
  const auto consider = [&](const Region& region) {
    if (reinterpret_cast<std::uintptr_t>(address) - region.start >= region.size) return;
    // Of sub-buffers that overlap, the one that allows most.
    const auto rank = [](const Region& r) { return std::pair(!r.view.read_only, r.start + r.size); };
    if (best == nullptr || rank(region) > rank(*best)) best = &region;
  };
  std::for_each(numbered_.begin(), numbered_.end(), consider);
  if (best == nullptr) std::for_each(found_.begin(), found_.end(), consider);
  if (best != nullptr || !launch_.find) return best;
  const std::optional<View> view = launch_.find(address);
  return view ? &found_.emplace_back(region_of(*view, Space::global, "")) : nullptr;
}

}  // namespace accord::mock::exact
