// What the compiler understands, what it declines, and its cache.
#include <cmath>
#include <filesystem>
#include <fstream>

#include "rig.hpp"
#include "support/files.hpp"

namespace accord::mock::exact {
namespace {

TEST(Language, IdsArgumentsAndMathematics) {
  const Module module = compiled(R"(typedef struct { char c; double scale; } S;
      inline double wave(double x) { double c; return sincos(x, &c) + c; }
      kernel void k(global double* out, S s, int4 v, int zero) {
        if (get_global_id(0) != 13 || get_global_id(1) != 22 || get_global_id(2) != 31) return;
        out[0] = wave(s.scale); s.scale = v.z; out[1] = s.scale;
        out[2] = get_local_id(0) + 10 * get_group_id(1) + 100 * get_num_groups(0) + 1000 * get_work_dim() +
                 10000 * get_global_size(v.w) + get_global_offset(1) / 100.0;
        out[3] = mad_hi(1u << 31, 8u, 1u) + (v.x / zero + INT_MIN / (zero - 1)) * zero;
        prefetch(out, 1);
        printf("%d%% %v4hld|%5.2f %s %c %lx %hhu\n", -v.x, v, s.scale, "ok", 'x', 1UL << 40, 257); })");
  struct {
    char c;
    double scale;
  } s{1, 0.5};
  Array<double> out(4);
  const Result result =
      run(module, {{3, {10, 20, 30}, {4, 3, 2}, {2, 1, 2}},
                   {pointer_to(out), value_of(s), value_of(std::array{1, 2, 3, 4}), value_of(0)}});
  EXPECT_THAT(defects_in(result), IsEmpty());
  EXPECT_THAT(out.values, ElementsAre(testing::DoubleEq(std::sin(0.5) + std::cos(0.5)), 3, 13221.2, 5));
  EXPECT_EQ(result.printed, "-1% 1,2,3,4| 3.00 ok x 10000000000 1\n");
}

TEST(Language, AtomicsAndCopiesByTheGroup) {
  const Module module = compiled(R"(kernel void k(global int* x, global atomic_int* y, global const int* in) {
        local int tile[4]; const int i = get_local_id(0);
        event_t done = async_work_group_copy(tile, in, 4, 0); wait_group_events(1, &done);
        atomic_min(x, -tile[3 - i]); atomic_max((global uint*)x + 1, (uint)-i); atomic_dec(x + 2);
        atomic_fetch_xor(y, 1 << i);
        int seen = 0; while (!atomic_compare_exchange_weak(y + 1, &seen, seen + 2)) {}
        if (!atomic_flag_test_and_set((global atomic_flag*)y + 2)) x[3] = get_local_linear_id() + 9; })",
                                 "-cl-std=CL3.0");
  Array<int> x(4), y(3), in(4);
  in.values = {1, 5, 2, 3};
  EXPECT_THAT(defects_in(run(module, {line_of(4, 4), {pointer_to(x), pointer_to(y), pointer_to(in)}})),
              IsEmpty());
  EXPECT_THAT(x.values, ElementsAre(-5, -1, -4, 9));
  EXPECT_THAT(y.values, ElementsAre(15, 8, 1));
}

