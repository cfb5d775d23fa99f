// What orders work-items, and what only looks like a race.
#include "rig.hpp"

namespace accord::mock::exact {
namespace {

const std::string kWarpFunctions =
    "void __accord_sync_warp(ulong); ulong __accord_shuffle(ulong, ulong, uint); ulong "
    "__accord_ballot(ulong, int);"
    "uint __accord_lane(void); uint __accord_warp_size(void);";

TEST(Races, CommonIdiomsAreNone) {
  const Module module =
      compiled(R"(kernel void k(global float* sum, global int4* parts, global int* flag, int bug) {
        const int i = get_global_id(0);
        union { int i; float f; } seen = {.f = *sum}, guess;
        do { guess = seen; seen.i = atomic_cmpxchg((global int*)sum, guess.i, as_int(guess.f + 1)); } while (seen.i != guess.i);
        if (i == 0) parts->x = parts->x + 1;
        if (i == 1) parts->yz = parts->zy + 2;
        if (i == 2) (*parts)[bug == 1 ? 2 : 3] = 3;
        *flag = 1;
        if (i == 7 && bug == 2) *flag = 2; })");
  Array<float> sum(1);
  Array<int> parts(4), flag(1);
  const auto with = [&](int bug) {
    return defects_in(
        run(module, {line_of(8, 4), {pointer_to(sum), pointer_to(parts), pointer_to(flag), value_of(bug)}}));
  };
  EXPECT_THAT(with(0), IsEmpty());
  EXPECT_EQ(sum.values[0], 8);
  EXPECT_THAT(parts.values, ElementsAre(1, 2, 2, 3));
  EXPECT_THAT(with(1), ElementsAre("race parts 8..12 line 6 item 1, line 7 item 2"));
  EXPECT_THAT(with(2), ElementsAre("race flag 0..4 line 8 item 0, line 9 item 7"));
}

TEST(Races, AFenceAndAnAtomicPublish) {
  const Module module =
      compiled(R"(kernel void k(global int* parts, global int* count, int fenced) { local int last;
        if (get_local_id(0) == 0) {
          parts[get_group_id(0)] = 1;
          if (fenced) mem_fence(CLK_GLOBAL_MEM_FENCE);
          last = atomic_inc(count) == 3; }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (last) parts[4 + get_local_id(0)] = parts[get_local_id(0)]; })");
  for (const int fenced : {0, 1}) {
    Array<int> parts(8), count(1);
    const Result result =
        run(module, {line_of(16, 4), {pointer_to(parts), pointer_to(count), value_of(fenced)}});
    EXPECT_EQ(result.defects.size(), 1 - fenced);
    EXPECT_THAT(parts.values, Each(1));
  }
}

TEST(Races, AWorkItemMayWaitForALaterOne) {
  const Module module = compiled(R"(kernel void k(global atomic_int* flag, global int* x) {
        if (get_local_id(0) == 1) { x[0] = 4; atomic_store(flag, 1); return; }
        while (atomic_load_explicit(flag, memory_order_acquire) == 0) {}
        x[1] = x[0]; })",
                                 "-cl-std=CL3.0");
  Array<int> flag(1), x(2);
  EXPECT_THAT(defects_in(run(module, {line_of(2, 2), {pointer_to(flag), pointer_to(x)}})), IsEmpty());
  EXPECT_THAT(x.values, Each(4));
}

TEST(Races, AnAtomicSumIsNotSafeToRead) {
  const Module module = compiled(R"(kernel void k(global int* sum, int reader) {
        atomic_add(sum + 2, 1);
        if (get_global_id(0) == reader) sum[1] = sum[0];
        atomic_add(sum, 1); })");
  Array<int> sum(3);
  const auto with = [&](int reader) {
    return defects_in(run(module, {line_of(8, 4), {pointer_to(sum), value_of(reader)}}));
  };
  EXPECT_THAT(with(-1), IsEmpty());
  EXPECT_THAT(sum.values, ElementsAre(8, 0, 8));
  EXPECT_THAT(with(0), ElementsAre("race sum 0..4 line 3 item 0, line 4 item 1"));
  EXPECT_THAT(with(7), ElementsAre("race sum 0..4 line 4 item 0, line 3 item 7"));
}

