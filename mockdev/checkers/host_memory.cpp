#include "checkers/host_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "checkers/free_watch.hpp"

namespace accord::mock {
namespace {

constexpr std::size_t kHashedCell = 16 << 10;
// Beyond these the oldest are dropped, so that a program which never waits needs bounded memory and time.
constexpr std::size_t kMaxHolds = 1 << 15;
constexpr std::size_t kMaxHoldersPerByte = 8;
constexpr std::size_t kMaxSmallPartsInRange = 256;

const std::byte* end_of_cell(const std::byte* address) {
  return address + (kHashedCell - reinterpret_cast<std::uintptr_t>(address) % kHashedCell);
}

}  // namespace

HostMemory::HostMemory(const Settings& settings, Journal& journal, const Order& order, const HostView& host)
    : journal_(journal), order_(order) {
  set_free_handler(host, [this](Span range, const char* function) { return report_free(range, function); });
  if (!settings.hazards.guard_host) return;
  guard_.emplace(host, [this](Hold& hold, const std::byte* address) {
    report_change(hold, address);
    // The access is yet to happen, and the hashes would tell of it again.
    const auto part = first_part(span_of(address, 1));
    if (part == parts_.end()) return;
    for (Hold* other : part->second.holders) other->reported = true;
  });
}

HostMemory::Parts::iterator HostMemory::first_part(Span range) {
  auto part = parts_.upper_bound(range.lower());
  if (part != parts_.begin() && std::prev(part)->second.end > range.lower()) --part;
  return part != parts_.end() && part->first < range.upper() && size_of(range) > 0 ? part : parts_.end();
}

void HostMemory::split_at(const std::byte* address) {
  const auto lower = first_part(span_of(address, 1));
  if (lower == parts_.end() || lower->first == address) return;
  check(*lower);
  mark_stale(*parts_.emplace_hint(std::next(lower), address, Part{lower->second.end, lower->second.holders}));
  for (Hold* hold : lower->second.holders) ++hold->parts;
  lower->second.end = address;
  mark_stale(*lower);
}

void HostMemory::join_with_previous(Parts::iterator part) {
  if (part == parts_.begin()) return;
  auto& previous = *std::prev(part);
  if (previous.second.end != part->first || end_of_cell(previous.first) == part->first ||
      previous.second.holders != part->second.holders) {
    return;
  }
  check(previous);
  check(*part);
  previous.second.end = part->second.end;
  mark_stale(previous);
  for (Hold* hold : part->second.holders) --hold->parts;
  parts_.erase(part);
}

void HostMemory::remove_holders(Part& part, const std::function<bool(const Hold&)>& chosen) {
  std::erase_if(part.holders, [&](Hold* hold) {
    if (!chosen(*hold)) return false;
    if (--hold->parts > 0) return true;
    if (guard_) guard_->release(*hold);
    holds_.erase(hold->entry);
    return true;
  });
}

void HostMemory::add_holder(Part& part, Hold& hold) {
  const Hold* crowded_out = part.holders.size() == kMaxHoldersPerByte ? part.holders.front() : nullptr;
  remove_holders(part, [&](const Hold& earlier) {
    // It ends no later than the new hold, and forbids no more.
    const bool covered = (hold.write || !earlier.write) && (hold.exact || !earlier.exact) &&
                         order_.before(earlier.operation->point.stamp, hold.operation->point);
    return covered || &earlier == crowded_out;
  });
  part.holders.push_back(&hold);
  ++hold.parts;
}

void HostMemory::hold(const CommandSummaryPtr& operation, const Access& access) {
  if (holds_.size() >= kMaxHolds) end_hold(*holds_.begin()->second);
  const Span range = span_of(access.data, access.size);
  const bool programs_own = access.storage == nullptr || access.storage->kind == Storage::Kind::borrowed;
  const auto entry = holds_.emplace(
      operation->point.stamp, std::make_unique<Hold>(Hold{operation, shared_history(access.storage), range,
                                                          access.write, access.exact, programs_own}));
  Hold& hold = *entry->second;
  hold.entry = entry;
  split_at(range.lower());
  split_at(range.upper());
  bool grown = false;
  auto next = parts_.lower_bound(range.lower());
  for (const std::byte* at = range.lower(); at < range.upper();) {
    if (next == parts_.end() || next->first > at) {
      const std::byte* end = std::min(end_of_cell(at), range.upper());
      next = parts_.emplace_hint(next, at, Part{next == parts_.end() ? end : std::min(end, next->first)});
      mark_stale(*next);
      grown = true;
    }
    // Now, while a change is still blamed on the commands that it harmed.
    check(*next);
    at = next->second.end;
    add_holder(next->second, hold);
    join_with_previous(next++);
  }
  if (grown && programs_own) watch_for_free(range);
  if (guard_) guard_->protect(hold, range, !access.write);
}

void HostMemory::erase_holds(Span range, const std::function<bool(const Hold&)>& chosen) {
  for (auto part = first_part(range); part != parts_.end() && part->first < range.upper();) {
    remove_holders(part->second, chosen);
    if (part->second.holders.empty()) stop_watching_for_free({part->first, part->second.end});
    part = part->second.holders.empty() ? parts_.erase(part) : std::next(part);
  }
}

void HostMemory::end_hold(const Hold& hold) {
  prepare(hold.range, false);
  erase_holds(hold.range, [ended = &hold](const Hold& other) { return &other == ended; });
}

void HostMemory::host_advanced(std::size_t chain) {
  for (auto entry = order_.first_seen(holds_, chain); entry != holds_.end();
       entry = order_.first_seen(holds_, chain)) {
    end_hold(*entry->second);
  }
}

void HostMemory::drop(Span range, const std::function<bool(const Hold&)>& chosen) {
  if (!is_held(range)) return;
  split_at(range.lower());
  split_at(range.upper());
  erase_holds(range, [&](const Hold& hold) {
    if (!chosen(hold)) return false;
    if (guard_) guard_->release(hold);
    return true;
  });
}

void HostMemory::allow_staging(Span range) {
  drop(range, [this](const Hold& hold) { return order_.known(hold.operation->point.stamp); });
  if (guard_) guard_->release(range);
}

void HostMemory::limit_parts(Span range) {
  auto part = first_part(range);
  for (std::size_t left = kMaxSmallPartsInRange + size_of(range) / kHashedCell; left > 0; --left, ++part) {
    if (part == parts_.end() || part->first >= range.upper()) return;
  }
  prepare(range, false);
  drop(range, [](const Hold&) { return true; });
}

void HostMemory::prepare(Span range, bool changes) {
  if (guard_) guard_->lift(range);
  for (auto part = first_part(range); part != parts_.end() && part->first < range.upper(); ++part) {
    check(*part);
    if (changes) mark_stale(*part);
  }
}

std::size_t HostMemory::hash_of(const Parts::value_type& part) {
  const Span range(part.first, part.second.end);
  if (guard_) guard_->lift(range);
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(part.first), size_of(range)});
}

