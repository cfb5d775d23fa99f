#include <set>

#include "programs/program.hpp"
#include "tool.hpp"

namespace accord::check {

class Operations : public Tool, public ::testing::WithParamInterface<Interface> {
 protected:
  Operations() {
    job.library = backend("starter");
    job.interface = GetParam();
  }

  Job job;
};

TEST_P(Operations, ProgramsUseEveryOperationOfTheInterface) {
  std::set<Op> used = {Op::activate, Op::init};
  if (runtime_of(GetParam()) == Interface::acc) used.insert(Op::finalize);
  for (int seed = 0; seed < 10; ++seed) {
    for (const Step& call : lower(draw_steps(seed, GetParam()), job)) used.insert(call.op);
  }
  for (const Operation& row : all_operations()) {
    const bool required = row.offered_by(GetParam()) && (row.weight == 0 || row.drawn_for(GetParam()));
    EXPECT_EQ(used.contains(row.op), required) << static_cast<int>(row.op);
  }
}

// A C form that disagreed with its row would give a reproducer that fails on a sound backend.
TEST_P(Operations, CFormsAgreeWithTheModel) {
  job.on_mock = true;  // for short filler
  std::vector<Step> steps;
  for (int seed = 0; seed < 4; ++seed) {
    for (const Step& step : draw_steps(seed, GetParam())) steps.push_back(step);
  }
  const std::string source = file_with("program.c", as_c_program(lower(steps, job), job, true));
  const char* script =
      R"("$0" -std=c99 -Wall -Werror -fopenmp $3 -O0 "$1" "$2" -Wl,-rpath,"${2%/*}" -o "$1.out" && OMP_WAIT_POLICY=passive "$1.out")";
  const auto outcome = support::run({{"sh", "-c", script, C_COMPILER, source, job.library, C_FLAGS}});
  EXPECT_THAT(outcome.output, HasSubstr("agrees with the model"));
}

INSTANTIATE_TEST_SUITE_P(All, Operations,
                         ::testing::Values(Interface::offload, Interface::acc, Interface::libsmm,
                                           Interface::dbm));

}  // namespace accord::check
