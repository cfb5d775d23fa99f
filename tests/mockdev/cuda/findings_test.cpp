// What the mock finds in CUDA and HIP programs, and how it fails their calls.
#include <algorithm>

#include "support/text.hpp"
#include "tool/fixture.hpp"

namespace accord::mock::test {
namespace {

struct Mistake {
  const char* name;
  const char* id;
  const char* level;
  Strings options = {};
};

void PrintTo(const Mistake& mistake, std::ostream* stream) { *stream << mistake.name; }

class CudaFindings : public Tool {
 protected:
  int run_in(const char* program, Strings options, const Strings& arguments) {
    options.insert(options.end(), {"--", std::string(BUILT "/") + program});
    options.insert(options.end(), arguments.begin(), arguments.end());
    return mock(options);
  }

  // The roles of the steps whose lines the client has marked for them.
  Strings marked_roles() const {
    static const Strings kLines =
        support::split(support::read_text_file(SOURCES "/client.cu", 1 << 20), '\n');
    Strings roles;
    const Json steps = report()["findings"][0]["steps"];
    for (const Json& step : steps) {
      const std::string role = step["role"];
      const int line = step["line"].is_number() ? step["line"].get<int>() : 0;
      if (line > 0 && kLines.at(line - 1).ends_with("// at: " + role)) roles.push_back(role);
    }
    return roles;
  }
};

class CudaFindingsOfTwins : public CudaFindings,
                            public testing::WithParamInterface<std::tuple<Mistake, Strings>> {};

TEST_P(CudaFindingsOfTwins, NameTheMistakeAndSpareItsCure) {
  const auto& [mistake, roles] = GetParam();
  for (const char* program : {"cuda_client", "hip_client"}) {
    SCOPED_TRACE(program);
    EXPECT_EQ(run_in(program, mistake.options, {mistake.name, "mended"}), 0) << outcome.output;
    EXPECT_THAT(findings(), IsEmpty()) << outcome.output;
    // With a warning, the program must also have got its result.
    EXPECT_EQ(run_in(program, mistake.options, {mistake.name}), std::string(mistake.level) == "error" ? 3 : 0)
        << outcome.output;
    ASSERT_THAT(findings(), ElementsAre(mistake.id)) << outcome.output;
    EXPECT_EQ(report()["findings"][0]["level"], mistake.level);
    EXPECT_THAT(marked_roles(), testing::UnorderedElementsAreArray(roles)) << outcome.output;
  }
}

const std::vector<std::tuple<Mistake, Strings>> kMistakes = {
    {{"missing_wait", "HAZARD-READ-AFTER-WRITE", "error"}, {"write", "read"}},
    {{"missing_wait", "HAZARD-READ-AFTER-WRITE", "error", {"--schedule", "eager", "--profile", "awkward"}},
     {"write", "read"}},
    {{"halves_overlap", "HAZARD-WRITE-AFTER-WRITE", "error"}, {"write", "write"}},
    {{"table_of_pointers", "HAZARD-WRITE-AFTER-WRITE", "error"}, {"write", "write"}},
    {{"non_blocking_stream", "HAZARD-READ-AFTER-WRITE", "error"}, {"write", "read"}},
    {{"order_rests_on_free", "HAZARD-READ-AFTER-WRITE", "warning"}, {"write", "read"}},
    {{"pageable_source_reused", "HAZARD-SOURCE-CHANGED", "warning"}, {"read"}},
    {{"pinned_source_reused", "HAZARD-SOURCE-CHANGED", "error"}, {"read"}},
    {{"managed_read_early", "HAZARD-EARLY-HOST-ACCESS", "error", {"--guard-host"}}, {"touch"}},
    {{"freed_in_another_stream", "HAZARD-WRITE-AFTER-WRITE", "error"}, {"write", "write"}},
    {{"stream_used_late", "USE-AFTER-RELEASE", "error"}, {"use", "free"}},
    {{"memory_used_late", "USE-AFTER-RELEASE", "error"}, {"use", "free"}},
    {{"event_leaks", "LEAK", "warning"}, {"made"}},
    {{"reads_past_end", "KERNEL-READS-PAST-END", "error"}, {"read", "launch"}},
    {{"host_pointer_passed", "KERNEL-READS-PAST-END", "error"}, {"read", "launch"}},
    {{"barrier_missing", "KERNEL-RACE", "error"}, {"read", "write"}},
    {{"lanes_in_step", "KERNEL-RACE", "warning"}, {}},
    {{"lanes_share_a_sum", "KERNEL-RACE", "error"}, {"write", "write"}},
    {{"product_too_early", "HAZARD-READ-AFTER-WRITE", "error"}, {"write", "read"}},
    {{"transform_too_early", "HAZARD-WRITE-AFTER-READ", "error"}, {"read", "write"}},
    {{"peer_not_enabled", "KERNEL-READS-PAST-END", "error", {"--profile", "two-gpus"}}, {"read", "launch"}},
    {{"kernel_allocates", "KERNEL-NOT-RUN", "error"}, {"launch"}}};
INSTANTIATE_TEST_SUITE_P(All, CudaFindingsOfTwins, testing::ValuesIn(kMistakes));

TEST_F(CudaFindings, TheRulesGiveWhatAGpuGave) {
  // Many of them race on purpose, to see which side comes first.
  mock({"--no-hazards", "--", "sh", "-c", "\"$0\" >\"$1\"", std::string(BUILT) + "/cuda_rules",
        folder.file("rules.txt")});
  Strings gpu = support::split(support::read_text_file(SOURCES "/differential/h200.txt", 1 << 20), '\n');
  // cuBLAS prints a complaint of its own about a bad argument.
  std::erase_if(gpu, [](const std::string& line) { return line.starts_with(" ** On entry"); });
  EXPECT_EQ(text_of("rules.txt"), support::join(gpu, "\n"));
  EXPECT_THAT(outcome.output, HasSubstr("thread: [0,0,0] Assertion `n > 0` failed."));
}

TEST_F(CudaFindings, SpeakEachApisWords) {
  run_in("cuda_client", {"--trace", folder.file("trace.json")}, {"missing_wait"});
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("upload on stream 1 \"uploads\""), HasSubstr("cudaMemcpyAsync"),
                                    HasSubstr("cudaLaunchKernel"), Not(HasSubstr("queue"))));
  EXPECT_THAT(text_of("trace.json"), AllOf(HasSubstr("\"one step\""), HasSubstr("cudaDeviceSynchronize")));
  run_in("hip_client", {}, {"barrier_missing"});
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("hipLaunchKernel"), HasSubstr("staged (2 KiB of shared memory)"),
                    HasSubstr("in block 0"), Not(HasSubstr("cudaLaunch"))));
}