void HostMemory::mark_stale(Parts::value_type& part) {
  if (!std::exchange(part.second.stale, true)) stale_.push_back(part.first);
}

void HostMemory::check(Parts::value_type& entry) {
  Part& part = entry.second;
  if (part.stale || std::exchange(part.checked_in, pause_) == pause_ || hash_of(entry) == part.hash) return;
  mark_stale(entry);
  for (const Hold* hold : part.holders) {
    if (hold->write && hold->programs_own && !hold->reported) hold->operation->target_in_doubt = true;
  }
  const auto writer = std::ranges::find_if(part.holders, &Hold::write);
  report_change(writer != part.holders.end() ? **writer : *part.holders.back(), nullptr);
}

void HostMemory::program_resumes() {
  for (const std::byte* start : stale_) {
    const auto part = parts_.find(start);
    if (part != parts_.end() && std::exchange(part->second.stale, false)) part->second.hash = hash_of(*part);
  }
  stale_.clear();
  ++pause_;
  if (guard_) guard_->restore();
}

// `touched` is the address if the guard has caught the host in the act, and otherwise null.
void HostMemory::report_change(Hold& hold, const std::byte* touched) {
  const CommandSummary& operation = *hold.operation;
  if (std::exchange(hold.reported, true) || operation.failed) return;
  const bool target = hold.write && (hold.exact || touched != nullptr);
  const Span bytes = touched != nullptr ? span_of(touched, 1) : hold.range;
  std::vector<Finding::Step> steps = {operation.step(hold.write ? "write" : "read")};
  if (touched != nullptr) steps.push_back(host_step(target ? "touch" : "change", "", *current_site()));
  Finding finding = finding_about(target ? "HAZARD-EARLY-HOST-ACCESS" : "HAZARD-SOURCE-CHANGED",
                                  hold.storage.get(), bytes.lower(), bytes.upper(), std::move(steps));
  finding.cure = fmt::format("The host {} them while the {} was pending. Wait for it before {}.",
                             target && touched != nullptr ? "used" : "changed",
                             kCommandNames.at(static_cast<size_t>(operation.kind)),
                             target ? "using its target" : "reusing its source");
  if (!guard_) finding.details = {"--guard-host names the line that changed them."};
  journal_.report(finding);
}

bool HostMemory::report_free(Span range, const char* function) {
  const CallSite* site = current_site();
  bool needed = false;
  drop(range, [&](const Hold& hold) {
    const CommandSummary& operation = *hold.operation;
    if (order_.known(operation.point.stamp) || std::exchange(needed, true) || operation.failed) return true;
    Finding finding =
        finding_about("HAZARD-FREED-IN-USE", hold.storage.get(), hold.range.lower(), hold.range.upper(),
                      {operation.step(hold.write ? "write" : "read"), host_step("free", function, *site)});
    finding.cure = fmt::format("The {} uses them until it has finished. Wait for it before freeing them.",
                               kCommandNames.at(static_cast<size_t>(operation.kind)));
    journal_.report(finding);
    return true;
  });
  return needed;
}

}  // namespace accord::mock