TEST(Ptx, ShufflesVotesAndProducts) {
  const Module module = compiled(R"ptx(kernel void k(global int* out, global double* c) {
        const int i = get_local_id(0); int up, down, across, all; out += 4 * i;
        __asm__("shfl.sync.up.b32 %0, %1, 2, 0x1800, -1;" : "=r"(up) : "r"(i));
        __asm__("shfl.sync.down.b32 %0, %1, 2, 0x181f, -1;" : "=r"(down) : "r"(i));
        __asm__("{ .reg .b32 l;\n mov.u32 l, %%laneid; shfl.sync.bfly.b32 %0, l, 5, 31, -1; }" : "=r"(across));
        __asm__("{ .reg .pred p; setp.lt.u32 p, %1, 32; vote.sync.all.pred %0, p, -1; }" : "=r"(all) : "r"(i));
        vstore4((int4)(up, down, across, all), 0, out);
        double d[4] = {1, 1, 1, 1}; const int row = i / 4, k = i % 4;
        __asm__("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
            : "d"(row + 20.0 * k), "d"(row + 8 + 20.0 * k), "d"(row + 20.0 * (k + 4)), "d"(row + 8 + 20.0 * (k + 4)),
              "d"(k - 3.0 * row), "d"(k + 4 - 3.0 * row));
        for (int j = 0; j < 4; ++j)
          __asm__ volatile("red.global.add.f64 [%0], %1;" ::"l"(c + (row + j / 2 * 8) * 8 + 2 * k + j % 2), "d"(d[j])); })ptx");
  Array<int> out(128);
  Array<double> c(128);
  EXPECT_THAT(defects_in(run(module, {line_of(32, 32), {pointer_to(out), pointer_to(c)}})), IsEmpty());
  for (int i = 0; i < 32; ++i) {
    EXPECT_THAT(std::vector(out.values.data() + 4 * i, out.values.data() + 4 * i + 4),
                ElementsAre(i % 8 < 2 ? i : i - 2, i % 8 > 5 ? i : i + 2, i ^ 5, 1));
  }
  for (int i = 0; i < 128; ++i) {
    const int row = i / 8, column = i % 8;
    double sum = 1;
    for (int k = 0; k < 8; ++k) sum += (row + 20.0 * k) * (k - 3.0 * column);
    EXPECT_EQ(c.values[i], sum) << i;
  }
}

TEST(Compiler, SaysWhatItLacks) {
  const auto problem = [](const std::string& source) {
    return Compiler(KERNEL_COMPILER).compile({{source}}, "k").description.problem;
  };
  EXPECT_THAT(problem("kernel void k() { __asm__(\"trap;\"); }"), HasSubstr("inline PTX has trap"));
  EXPECT_THAT(problem("void other(); kernel void k() { other(); }"), HasSubstr("calls other"));
  EXPECT_THAT(problem("kernel void k() { oops; }"), HasSubstr("undeclared identifier 'oops'"));
  EXPECT_THAT(Compiler("/absent").compile({{""}}, "k").description.problem, HasSubstr("llvm-15-dev"));
}

TEST(Compiler, FollowsIncludedFilesAndMendsItsCache) {
  const support::TemporaryFolder folder;
  const char* outer = std::getenv("XDG_CACHE_HOME");
  const std::string cache = outer != nullptr ? outer : "";
  setenv("XDG_CACHE_HOME", folder.file("cache").c_str(), 1);
  const Compiler compiler(KERNEL_COMPILER);
  const auto value_with = [&](const std::string& header) {
    support::write_file(folder.file("value.h"), header);
    std::vector<Unit> units = {
        {"#include \"value.h\"\nint more(); kernel void k(global int* x) {\nx[1] = 0; *x = VALUE + more(); }",
         "-I \"" + folder.path() + "\""},
        {"# include \"sub/more.h\"\nint more() { return MORE; }", "", {{"sub/more.h", "#define MORE 10"}}}};
    compiler.expand(units);
    std::filesystem::remove(folder.file("value.h"));
    const Module module = compiler.compile(units, "k");
    if (!module.library) throw std::runtime_error(module.description.problem);
    Array<int> x(1);
    const Result result = run(module, {{}, {pointer_to(x)}});
    EXPECT_THAT(defects_in(result), ElementsAre("outside x 4..8 line 3 item 0"));
    EXPECT_EQ(result.defects.at(0).witnesses.at(0).site.file, "");
    return x.values[0];
  };
  EXPECT_EQ(value_with("#define VALUE 1\n"), 11);
  EXPECT_EQ(value_with("#define VALUE 2\n"), 12);
  int entries = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder.file("cache/accord/kernels")))
    std::ofstream(entry.path() / (entries++ == 0 ? kCodeFile : kDescriptionFile)) << "damaged";
  EXPECT_EQ(entries, 2);
  EXPECT_EQ(value_with("#define VALUE 1\n"), 11);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.file("cache/accord/kernels")), {}), 2);
  setenv("XDG_CACHE_HOME", cache.c_str(), 1);
}

}  // namespace
}  // namespace accord::mock::exact