TEST(Barriers, AllMustReachTheSameWithWhateverFlags) {
  const Module module = compiled(R"(kernel void k(global int* x, int how) { const int i = get_local_id(0);
        if (how == 1 && i == 2) return;
        x[i] = i;
        if (how == 2 && i == 3) barrier(CLK_GLOBAL_MEM_FENCE);
        else barrier(how == 3 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
        x[4 + i] = x[3 - i]; })");
  Array<int> x(8);
  const auto with = [&](int how, bool may_exit = false) {
    return defects_in(run(module, {.grid = line_of(4, 4),
                                   .operands = {pointer_to(x), value_of(how)},
                                   .exit_passes_barriers = may_exit}));
  };
  EXPECT_THAT(with(0), IsEmpty());
  EXPECT_THAT(x.values, ElementsAre(0, 1, 2, 3, 3, 2, 1, 0));
  EXPECT_THAT(with(1), ElementsAre("divergence line 5 item 0, line 0 item 2"));
  EXPECT_THAT(with(1, true), IsEmpty());
  EXPECT_THAT(with(2), ElementsAre("divergence line 5 item 0, line 4 item 3"));
  EXPECT_THAT(with(3), IsEmpty());
}

TEST(Warps, HaveEitherSize) {
  const Module module =
      compiled(kWarpFunctions + R"(kernel void k(global ulong* out, int how) { local ulong tile[128];
        const uint i = get_local_id(0), lane = __accord_lane(), size = __accord_warp_size();
        ulong sum = i;
        for (uint step = size / 2; step > 0; step /= 2) sum += __accord_shuffle(-1, sum, lane ^ step);
        if (how == 3 && lane == 1) barrier(CLK_LOCAL_MEM_FENCE);
        tile[i] = sum + lane;
        if (how != 1) __accord_sync_warp(-1);
        out[i] = tile[how == 2 ? i ^ size : i ^ 1];
        if (lane % 2 == 0) return;
        out[128 + i] = __accord_ballot(-1, lane >= size - 4); })");
  for (const unsigned size : {32U, 64U}) {
    Array<std::uint64_t> out(256);
    const auto with = [&](int how) {
      return defects_in(
          run(module,
              {.grid = line_of(128, 128), .operands = {pointer_to(out), value_of(how)}, .warp_size = size}));
    };
    EXPECT_THAT(with(0), IsEmpty());
    EXPECT_EQ(out.values[size], size * (3 * size - 1) / 2 + 1);
    EXPECT_EQ(out.values[255], std::uint64_t{0b1010} << (size - 4));
    EXPECT_THAT(with(1), ElementsAre(StartsWith("race tile")));
    EXPECT_THAT(with(2), ElementsAre(StartsWith("race tile")));
    EXPECT_THAT(with(3), ElementsAre("divergence line 7 item 0, line 5 item 1"));
  }
}

// The first reader is ordered before the writer, and the second is not.
TEST(Warps, OneReaderHidesNoOther) {
  const Module module = compiled(kWarpFunctions + R"(kernel void k(global int* x, int synchronised) {
        const uint i = get_local_id(0);
        __accord_sync_warp(-1);
        barrier(CLK_GLOBAL_MEM_FENCE);
        int seen = i == 0 ? x[0] : 0;
        __accord_sync_warp(-1);
        if (i == 1) seen = x[0];
        if (synchronised) __accord_sync_warp(-1);
        x[i == 2 ? 0 : 1 + i] = seen + 1; })");
  Array<int> x(5);
  const auto with = [&](int synchronised) {
    return defects_in(run(module, {line_of(4, 4), {pointer_to(x), value_of(synchronised)}}));
  };
  EXPECT_THAT(with(1), IsEmpty());
  EXPECT_THAT(with(0), ElementsAre("race x 0..4 line 7 item 1, line 9 item 2"));
}

}  // namespace
}  // namespace accord::mock::exact
