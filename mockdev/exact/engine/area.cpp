#include "exact/engine/area.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace accord::mock::exact {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t kLowBits = 0x0101010101010101;

void raise_flag(ShadowPage& page, const ByteSet::Bits& bits, bool where, ByteFlag flag) {
  for (std::size_t word = 0; word < bits.size(); ++word) {
    const std::uint64_t chosen = where ? bits[word] : ~bits[word];
    if (chosen == 0) continue;
    std::uint8_t* flags = &page.flags[64 * word];
    if (~chosen == 0) {
      for (unsigned i = 0; i < 64; ++i) flags[i] |= flag;
    } else {
      for (unsigned i = 0; i < 64; ++i) flags[i] |= (chosen >> i & 1) * flag;
    }
  }
}

ByteSet::Bits bytes_with(const ShadowPage& page, ByteFlag flag) {
  ByteSet::Bits bits;
  for (std::size_t at = 0; at < kPage; at += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &page.flags[at], 8);
    // The product gathers the lowest bit of each byte in the highest byte.
    reinterpret_cast<std::uint8_t*>(bits.data())[at / 8] =
        (eight >> std::countr_zero(unsigned{flag}) & kLowBits) * 0x0102040810204080 >> 56;
  }
  return bits;
}

}  // namespace

ShadowPage& Area::page(std::size_t number) {
  std::unique_ptr<ShadowPage>& page = pages_[number];
  if (!page) {
    page = std::make_unique<ShadowPage>();
    if (local) page->flags.fill(kUnwritten);
    if (extent.written != nullptr) raise_flag(*page, extent.written->page(number), false, kUnwritten);
    if (extent.vacant) raise_flag(*page, extent.vacant(number), true, kVacant);
  }
  recent_[number % recent_.size()] = {number, page.get()};
  return *page;
}

void Area::save(std::size_t number, ShadowPage& page) const {
  page.saved.assign(extent.data + number * kPage, extent.data + std::min(extent.size, (number + 1) * kPage));
}

// Only the bytes that the kernel changed, since the host may be using their neighbours.
void Area::restore() {
  for (const auto& [number, page] : pages_) {
    for (std::size_t i = 0; i < page->saved.size(); ++i) {
      if ((page->flags[i] & (kWritten | kUpdated)) != 0) extent.data[number * kPage + i] = page->saved[i];
    }
  }
}

void Area::renew(std::byte poison) {
  std::fill_n(extent.data, extent.size, poison);
  for (const auto& [number, page] : pages_) {
    std::fill_n(page->flags.begin(), std::min(kPage, extent.size - number * kPage), kUnwritten);
    page->taints.clear();
  }
}

Footprint Area::conclude() {
  Footprint footprint{extent.owner};
  for (const auto& [number, page] : pages_) {
    std::uint8_t present = 0;
    for (const std::uint8_t flags : page->flags) present |= flags;
    for (const auto& [flag, set] : {std::pair{kRead, &footprint.read},
                                    {kWritten, &footprint.written},
                                    {kPeeked, &footprint.peeked},
                                    {kUpdated, &footprint.updated}}) {
      if ((present & flag) != 0) set->set_page(number, bytes_with(*page, flag));
    }
    if (!page->dirty || extent.written == nullptr) continue;
    ByteSet::Bits written{};
    if ((present & kUnwritten) != 0) written = bytes_with(*page, kUnwritten);
    for (std::uint64_t& word : written) word = ~word;
    extent.written->set_page(number, written);
  }
  return footprint;
}

void refine_cells(ShadowPage& page, unsigned shift) {
  std::vector<Cell> cells(kPage >> shift);
  for (std::size_t i = 0; i < cells.size() && !page.cells.empty(); ++i)
    cells[i] = page.cells[i >> (page.cell_shift - shift)];
  page.cells = std::move(cells);
  page.cell_shift = shift;
}

}  // namespace accord::mock::exact
