#include "exact/byte_set.hpp"

#include <algorithm>
#include <bit>

namespace accord::mock::exact {
namespace {

constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

void assign_bits(ByteSet::Bits& bits, std::size_t start, std::size_t end, bool value) {
  for (std::size_t word = start / 64; word * 64 < end; ++word) {
    std::uint64_t mask = kAllBits;
    if (start > word * 64) mask &= kAllBits << start % 64;
    if (end < word * 64 + 64) mask &= ~(kAllBits << end % 64);
    bits[word] = value ? bits[word] | mask : bits[word] & ~mask;
  }
}

// kPage if there is none.
std::size_t next_bit(const ByteSet::Bits& bits, std::size_t start, bool value) {
  for (std::size_t word = start / 64; word < bits.size(); ++word) {
    std::uint64_t found = value ? bits[word] : ~bits[word];
    if (word == start / 64) found &= kAllBits << start % 64;
    if (found != 0) return word * 64 + std::countr_zero(found);
  }
  return ByteSet::kPage;
}

}  // namespace

bool ByteSet::full(std::size_t page) const {
  const auto after = edges_.upper_bound(page);
  return after != edges_.begin() && std::prev(after)->second;
}

void ByteSet::assign_pages(std::size_t first, std::size_t last, bool value) {
  mixed_.erase(mixed_.lower_bound(first), mixed_.lower_bound(last));
  const bool behind = full(last);
  edges_.erase(edges_.lower_bound(first), edges_.upper_bound(last));
  if (full(first) != value) edges_[first] = value;
  if (behind != value) edges_[last] = behind;
}

ByteSet::Bits ByteSet::page(std::size_t number) const {
  if (const auto found = mixed_.find(number); found != mixed_.end()) return found->second;
  Bits bits;
  bits.fill(full(number) ? kAllBits : 0);
  return bits;
}

void ByteSet::set_page(std::size_t number, const Bits& bits) {
  const bool whole = next_bit(bits, 0, false) == kPage;
  assign_pages(number, number + 1, whole);
  if (!whole && next_bit(bits, 0, true) != kPage) mixed_[number] = bits;
}

void ByteSet::assign(Range range, bool value) {
  if (next(range, !value) >= range.end) return;
  for (std::size_t at = range.start; at < range.end;) {
    const std::size_t number = at / kPage;
    if (at % kPage == 0 && range.end - at >= kPage) {
      assign_pages(number, range.end / kPage, value);
      at = range.end / kPage * kPage;
      continue;
    }
    Bits bits = page(number);
    assign_bits(bits, at % kPage, std::min(range.end - number * kPage, kPage), value);
    set_page(number, bits);
    at = (number + 1) * kPage;
  }
}

std::size_t ByteSet::next(Range within, bool value) const {
  std::size_t at = within.start;
  while (at < within.end) {
    const std::size_t number = at / kPage;
    const auto mixed = mixed_.lower_bound(number);
    if (mixed != mixed_.end() && mixed->first == number) {
      const std::size_t bit = next_bit(mixed->second, at % kPage, value);
      at = number * kPage + bit;
      if (bit < kPage) break;
      continue;
    }
    if (full(number) == value) break;
    at = within.end;
    if (mixed != mixed_.end()) at = std::min(at, mixed->first * kPage);
    if (const auto edge = edges_.upper_bound(number); edge != edges_.end())
      at = std::min(at, edge->first * kPage);
  }
  return std::min(at, within.end);
}

ByteSet::Range ByteSet::first_stretch(Range within, bool value) const {
  const std::size_t start = next(within, value);
  return {start, next({start, within.end}, !value)};
}

ByteSet::Range ByteSet::first_run_shared_with(const ByteSet& other, Range within) const {
  while (!within.empty()) {
    const std::size_t mine = next(within, true);
    within.start = other.next({mine, within.end}, true);
    if (within.start == mine) return {mine, other.next({mine, next(within, false)}, false)};
  }
  return {};
}

}  // namespace accord::mock::exact
