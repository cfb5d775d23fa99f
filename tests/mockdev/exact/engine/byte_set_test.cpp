#include <random>

#include "rig.hpp"

namespace accord::mock::exact {
namespace {

TEST(ByteSet, AgreesWithAnArrayOfFlags) {
  constexpr std::size_t kSize = 6 * ByteSet::kPage;
  std::mt19937 random(1);
  const auto any_range = [&] {
    const std::size_t unit = random() % 3 == 0 ? ByteSet::kPage : 1;
    const std::size_t start = random() % kSize / unit * unit;
    const std::size_t size = random() % 2 == 0 ? random() % 100 : random() % kSize / unit * unit;
    return ByteSet::Range{start, std::min(kSize, start + size)};
  };
  std::array<ByteSet, 2> sets;
  std::array<std::array<bool, kSize>, 2> flags{};
  const auto expect_stretch = [](ByteSet::Range found, ByteSet::Range within, const auto& holds) {
    std::size_t start = within.start;
    while (start < within.end && !holds(start)) ++start;
    std::size_t end = start;
    while (end < within.end && holds(end)) ++end;
    ASSERT_EQ(found.empty(), start == end);
    if (start != end) {
      ASSERT_EQ(std::pair(found.start, found.end), std::pair(start, end));
    }
  };
  for (int step = 0; step < 1000; ++step) {
    const ByteSet::Range changed = any_range(), asked = any_range();
    const bool adds = random() % 2 == 0;
    adds ? sets[step % 2].add(changed) : sets[step % 2].remove(changed);
    std::fill_n(flags[step % 2].data() + changed.start, changed.end - changed.start, adds);
    const bool *first = flags[0].data(), *second = flags[1].data();
    expect_stretch(sets[0].first_run(asked), asked, [&](std::size_t i) { return first[i]; });
    expect_stretch(sets[0].first_gap(asked), asked, [&](std::size_t i) { return !first[i]; });
    expect_stretch(sets[0].first_run_shared_with(sets[1], asked), asked,
                   [&](std::size_t i) { return first[i] && second[i]; });
  }
  sets[0].remove({0, kSize});
  EXPECT_TRUE(sets[0].empty());
}

}  // namespace
}  // namespace accord::mock::exact
