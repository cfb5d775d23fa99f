// The transforms of <accord/pw.h>, against plain sums.
#include "checks/common.hpp"
#include "grids/transform_rig.hpp"

namespace accord::check {
namespace {

using grids::Points;
using grids::wave_map;

// Three different lengths tell the axes apart. Real data takes other paths on even and on odd ones.
constexpr std::array kGridSizes = {Points{8, 6, 10}, Points{5, 9, 15}, Points{12, 25, 3}};

}  // namespace

class PlaneWaves : public CheckTest {
 protected:
  // Runs the body between init and finalize.
  void with_transforms(const std::function<void(grids::TransformRig&)>& body) {
#define ACCORD_OF_API(name) std::cref(api().name)
    grids::TransformRig rig(ACCORD_TRANSFORM_CALLS(ACCORD_OF_API), 1e-13, job().seed,
                            [](const std::string& wrong) { ADD_FAILURE() << wrong; });
#undef ACCORD_OF_API
    api().pw_gpu_init();
    body(rig);
    api().pw_gpu_finalize();
  }

  // With CP2K's default map, a spherical cutoff, and half of that sphere.
  void with_each_map(void (grids::TransformRig::*transform)(const Points&, const grids::WaveMap&)) {
    with_transforms([&](auto& rig) {
      for (const Points& n : kGridSizes) {
        for (const int kind : {0, 1, 2}) (rig.*transform)(n, wave_map(n, kind > 0, kind > 1));
      }
    });
  }
};
CHECKS_OF(PlaneWaves);

TEST_P(PlaneWaves, WholeGridGoesForward) {
  COVERS("PW-WHOLE-FORWARD", .once_on_mock = true);
  with_each_map(&grids::TransformRig::whole_forward);
}

TEST_P(PlaneWaves, WholeGridGoesBackward) {
  COVERS("PW-WHOLE-BACKWARD", .once_on_mock = true);
  with_each_map(&grids::TransformRig::whole_backward);
}

TEST_P(PlaneWaves, PlanesGoBothWays) {
  COVERS("PW-PLANES", .once_on_mock = true);
  with_transforms([](auto& rig) {
    for (const Points& n : kGridSizes) rig.planes(n);
  });
}

TEST_P(PlaneWaves, LinesGoBothWays) {
  COVERS("PW-LINES", .once_on_mock = true);
  with_transforms([](auto& rig) {
    for (const Points& n : kGridSizes) rig.lines(n[0], n[1] * n[2]);
  });
}

TEST_P(PlaneWaves, LinesAreGatheredAndScattered) {
  COVERS("PW-MAPPED-LINES", .once_on_mock = true);
  with_each_map(&grids::TransformRig::mapped_lines);
}

TEST_P(PlaneWaves, EveryLengthIsTransformed) {
  COVERS("PW-ANY-LENGTH", .time_factor = 3, .once_on_mock = true);
  with_transforms([&](auto& rig) {
    for (int n = 1; n <= (job().full ? 256 : 16); ++n) rig.lines(n, 3);
    // The longest by default, and one with the factors that EXTENDED_FFT_LENGTHS adds.
    for (const int n : {1024, 3 * 5 * 7 * 11}) rig.lines(n, 2);
    const Points extended = {7, 11, 14};
    rig.whole_forward(extended, wave_map(extended, false, false));
    rig.whole_backward(extended, wave_map(extended, false, false));
  });
}

TEST_P(PlaneWaves, MapIsReadAtEachCall) {
  COVERS("PW-MAP-MAY-CHANGE", .once_on_mock = true);
  with_transforms([](auto& rig) {
    const Points n = kGridSizes[0];
    grids::WaveMap map = wave_map(n, false, false);
    for (const size_t place : {size_t{0}, map.places.size() / 2, map.places.size() - 2}) {
      rig.whole_forward(n, map);
      rig.whole_backward(n, map);
      rig.mapped_lines(n, map);
      std::swap(map.places[place], map.places[place + 1]);
    }
    rig.whole_forward(n, map);
  });
}

TEST_P(PlaneWaves, EmptyCallsTouchNothing) {
  COVERS("PW-EMPTY-CALLS");
  with_transforms([&](auto&) {
    const Points none = {4, 0, 4}, some = {2, 2, 2};
    const std::vector<double> in(16, 1);
    const std::vector<int> map(8);
    std::vector<double> out = in;
    for (const auto* planes : {&api().pw_gpu_cff, &api().pw_gpu_ffc, &api().pw_gpu_cf, &api().pw_gpu_fc})
      (*planes)(in.data(), out.data(), none.data());
    api().pw_gpu_f(in.data(), out.data(), 1, 4, 0);
    api().pw_gpu_cfffg(in.data(), out.data(), map.data(), some.data(), 0, 1);
    api().pw_gpu_sfffc(in.data(), out.data(), map.data(), some.data(), 0, 1, 1);
    api().pw_gpu_fg(in.data(), out.data(), map.data(), some.data(), 0, 0, 1);
    api().pw_gpu_sf(in.data(), out.data(), map.data(), some.data(), 0, 0, 1, 1);
    EXPECT_EQ(out, in) << "an empty call wrote to out";
  });
}

TEST_P(PlaneWaves, InitAndFinalizeRepeat) {
  COVERS("PW-INIT-REPEATS");
  for (int start = 0; start < 2; ++start) {
    with_transforms([&](auto& rig) {
      rig.lines(6, 2);
      api().pw_gpu_init();
      rig.lines(6, 2);
    });
    api().pw_gpu_finalize();
  }
}

}  // namespace accord::check
