// Bounds, unwritten bytes, and the budget.
#include "rig.hpp"

namespace accord::mock::exact {
namespace {

TEST(Bounds, APointerKeepsItsBufferThroughChoicesLoopsCallsAndIntegers) {
  const Module module = compiled(R"(void put(global int* p) { *(global int*)((ulong)p + 4) = 7; }
      kernel void k(global int* a, global int* b, int swaps, long at) {
        for (int i = 0; i < swaps; ++i) { global int* t = a; a = b; b = t; }
        put((at < 0 ? b : a) + at - 1); })");
  Array<int> whole(8);
  View first = whole.view(), second = whole.view();
  first.size = second.size = second.offset = 16;
  const auto write = [&](int swaps, long at) {
    return defects_in(
        run(module, {{}, {pointer_to(first), pointer_to(second), value_of(swaps), value_of(at)}}));
  };
  EXPECT_THAT(write(2, 4), ElementsAre("outside a 16..20 line 1 item 0"));
  EXPECT_THAT(write(0, -1), ElementsAre("outside b -4..0 line 1 item 0"));
  EXPECT_THAT(write(1, 1L << 40), ElementsAre(StartsWith("outside b 4398046511104..")));
  EXPECT_THAT(whole.values, Each(0));
  EXPECT_THAT(write(1, 3), IsEmpty());
  EXPECT_EQ(whole.values[7], 7);
  second.read_only = true;
  EXPECT_THAT(write(1, 3), ElementsAre("read-only b 12..16 line 1 item 0"));
  first.extent.vacant = [](std::size_t) { return ByteSet::Bits{0xF00}; };
  EXPECT_THAT(write(0, 2), ElementsAre("vacant a 8..12 line 1 item 0"));
  first = {};
  EXPECT_THAT(write(0, 1), ElementsAre("outside a 4..8 line 1 item 0"));
}

TEST(Bounds, APointerFromMemoryIsLookedUp) {
  const Module module = compiled(R"(kernel void k(global ulong* table, int i) {
        int own[2] = {0, 0}; int* mine[2] = {own, own + 1};
        *mine[i] = 5; *(global int*)table[0] = own[i]; })");
  Array<int> other(1);
  Array<void*> table(1);
  table.values[0] = other.values.data();
  Launch launch{{}, {pointer_to(table), value_of(1)}};
  EXPECT_THAT(defects_in(run(module, launch)), ElementsAre("outside  0..4 line 3 item 0"));
  launch.find = [&](const void*) { return other.view(); };
  const Result result = run(module, launch);
  EXPECT_THAT(result.defects, IsEmpty());
  EXPECT_EQ(other.values[0], 5);
  EXPECT_EQ(result.touched.at(1).written.first_run({0, 8}).end, 4);
}

TEST(Bounds, OneLineMayFollowStoredPointersToSeveralBuffers) {
  const Module module = compiled(R"(kernel void k(global ulong* table, int count) {
        for (int i = 0; i < count; ++i) ((global int*)table[i % 2])[i / 2] += i + 1; })");
  Array<std::uintptr_t> table(2);
  Array<int> first(4), second(4);
  table.values = {reinterpret_cast<std::uintptr_t>(first.values.data()),
                  reinterpret_cast<std::uintptr_t>(second.values.data())};
  Launch launch{{}, {pointer_to(table), value_of(8)}};
  launch.find = [&](const void* address) -> std::optional<View> {
    for (View view : {first.view(), second.view()}) {
      view.size -= view.extent.owner == &second ? sizeof(int) : 0;
      if (address >= view.extent.data && address < view.extent.data + view.size) return view;
    }
    return std::nullopt;
  };
  const Result result = run(module, launch);
  EXPECT_THAT(defects_in(result), testing::AllOf(testing::Not(IsEmpty()), Each(StartsWith("outside"))));
  EXPECT_THAT(first.values, ElementsAre(1, 3, 5, 7));
  EXPECT_THAT(second.values, ElementsAre(2, 4, 6, 0));
  EXPECT_EQ(result.touched.at(1).written.first_run({0, 16}).end, 16);
  EXPECT_EQ(result.touched.at(2).written.first_run({0, 16}).end, 12);
}

