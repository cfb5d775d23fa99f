#include <set>

#include "programs/company.hpp"
#include "programs/generator.hpp"
#include "programs/habits.hpp"
#include "programs/shrink.hpp"
#include "runner/contract.hpp"
#include "support/text.hpp"
#include "tool.hpp"

namespace accord::check {

class Operations : public Tool, public ::testing::WithParamInterface<Interface> {
 protected:
  Operations() {
    job.library = backend("starter");
    job.interface = GetParam();
    job.on_mock = true;  // for short programs
  }

  std::vector<Program> calls_of(bool recommended, int first, int last) const {
    const Generator generator(job, recommended ? Family::recommended : Family::required);
    std::vector<Program> programs;
    for (int number = first; number <= last; ++number)
      programs.push_back(lower(generator.program(number), job.interface, 64));
    return programs;
  }

  Job job;
};

TEST(NewNumbers, FillARangeThatEndsWithinANumber) {
  Bytes bytes(16, 0xEE);
  operation(Op::host_numbers).effect.apply({bytes.data()}, {.size = 12});
  EXPECT_EQ(Bytes(bytes.begin() + 8, bytes.end()), (Bytes{0, 0, 0, 0, 0xEE, 0xEE, 0xEE, 0xEE}));
}

// Whether lowering uploads anything between a product and a second one that has its C for A.
bool uploads_between_chained_products(bool small_numbers) {
  const auto work =
      std::make_shared<const KernelWork>(std::vector(200, Product{{80, 80, 80}, 0, 0, 0, 0}), true);
  Program program{"", std::vector<Buffer>(5, {Buffer::Kind::device, kMiB})};
  program.small_numbers = small_numbers;
  const auto launch = [&](int c, int a) {
    const std::size_t size = work->bytes_of(Content::matrix_c, dbcsr_type_real_8);
    return Step{.op = Op::multiply_batch,
                .operands = {{{c, 0, size},
                              {a, 0, size},
                              {3, 0, size},
                              {4, 0, work->bytes_of(Content::tasks, dbcsr_type_real_8)}}},
                .value = 1,
                .work = work};
  };
  program.steps = {launch(2, 0), launch(1, 0), launch(2, 1)};
  const std::vector<Step> calls = lower(program, Interface::dbm, 0).steps;
  const auto last = std::ranges::find(calls.rbegin(), calls.rend(), Op::multiply_batch, &Step::op);
  const auto previous = std::ranges::find(last + 1, calls.rend(), Op::multiply_batch, &Step::op);
  return std::ranges::count(last, previous, Op::upload, &Step::op) > 0;
}

TEST(NewNumbers, ReplaceAProductOnlyIfTheNextWouldBeInexact) {
  EXPECT_FALSE(uploads_between_chained_products(true));
  EXPECT_TRUE(uploads_between_chained_products(false));
}

TEST_P(Operations, ProgramsUseEveryOperationThatTheirLevelAllows) {
  for (const bool recommended : {false, true}) {
    std::set<Op> used;
    for (const Program& program : calls_of(recommended, 0, 120)) {
      for (const Step& call : program.steps) used.insert(call.op);
    }
    for (const Operation& row : all_operations()) {
      const bool allowed =
          row.offered_by(GetParam()) && (row.weight == 0 || row.drawn_for(GetParam(), recommended));
      const bool never_restarts = row.op == Op::init && runtime_of(GetParam()) == Interface::offload;
      // Only the long programs take turns, have signals, or visit the other runtime.
      const bool only_long = row.op == Op::mark || row.op == Op::interrupt || row.op == Op::other_runtime;
      EXPECT_EQ(used.contains(row.op), allowed && !never_restarts && !only_long)
          << row.name << ", " << recommended;
    }
  }
}

TEST_P(Operations, AFewProgramsHaveEveryPairOfConditions) {
  const Generator generator(job, Family::required);
  EXPECT_THAT(generator.coverage(1), ::testing::StartsWith("0 of "));
  const std::vector<std::string> words = support::split(generator.coverage(24), ' ');
  EXPECT_EQ(words.at(0), words.at(2));
  // Another seed draws other cases, and finds the same pairs possible.
  job.seed = 2;
  EXPECT_EQ(Generator(job, Family::required).coverage(1000), generator.coverage(1000));
}

// A C form that disagreed with its row would give a reproducer that fails on a sound backend.
TEST_P(Operations, CFormsAgreeWithTheModel) {
  std::vector<Program> programs = calls_of(true, 0, 1);
  const Generator generator(job, Family::recommended);
  programs.push_back(lower(generator.cycle(generator.operations(), 2), job.interface, 0));
  Drafter drafter(1, "", job.interface, false);
  for (int buffer = 0; buffer < kKernelBuffers; ++buffer) drafter.add_buffer(Buffer::Kind::device, 2 * kMiB);
  for (const Op op : drafter.data_operations()) {
    for (const libsmm_acc_data_t type : Drafter::types_for(op)) {
      if (!operation(op).is_kernel()) continue;
      drafter.add(drafter.draw(
          op, {.type = type, .work = draw_work(drafter.random, {op, type, {{3, 81, 2}, {5, 4, 7}}, 6})}));
    }
  }
  if (drafter.has_kernels()) {
    const std::vector<Product> past_its_limit = {{{3, 13, 2}, 0, 0, 0, 0}};
    drafter.add(drafter.draw(drafter.multiplication(),
                             {.work = std::make_shared<const KernelWork>(past_its_limit, true, 0, 12)}));
  }
  programs.push_back(lower(drafter.program, job.interface, 0));
  if (!drafter.has_kernels())
    programs.push_back(lower(draw_overlapping_waits({1, "", job.interface, true}), job.interface, 0));
  programs.push_back(
      lower({"", {}, {{.op = Op::interrupt, .value = 1}, {.op = Op::other_runtime, .value = 1}}},
            job.interface, 0));
  Program patterns{"", {{Buffer::Kind::pinned, 256}}};
  for (std::size_t i = 0; i < kPatterns.size(); ++i)
    patterns.steps.push_back(
        {.op = Op::host_write, .operands = {{{0, 20 * i, 20}}}, .value = -1 - static_cast<int>(i)});
  programs.push_back(lower(patterns, job.interface, 0));
  if (job.interface == Interface::libsmm)
    programs.push_back(lower({"", {}, {{.op = Op::finalize, .value = 1}}}, job.interface, 0));
  if (job.interface == Interface::acc) {
    // Each round clears what the refusals have stored.
    const std::vector<Step> refusals = {
        {.op = Op::allocate_too_much}, {.op = Op::allocate_too_much, .value = 1}, {.op = Op::clear_errors}};
    programs.push_back(lower({"", {}, refusals}, job.interface, 0));
  }
  const std::string source = file_with("program.c", as_c_program(programs, job, true));
  const char* script =
      R"("$0" -std=c99 -Wall -Werror -fopenmp $3 -O0 "$1" "$2" -Wl,-rpath,"${2%/*}" -o "$1.out" && OMP_WAIT_POLICY=passive "$1.out")";
  const auto outcome = support::run({{"sh", "-c", script, C_COMPILER, source, job.library, C_FLAGS}});
  EXPECT_THAT(outcome.output, HasSubstr("agrees with the model"));
}

// The interpreter does not check them, and a step that left its buffer, or a copy onto its source, would
// blame the backend.
TEST_P(Operations, EveryFamilyStaysWithinItsBuffers) {
  job.on_mock = false;
  const bool kernels = job.interface != runtime_of(job.interface);
  for (const Family family :
       {Family::required, Family::recommended, Family::repeats, kernels ? Family::shapes : Family::rows}) {
    const Generator generator(job, family);
    for (int number = 0; number < generator.programs(); ++number) {
      const Program program = generator.program(number);
      const auto is_invalid = [&](const Step& step) {
        const Operation& row = operation(step.op);
        for (std::size_t i = 0; i < row.operands.size() && row.moves_data(); ++i) {
          const bool made_by_lowering = row.is_kernel() && row.operands[i].side == Side::host;
          if (!made_by_lowering && step.operands[i].end() > program.buffers.at(step.operands[i].buffer).size)
            return true;
        }
        return row.needs == Needs::disjoint_operands && step.operands[0].overlaps(step.operands[1]);
      };
      EXPECT_TRUE(std::ranges::none_of(program.steps, is_invalid))
          << static_cast<int>(family) << ", " << number;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Operations,
                         ::testing::Values(Interface::offload, Interface::acc, Interface::libsmm,
                                           Interface::dbm));

TEST(Table, RowsAreInOrderAndNameRequirements) {
  for (const Operation& row : all_operations()) {
    EXPECT_EQ(&operation(row.op), &row) << row.name;
    if (*row.rule != '\0') {
      EXPECT_EQ(find_requirement(row.rule).id, row.rule);
    }
  }
}

TEST(Shrinking, KeepsTheStepsThatMatterInAnyProgram) {
  const ProgramSource source = [](int number) {
    Program program{.name = "", .steps = std::vector<Step>(100)};
    for (int step = 0; step < 100; ++step) program.steps[step].value = 100 * number + step;
    return program;
  };
  const auto fails = [&](const Excerpt& excerpt) {
    std::set<int> wanted = {17, 403, 499};
    for (const Program& program : Excerpt::parse(excerpt.text()).programs(source)) {
      for (const Step& step : program.steps) wanted.erase(step.value);
    }
    return wanted.empty() && excerpt.with_holds;
  };
  EXPECT_EQ(shrink(Excerpt::whole(source, 0, 4), fails, [] { return true; }).text(),
            "0 1 1 0 17 18 4 3 4 4 99 100");
}

// Its pending work may have been waited for by another thread, which nothing else orders with this one.
TEST(Lowering, ANewStreamDoesNotStandForAnOldOneUntilThatIsGone) {
  const Step::Place device = {0, 0, 64}, host = {1, 0, 64};
  const Program drawn{"",
                      {{Buffer::Kind::device, 64}, {Buffer::Kind::pinned, 64}},
                      {{.op = Op::zero, .operands = {device}, .thread = 1},
                       {.op = Op::destroy_stream, .thread = 2},
                       {.op = Op::record, .stream = 1, .thread = 1},
                       {.op = Op::download, .stream = 1, .operands = {host, device}, .thread = 1}}};
  int synchronize = -1, followed = -1;
  for (int number = 0; const Step& call : lower(drawn, Interface::acc, 0).steps) {
    if (call.op == Op::stream_sync && synchronize < 0) synchronize = number;
    if (call.thread == 1) followed = std::max(followed, call.after[2]);
    ++number;
  }
  EXPECT_GE(followed, synchronize);
  EXPECT_GE(synchronize, 0);
}

// A wait that lowering had to add would let the held command finish, and leave the ring nothing to overwrite.
TEST(Lowering, NoWaitInterruptsALongRow) {
  const Program calls =
      lower(draw_long_rows({1, "", Interface::acc, false}, 200, 100 * 200), Interface::acc, 64);
  std::vector<int> commands_behind_holds;
  bool held = false;
  for (const Step& call : calls.steps) {
    const Operation& row = operation(call.op);
    if (row.is_host_wait()) held = false;
    if (call.holds > 0) held = true, commands_behind_holds.push_back(0);
    if (held && row.is_copy()) ++commands_behind_holds.back();
  }
  EXPECT_THAT(commands_behind_holds,
              ::testing::AllOf(::testing::SizeIs(4), ::testing::Each(::testing::Ge(100))));
}

TEST(Lowering, ATurnPassesOnBeforeAWaitAndAfterAnyOtherCall) {
  const Program drawn{"",
                      {},
                      {{.op = Op::record, .thread = 0, .in_turn = true},
                       {.op = Op::event_sync, .thread = 1, .in_turn = true},
                       {.op = Op::query, .thread = 2, .in_turn = true}}};
  const std::vector<Step> calls = lower(drawn, Interface::acc, 0).steps;
  const auto number_of = [&](Op op) { return std::ranges::find(calls, op, &Step::op) - calls.begin(); };
  const auto wait = number_of(Op::event_sync), query = number_of(Op::query);
  EXPECT_GT(calls.at(wait - 1).after[0], number_of(Op::record));
  EXPECT_EQ(calls.at(query - 1).after[1], wait - 1);
  EXPECT_LT(calls.at(query).after[1], wait);
}

}  // namespace accord::check
