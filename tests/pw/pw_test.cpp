// libaccord_pw against the plain sums.
#include <accord/accord.h>
#include <accord/offload.h>
#include <accord/pw.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "grids/transform_rig.hpp"

namespace accord::grids {
namespace {

class PlaneWaves : public testing::Test {
 protected:
  PlaneWaves() { pw_gpu_init(); }
  ~PlaneWaves() override { pw_gpu_finalize(); }

  void check_mapped(const Points& n, const WaveMap& map) {
    rig.whole_forward(n, map);
    rig.whole_backward(n, map);
    rig.mapped_lines(n, map);
  }

  void check_all(const Points& n) {
    rig.planes(n);
    rig.lines(n[0], n[1] * n[2]);
    check_mapped(n, wave_map(n, false, false));
    check_mapped(n, wave_map(n, true, true));
  }

#define LINKED(name) name
  TransformRig rig{ACCORD_TRANSFORM_CALLS(LINKED), 1e-14, 1,
                   [](const std::string& wrong) { ADD_FAILURE() << wrong; }};
};

using Brief = PlaneWaves;
using Lengths = PlaneWaves;
using Transfers = PlaneWaves;
using Placement = PlaneWaves;
using Swept = PlaneWaves;
using BadInput = PlaneWaves;

TEST_F(Brief, EachFunctionOnEvenAndOddGrids) {
  check_all({8, 6, 10});
  check_all({5, 7, 9});
  check_all({1, 1, 1});
}

TEST_F(Brief, AMapMayChangeInPlace) {
  const Points n = {4, 3, 5};
  WaveMap map = wave_map(n, false, false);
  // More maps than are kept, and then the first again.
  for (size_t round = 0; round < 12; ++round) {
    std::swap(map.places[round % 6], map.places.back());
    check_mapped(n, map);
  }
  check_mapped(n, wave_map(n, false, false));
}

TEST_F(Brief, EmptyCallsTouchNothing) {
  const Points none = {4, 0, 4}, some = {2, 2, 2};
  double out = 7;
  pw_gpu_cff(nullptr, &out, none.data());
  pw_gpu_fc(nullptr, &out, none.data());
  pw_gpu_f(nullptr, &out, 1, 0, 3);
  pw_gpu_sfffc(nullptr, &out, nullptr, some.data(), 0, 1, 1);
  pw_gpu_sf(nullptr, &out, nullptr, some.data(), 0, 0, 1, 1);
  EXPECT_EQ(out, 7);
  pw_gpu_finalize();
  pw_gpu_finalize();
  pw_gpu_init();
  rig.lines(6, 2);
}

TEST_F(Lengths, AnyAlongEachAxis) {
  for (int n = 1; n <= 50; ++n) {
    check_all({n, 2, 3});
    check_all({3, n, 2});
    check_all({3, 1, n});
  }
  for (const int n : {125, 243, 1009, 1024, 1155}) rig.lines(n, 3);
}

// More bytes than the staging holds at once, and no whole number of its slots.
TEST_F(Transfers, LargeArraysOfEitherKindOfMemory) {
  constexpr int kLines = 600'001;
  rig.lines(2, kLines);
  const size_t count = size_t{4} * kLines;
  double* pinned = nullptr;
  offloadMallocHost(reinterpret_cast<void**>(&pinned), 2 * count * sizeof *pinned);
  TransformCalls calls;
  calls.f = [&](const double* in, double* out, int dir, int n, int m) {
    std::copy_n(in, count, pinned);
    pw_gpu_f(pinned, pinned + count, dir, n, m);
    std::copy_n(pinned + count, count, out);
  };
  TransformRig(calls, 1e-14, 1, [](const std::string& wrong) { ADD_FAILURE() << wrong; }).lines(2, kLines);
  EXPECT_EQ(accord_is_pinned(pinned + 1, 8), 1);
  EXPECT_EQ(accord_is_pinned(&count, 8), 0);
  EXPECT_LT(accord_is_pinned(pinned + 1, 2 * count * sizeof *pinned), 0);
  offloadFreeHost(pinned);
}

// For the mock to fail each call. The library then has to abort, or be right.
TEST_F(Swept, BothWays) {
  const Points n = {2, 2, 4};
  rig.whole_forward(n, wave_map(n, false, false));
  rig.whole_backward(n, wave_map(n, false, false));
}

TEST_F(Placement, ACounterShowsTheDevicesWork) {
  const char* place = std::getenv("ACCORD_PW");
  const long long before = accord_counter("pw transforms");
  rig.lines(4, 4);
  EXPECT_EQ(accord_counter("pw transforms") - before,
            place != nullptr && place == std::string("host") ? 0 : 2);
}

TEST_F(BadInput, IsNamed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Points n = {2, 2, 2}, negative = {2, -3, 2}, huge = {2000, 2000, 2000};
  Reals in(32), out(32);
  const std::vector<int> map = {0, 1, 8, 3};
  EXPECT_DEATH(pw_gpu_cfffg(in.data(), out.data(), map.data(), n.data(), 4, 1),
               "pw_gpu_cfffg.*map\\[2\\] is 8, outside 0 to 7");
  EXPECT_DEATH(pw_gpu_sfffc(in.data(), out.data(), map.data(), n.data(), 2, 2, 1), "map\\[2\\] is 8");
  EXPECT_DEATH(pw_gpu_sfffc(in.data(), out.data(), map.data(), n.data(), 1, 3, 1), "nmaps is 3");
  EXPECT_DEATH(pw_gpu_fg(in.data(), out.data(), map.data(), n.data(), 1, 3, 1),
               "ngpts is 3, but the array has 2");
  EXPECT_DEATH(pw_gpu_cf(in.data(), out.data(), negative.data()), "npts\\[1\\] is -3");
  EXPECT_DEATH(pw_gpu_cf(in.data(), out.data(), huge.data()), "more than 2147483647 numbers");
  EXPECT_DEATH(pw_gpu_f(in.data(), nullptr, 1, 2, 2), "out is NULL");
}

}  // namespace
}  // namespace accord::grids