TEST(Bounds, VariablesHaveThemToo) {
  const Module module = compiled(R"(constant int table[2] = {3, 4};
      kernel void k(global int* out, int i, int j) { local int tile[4];
        tile[j] = table[i]; out[0] = vload2(0, out + j).x; })");
  Array<int> out(5);
  const auto with = [&](int i, int j) {
    return defects_in(run(module, {{}, {pointer_to(out), value_of(i), value_of(j)}}));
  };
  EXPECT_THAT(with(1, 3), IsEmpty());
  EXPECT_THAT(with(2, 4),
              ElementsAre("outside table 8..12 line 3 item 0", "outside tile 16..20 line 3 item 0",
                          "outside out 20..24 line 3 item 0"));
}

TEST(Unwritten, BytesCountWhenTheyDecideOrYieldAResult) {
  const Module module = compiled(R"(typedef struct { char c; int i; double d; } S;
      kernel void k(global int* in, global int* out, int how) { local int tile[1]; int own[4] = {0};
        switch (how) {
          case 0: out[0] = in[1] + 1; break;
          case 1: if (in[1] > 0) out[0] = 1; break;
          case 2: out[in[1] & 1] = 1; break;
          case 3: own[how] = in[1]; out[0] = 2 * own[out[1] + 3]; break;
          case 4: tile[0] = in[1] * 2; out[0] = tile[0]; break;
          case 5: atomic_inc(in + 1); break;
          case 6: { S s = *(global S*)in; out[0] = s.i + 1; break; }
          case 7: { int4 v = *(global int4*)in; *(global int2*)out = v.yx * 2; break; }
          case 8: { int x = in[1] * 2; out[0] = out[1] ? x : 3; tile[0] = x; break; }
          case 9: { int4 v = *(global int4*)in * 2; out[0] = select(v.x, v.y, out[1]); break; }
          case 10: atomic_xchg(in + 1, 1); out[0] = in[1] + 1; break;
          case 11: *(global int4*)out = *(global int4*)in; break;
          case 12: *(global S*)out = *(global S*)in; break;
          case 13: *(global long*)out = *(global long*)in; break;
          case 14: { S s[2]; s[how - 14] = *(global S*)in; *(global S*)out = s[out[1]]; break; }
        } })");
  for (int how = 0; how <= 14; ++how) {
    SCOPED_TRACE(how);
    Array<int> in(4), out(4);
    in.written.remove({4, 8});
    const auto defects = defects_in(run(module, {{}, {pointer_to(in), pointer_to(out), value_of(how)}}));
    if (how < 8) {
      EXPECT_THAT(defects, ElementsAre("unwritten in 4..8 line " + std::to_string(how + 4) + " item 0"));
    } else {
      EXPECT_THAT(defects, IsEmpty());
    }
    const ByteSet::Range passed_on = out.written.first_gap({0, 16});
    EXPECT_EQ(passed_on.start, how > 10 ? 4 : 16);
    EXPECT_EQ(passed_on.end, how > 10 ? 8 : 16);
  }
}

TEST(Budget, ALaunchThatExceedsItIsUndoneUnlessItStrays) {
  const Module module = compiled(R"(kernel void k(global int* x, int shift) {
        x[(int)get_global_id(0) - shift] = 1; barrier(CLK_GLOBAL_MEM_FENCE); })");
  Array<int> x(4096, false);
  Launch launch{line_of(4096, 64), {pointer_to(x), value_of(0)}};
  launch.budget = 5000;
  EXPECT_FALSE(run(module, launch).finished);
  EXPECT_THAT(x.values, Each(0));
  EXPECT_TRUE(x.written.empty());
  launch.operands[1] = value_of(1);
  const Result result = run(module, launch);
  EXPECT_TRUE(result.finished);
  EXPECT_GT(result.cost, 4096 * (1 + kItemCost + kBarrierCost));
  EXPECT_EQ(x.values[4094], 1);
  launch.operands[1] = value_of(-1);
  EXPECT_THAT(defects_in(run(module, launch)), ElementsAre("outside x 16384..16388 line 2 item 4095"));
}

}  // namespace
}  // namespace accord::mock::exact