TEST_F(CudaFindings, ADownloadThatOnlyTheDriverAwaitsIsAWarning) {
  EXPECT_EQ(client("pageable_target_never_awaited"), 0) << outcome.output;
  EXPECT_THAT(findings(), testing::Contains("DOWNLOAD-NEVER-AWAITED"));
}

TEST_F(CudaFindings, HipHasTheWarpOfItsProfile) {
  run_in("hip_client", {"--profile", "mi250x"}, {"warp_size"});
  EXPECT_THAT(outcome.output, HasSubstr("64 lanes"));
  run_in("hip_client", {"--profile", "h100"}, {"warp_size"});
  EXPECT_THAT(outcome.output, HasSubstr("32 lanes"));
  run_in("cuda_client", {"--profile", "mi250x"}, {"warp_size"});
  EXPECT_THAT(outcome.output, HasSubstr("32 lanes"));
}

TEST_F(CudaFindings, FaultsFailCallsAndSomeStay) {
  const std::vector<std::array<const char*, 3>> faults = {
      {"cuda_client", "cudaMalloc:nth=3",
       "cudaErrorMemoryAllocation cudaErrorMemoryAllocation cudaSuccess cudaSuccess"},
      {"cuda_client", "oom:max-size=8",
       "cudaErrorMemoryAllocation cudaErrorMemoryAllocation cudaSuccess cudaSuccess"},
      {"cuda_client", "cudaLaunchKernel",
       "cudaSuccess cudaErrorLaunchOutOfResources cudaSuccess cudaSuccess"},
      {"cuda_client", "command:on=kernel",
       "cudaSuccess cudaSuccess cudaErrorLaunchFailure cudaErrorLaunchFailure"},
      {"cuda_client", "device-lost:on=kernel",
       "cudaSuccess cudaSuccess cudaErrorLaunchFailure cudaErrorLaunchFailure"},
      {"hip_client", "hipMalloc:max-size=8", "hipErrorOutOfMemory hipErrorOutOfMemory hipSuccess hipSuccess"},
      {"hip_client", "hipLaunchKernel:code=hipErrorIllegalAddress",
       "hipSuccess hipErrorIllegalAddress hipErrorIllegalAddress hipErrorIllegalAddress"}};
  for (const auto& [program, fault, statuses] : faults) {
    EXPECT_EQ(run_in(program, {"--fault", fault}, {"statuses"}), 0) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr(statuses)) << fault;
    EXPECT_THAT(findings(), IsEmpty()) << outcome.output;
  }
  EXPECT_EQ(client("statuses", {"--profile", "no-device"}), 9);
}

TEST_F(CudaFindings, ASweepFailsEachCall) {
  EXPECT_EQ(client("statuses", {"--sweep-faults"}), 0) << outcome.output;
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("cudaMalloc:nth=2: clean abort"), HasSubstr("cudaMalloc:nth=3: handled"),
                    HasSubstr("cudaLaunchKernel:nth=1: handled")));
}

}  // namespace
}  // namespace accord::mock::test
